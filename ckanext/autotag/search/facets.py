"""Our facets on search pages: their titles, their items' labels, and the trees that they are shown as."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from urllib.parse import quote_plus, urlencode

from ckan.plugins import toolkit as tk
from flask import has_request_context

from ckanext.autotag.database import savepoint
from ckanext.autotag.extensions import vocabulary
from ckanext.autotag.search import fields
from ckanext.autotag.search.query import FROM, TO, year_range
from ckanext.autotag.settings import option, suffix
from ckanext.autotag.wording import labels, locale
from tagger.coverage.places.gazetteer import find_place
from tagger.tagging.vocabulary import shipped_vocabulary

_CONCEPT_FIELDS = (fields.TOPICS_FIELD, fields.SUBJECTS_FIELD, fields.TAGS_FIELD, fields.COLUMN_TAGS_FIELD)
# Gives the range of years a place among the facets. No dataset has this field, so Solr spends no time counting it.
_YEAR_RANGE = "vocab_auto_year_range"
# Until a visitor picks a topic or a place, only so many of those under it are shown.
_FEW_NARROWER = 3


@dataclass(slots=True)
class Branch:
    facet: str
    name: str
    label: str
    count: int
    active: bool
    topic: str | None
    # The search with this item added, or taken away if it is in use.
    address: str = ""
    narrower: list["Branch"] = field(default_factory=list)

    @property
    def chosen(self) -> bool:
        return self.active or bool(self.narrower and any(each.chosen for each in self.narrower))


def with_facets(facets: dict[str, str]) -> dict[str, str]:
    titles = {
        fields.TOPICS_FIELD: tk._("Subjects (automatic)"),
        fields.SUBJECTS_FIELD: tk._("Subjects (automatic)"),
        fields.PLACES_FIELD: tk._("Places (automatic)"),
        _YEAR_RANGE: tk._("Years covered"),
        fields.YEARS_FIELD: tk._("Years covered"),
        fields.TAGS_FIELD: tk._("Holds (automatic)"),
        fields.COLUMN_TAGS_FIELD: tk._("Has a column of"),
        fields.COLUMNS_FIELD: tk._("Column names"),
    }
    chosen = {f"vocab_auto_{name}" for name in tk.aslist(option("facets"))}
    if fields.YEARS_FIELD in chosen or year_range(tk.request.args):
        chosen = chosen - {fields.YEARS_FIELD} | {_YEAR_RANGE}
    # A filter in use needs its facet, or the page can neither name nor remove it.
    chosen.update(tk.request.args)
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
    if concepts := [item for name in _CONCEPT_FIELDS for item in facets.get(name, {}).get("items", ())]:
        with savepoint() as db:
            known = vocabulary(db)
        for item, text in zip(concepts, labels(_ids(concepts), known), strict=True):
            item["display_name"] = text
        subjects = facets.get(fields.SUBJECTS_FIELD, {}).get("items", ())
        for item, subject in zip(subjects, map(known.subject, _ids(subjects)), strict=True):
            item["topic"] = subject and subject.topic
    if places := facets.get(fields.PLACES_FIELD, {}).get("items"):
        language = str(locale())
        for item in places:
            item["display_name"] = _place_name(item["name"], language)


def facet_tree(name: str, facets: dict[str, Any]) -> list[Branch]:
    """Topics with their subjects, places with those inside them, or a plain list."""
    if name == fields.SUBJECTS_FIELD and fields.TOPICS_FIELD in facets:
        return []
    branches = _branches(name, facets)
    if name == fields.TOPICS_FIELD:
        branches = _topic_tree(branches, _branches(fields.SUBJECTS_FIELD, facets))
    elif name == fields.PLACES_FIELD:
        branches = _place_tree(branches)
    elif name == fields.TAGS_FIELD:
        # A broad tag, such as time, is on most datasets and narrows nothing.
        ending = suffix()
        broad = {each.broader + ending for each in shipped_vocabulary().tags.values() if each.broader}
        most = max((each.count for each in branches), default=0)
        branches = [each for each in branches if each.active or each.name not in broad or each.count < most / 2]
    return _pruned(branches, [pair for pair in tk.request.args.items(multi=True) if pair[0] != "page"])


def year_filter(facets: dict[str, Any]) -> dict[str, Any] | None:
    """The years asked for, and the page's other arguments, which the form must pass on."""
    asked = year_range(tk.request.args)
    if not asked and not any(item["count"] for each in facets.values() for item in each["items"]):
        return None
    others = [pair for pair in tk.request.args.items(multi=True) if pair[0] not in (FROM, TO, "page")]
    first, last = asked or (None, None)
    return {"first": first, "last": last, "active": bool(asked), "others": others}


def _branches(name: str, facets: dict[str, Any]) -> list[Branch]:
    items = tk.h.get_facet_items_dict(name, facets, 0)
    return [Branch(name, i["name"], i["display_name"], i["count"], i["active"], i.get("topic")) for i in items]


def _topic_tree(topics: list[Branch], subjects: list[Branch]) -> list[Branch]:
    ending = suffix()
    listed = {each.name.removesuffix(ending): each for each in topics}
    for each in subjects:
        parent = listed.get(each.topic or "")
        (parent.narrower if parent else topics).append(each)
    return topics


def _place_tree(branches: list[Branch]) -> list[Branch]:
    listed, tops = {each.name: each for each in branches}, list[Branch]()
    for each in branches:
        place = find_place(each.name)
        parent = next((listed[wider.id] for wider in (place.wider if place else ()) if wider.id in listed), None)
        (parent.narrower if parent else tops).append(each)

    def telling(level: list[Branch]) -> list[Branch]:
        """A region whose datasets are all one town's adds nothing, and nor does the only continent."""
        found = []
        for each in level:
            each.narrower = telling(each.narrower)
            same = len(each.narrower) == 1 and each.narrower[0].count == each.count
            place = find_place(each.name)
            idle = place and (same if place.level == "region" else place.level == "international" and len(level) == 1)
            found += each.narrower if idle and each.narrower and not each.active else [each]
        return found

    return telling(tops)


def _pruned(branches: list[Branch], arguments: list[tuple[str, str]]) -> list[Branch]:
    # Relative to the page, since CKAN's helpers would work out its address again for each item.
    start = f"?{urlencode(arguments)}&" if arguments else "?"

    def prune(level: list[Branch]) -> list[Branch]:
        for each in level:
            if each.narrower:
                whole = each.chosen or len(level) == 1
                each.narrower = prune(each.narrower if whole else each.narrower[:_FEW_NARROWER])
            if each.active:
                each.address = "?" + urlencode([pair for pair in arguments if pair != (each.facet, each.name)])
            else:
                each.address = f"{start}{each.facet}={quote_plus(each.name)}"
        return sorted(level, key=lambda each: not each.chosen) if arguments else level

    return prune(branches)


@lru_cache(maxsize=4096)
def _place_name(place_id: str, language: str) -> str:
    return place.name_in(language) if (place := find_place(place_id)) else place_id


def _ids(items: Iterable[dict[str, Any]]) -> list[str]:
    ending = suffix()
    return [item["name"].removesuffix(ending) for item in items]
