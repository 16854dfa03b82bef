"""Template helpers. One that fails gives nothing, so that the page is shown without its auto-tags."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from ckan import model
from ckan.plugins import toolkit as tk
from ckan.types import Context
from markupsafe import Markup

from ckanext.autotag.extensions import vocabulary
from ckanext.autotag.logic import dictize
from ckanext.autotag.logic.access import allowed, visible_links
from ckanext.autotag.search import fields
from tagger.export.neighbourhood import neighbourhood_svg
from tagger.store.results import load_overview
from tagger.store.verdicts import verdicts_on
from tagger.tagging.results import percent
from tagger.tagging.vocabulary import shipped_vocabulary

log = logging.getLogger(__name__)

_FIELDS = {
    "tag": fields.TAGS_FIELD,
    "topic": fields.TOPICS_FIELD,
    "column": fields.COLUMN_TAGS_FIELD,
}


def _or_nothing(helper: Callable) -> Callable:
    @wraps(helper)
    def guarded(*arguments: Any) -> Any:
        try:
            return helper(*arguments)
        except Exception:
            log.exception("A page is shown without its auto-tags")
            # A page has nothing to commit, and this costs nothing until it is needed, unlike a savepoint.
            model.Session.rollback()
            return None

    return guarded


@_or_nothing
def autotag_dataset(package: dict[str, Any]) -> dict[str, Any] | None:
    """What the page of a dataset shows, given the dataset as `package_show` gave it to this user."""
    user = tk.current_user if tk.current_user.is_authenticated else None
    editor = bool(user) and _may("autotag_verdict_list", package["id"])
    db = model.Session.connection()
    summary, personal = load_overview(db, package["id"])
    if summary is None:
        return None
    known = shipped_vocabulary()
    if editor or not all(known.concept(claim.id) for claim in (*summary.tags, *summary.topics)):
        known = vocabulary(db)
    links = visible_links(db, package["id"], user)
    # Broader tags serve the facets. Beside the tags that they follow from, they would only crowd the page.
    implied = {broader for claim in summary.tags for broader in known.broader(claim.id)}
    summary = replace(summary, tags=tuple(claim for claim in summary.tags if claim.id not in implied))
    found = {
        **dictize.summary_dict(summary, known),
        "links": links,
        "picture": Markup(neighbourhood_svg(package.get("title") or package["name"], links, autotag_link_kinds())),
        "editor": editor,
    }
    if editor:
        judged = [dictize.verdict_dict(verdict, known) for verdict in verdicts_on(db, [package["id"]])]
        found |= {"personal": personal, "verdicts": judged, "concepts": dictize.concepts_list(known)}
    return found


@_or_nothing
def autotag_resource(resource: dict[str, Any]) -> dict[str, Any]:
    found = tk.get_action("autotag_resource_show")({}, {"id": resource["id"]})
    found["editor"] = tk.current_user.is_authenticated and _may("autotag_verdict_list", resource["package_id"])
    if found["editor"]:
        keys = {column["key"] for table in found["tables"] for column in table["columns"]}
        verdicts = tk.get_action("autotag_verdict_list")({}, {"id": resource["package_id"]})
        found["verdicts"] = [verdict for verdict in verdicts if verdict.get("column") in keys]
        found["concepts"] = tk.get_action("autotag_tag_list")({}, {})
    return found


def autotag_search_url(kind: str, name: str) -> str:
    """The search for datasets with a `tag`, a `topic`, or a `column` of some tag."""
    return tk.url_for("dataset.search", **{_FIELDS[kind]: name})


def autotag_percent(probability: float) -> str:
    return percent(probability)


def autotag_link_kinds() -> dict[str, str]:
    return {
        "duplicate": tk._("Duplicate"),
        "series": tk._("Same series"),
        "joinable": tk._("Can be joined"),
        "related": tk._("Related"),
    }


def _may(action: str, reference: str) -> bool:
    return allowed(action, Context(user=tk.current_user.name), reference)
