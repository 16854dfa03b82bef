"""Our facets on search pages: their titles, their items' labels, and the trees that they are shown as."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from ckan.plugins import toolkit as tk
from flask import has_request_context

from ckanext.autotag.database import savepoint
from ckanext.autotag.extensions import vocabulary
from ckanext.autotag.search import fields
from ckanext.autotag.search.query import FROM, TO, year_range
from ckanext.autotag.settings import option, suffix
from ckanext.autotag.wording import label, locale
from tagger.coverage.places.gazetteer import find_place
from tagger.tagging.vocabulary import Vocabulary, shipped_vocabulary

_CONCEPT_FIELDS = (fields.TOPICS_FIELD, fields.SUBJECTS_FIELD, fields.TAGS_FIELD, fields.COLUMN_TAGS_FIELD)
# Until a visitor picks a topic or a place, only so many of those under it are shown.
_FEW_NARROWER = 3

Item = dict[str, Any]


@dataclass
class Branch:
    facet: str
    item: Item
    # The search with this item added, or taken away if it is in use.
    address: str = ""
    narrower: list["Branch"] = field(default_factory=list)

    @property
    def chosen(self) -> bool:
        return self.item["active"] or any(each.chosen for each in self.narrower)


def with_facets(facets: dict[str, str]) -> dict[str, str]:
    titles = {
        fields.TOPICS_FIELD: tk._("Subjects (automatic)"),
        fields.SUBJECTS_FIELD: tk._("Subjects (automatic)"),
        fields.PLACES_FIELD: tk._("Places (automatic)"),
        fields.YEARS_FIELD: tk._("Years covered"),
        fields.TAGS_FIELD: tk._("Holds (automatic)"),
        fields.COLUMN_TAGS_FIELD: tk._("Has a column of"),
        fields.COLUMNS_FIELD: tk._("Column names"),
    }
    # A filter in use needs its facet, or the page can neither name nor remove it.
    chosen = {f"vocab_auto_{name}" for name in tk.aslist(option("facets"))} | set(tk.request.args)
    if year_range(tk.request.args):
        chosen.add(fields.YEARS_FIELD)
    ours = {name: title for name, title in titles.items() if name in chosen}
    # What a dataset is about, where and when lead, as that is what people filter by.
    leading = {name: ours[name] for name in list(titles)[:4] if name in ours and name not in facets}
    return leading | facets | ours


def label_facets(results: dict[str, Any]) -> None:
    facets = results.get("search_facets") or {}
    if not results.get("count") and has_request_context():
        # The page names the filters in use from these items, and Solr gives none where nothing is found.
        for name in facets.keys() & {*_CONCEPT_FIELDS, fields.PLACES_FIELD}:
            facets[name]["items"] = [{"name": v, "display_name": v, "count": 0} for v in tk.request.args.getlist(name)]
    concepts = [item for name in _CONCEPT_FIELDS for item in facets.get(name, {}).get("items", ())]
    known = _vocabulary_for(concepts)
    for item in concepts:
        item["display_name"] = label(_id(item), known)
    for item in facets.get(fields.PLACES_FIELD, {}).get("items", ()):
        if place := find_place(item["name"]):
            item["display_name"] = place.name_in(str(locale()))


def facet_tree(name: str, facets: dict[str, Any]) -> list[Branch]:
    """Topics with their subjects, places with those inside them, or a plain list."""
    branches = _branches(name, facets)
    if name == fields.TOPICS_FIELD:
        subjects = _branches(fields.SUBJECTS_FIELD, facets)
        known = _vocabulary_for([each.item for each in subjects])
        topics = {_id(each.item): each for each in branches}
        for each in subjects:
            subject = known.subject(_id(each.item))
            parent = topics.get(subject.topic or "") if subject else None
            (parent.narrower if parent else branches).append(each)
    elif name == fields.SUBJECTS_FIELD and fields.TOPICS_FIELD in facets:
        return []
    elif name == fields.PLACES_FIELD:
        branches = _place_tree(branches)
    elif name == fields.TAGS_FIELD:
        # A broad tag, such as time, is on most datasets and narrows nothing.
        broad = {concept.broader for concept in shipped_vocabulary().tags.values()}
        most = max((each.item["count"] for each in branches), default=0)
        branches = [b for b in branches if b.chosen or _id(b.item) not in broad or b.item["count"] < most / 2]
    return _pruned(branches)


def year_filter(facets: dict[str, Any]) -> dict[str, Any] | None:
    """The years asked for, and the page's other arguments, which the form must pass on."""
    asked = year_range(tk.request.args)
    if not asked and not facets.get(fields.YEARS_FIELD, {}).get("items"):
        return None
    others = [pair for pair in tk.request.args.items(multi=True) if pair[0] not in (FROM, TO, "page")]
    first, last = asked or (None, None)
    return {"first": first, "last": last, "active": bool(asked), "others": others}


def _branches(name: str, facets: dict[str, Any]) -> list[Branch]:
    return [Branch(name, item) for item in tk.h.get_facet_items_dict(name, facets, 0)]


def _place_tree(branches: list[Branch]) -> list[Branch]:
    listed, tops = {each.item["name"]: each for each in branches}, list[Branch]()
    for each in branches:
        place = find_place(each.item["name"])
        parent = next((listed[wider.id] for wider in (place.wider if place else ()) if wider.id in listed), None)
        (parent.narrower if parent else tops).append(each)

    def telling(level: list[Branch]) -> list[Branch]:
        """A region whose datasets are all one town's adds nothing, and nor does the only continent."""
        found = []
        for each in level:
            each.narrower = telling(each.narrower)
            same = len(each.narrower) == 1 and each.narrower[0].item["count"] == each.item["count"]
            place = find_place(each.item["name"])
            idle = place and (same if place.level == "region" else place.level == "international" and len(level) == 1)
            found += each.narrower if idle and each.narrower and not each.item["active"] else [each]
        return found

    return telling(tops)


def _pruned(branches: list[Branch]) -> list[Branch]:
    for each in branches:
        if not each.chosen and len(branches) > 1:
            del each.narrower[_FEW_NARROWER:]
        each.narrower, each.address = _pruned(each.narrower), _toggled(each)
    return sorted(branches, key=lambda each: not each.chosen)


def _toggled(branch: Branch) -> str:
    """Relative to the page, since CKAN's helpers would work out its address again for each item."""
    own = (branch.facet, branch.item["name"])
    others = [pair for pair in tk.request.args.items(multi=True) if pair != own and pair[0] != "page"]
    return "?" + urlencode(others if branch.item["active"] else [*others, own])


def _id(item: Item) -> str:
    return item["name"].removesuffix(suffix())


def _vocabulary_for(items: list[Item]) -> Vocabulary:
    if all(shipped_vocabulary().concept(_id(item)) for item in items):
        return shipped_vocabulary()
    with savepoint() as db:
        return vocabulary(db)
