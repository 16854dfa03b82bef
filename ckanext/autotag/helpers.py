"""Template helpers. One that fails gives nothing, so that the page is shown without its auto-tags."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from ckan import model
from ckan.plugins import toolkit as tk
from ckan.types import Context
from flask_babel import format_datetime
from markupsafe import Markup

from ckanext.autotag import wording
from ckanext.autotag.extensions import vocabulary
from ckanext.autotag.logic import dictize
from ckanext.autotag.logic.access import allowed, edited_datasets
from ckanext.autotag.logic.links import page_links
from ckanext.autotag.logic.restrictions import newly_restricted
from ckanext.autotag.search import facets, fields
from ckanext.autotag.views.forms import take_notice
from tagger.coverage.places.maps import map_svg
from tagger.export.neighbourhood import neighbourhood_svg
from tagger.store.failures import list_failures
from tagger.store.results import load_datasets, load_overview
from tagger.tagging.disclosure import is_open
from tagger.tagging.results import Coverage

log = logging.getLogger(__name__)

_FIELDS = {
    "tag": fields.TAGS_FIELD,
    "topic": fields.TOPICS_FIELD,
    "subject": fields.SUBJECTS_FIELD,
    "place": fields.PLACES_FIELD,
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


def autotag_dataset(package: dict[str, Any]) -> dict[str, Any] | None:
    """What the page of a dataset shows, given the dataset as `package_show` gave it to this user."""
    # Two blocks of the page ask.
    shown = tk.request.environ.setdefault("autotag.datasets", {})
    if package["id"] not in shown:
        shown[package["id"]] = _dataset(package)
    return shown[package["id"]]


@_or_nothing
def _dataset(package: dict[str, Any]) -> dict[str, Any]:
    user = tk.current_user if tk.current_user.is_authenticated else None
    db = model.Session.connection()
    overview = load_overview(db, package["id"])
    if overview.summary is None or newly_restricted(db, [package["id"]]):
        return {"waiting": overview.queued}
    summary, known = overview.summary, vocabulary(db)
    editor = bool(user) and _may("autotag_verdict_list", package["id"])
    links, cut = page_links(db, package["id"], user)
    # Broader tags serve the facets. Beside the tags that they follow from, they would only crowd the page.
    implied = {broader for claim in summary.tags for broader in known.broader(claim.id)}
    summary = replace(summary, tags=tuple(claim for claim in summary.tags if claim.id not in implied))
    found = {
        **dictize.summary_dict(summary, known),
        "tagged": True,
        "waiting": overview.queued and _has_unread_file(package["id"]),
        "period": wording.visitors().period(summary.coverage),
        "place": _place(summary.coverage),
        "links": [dictize.link_dict(link, known) for link in links],
        "cut_links": cut,
        "picture": Markup(neighbourhood_svg(package.get("title") or package["name"], links, autotag_link_kinds())),
        "editor": editor,
    }
    if editor:
        verdicts = tk.get_action("autotag_verdict_list")({}, {"id": package["id"]})
        found |= {"verdicts": verdicts, "concepts": dictize.concepts_list(known), "notice": take_notice()}
        found["doubtful"] = dictize.claims_list(summary.doubtful, known)
        if overview.personal:
            (tagged,) = load_datasets(db, [package["id"]], for_editor=True)
            found["held_back"] = [each.resource for each in tagged.resources if not all(map(is_open, each.tables))]
    return found


@_or_nothing
def autotag_resource(resource: dict[str, Any]) -> dict[str, Any] | None:
    try:
        found = tk.get_action("autotag_resource_show")({}, {"id": resource["id"]})
    except (tk.NotAuthorized, tk.ObjectNotFound):
        return None
    found["editor"] = tk.current_user.is_authenticated and _may("autotag_verdict_list", resource["package_id"])
    if found["editor"]:
        found |= {"concepts": tk.get_action("autotag_tag_list")({}, {}), "notice": take_notice()}
        if found["failure"]:
            failed = list_failures(model.Session.connection(), edited_datasets(Context(), resource["package_id"]))
            mine = (each for each in failed if each.resource and each.resource.id == resource["id"])
            found["retry"] = next(map(dictize.failure_dict, mine), None)
    return found


@_or_nothing
def autotag_facet_tree(name: str, found: dict[str, Any]) -> list[facets.Branch]:
    return facets.facet_tree(name, found)


@_or_nothing
def autotag_year_filter(found: dict[str, Any]) -> dict[str, Any] | None:
    return facets.year_filter(found)


def autotag_search_url(kind: str, name: str) -> str:
    """The search for datasets with a `tag`, `topic`, `subject` or `place`, or a `column` of some tag."""
    return tk.url_for("dataset.search", **{_FIELDS[kind]: name})


def autotag_percent(probability: float) -> str:
    return wording.percent(probability)


def autotag_moment(timestamp: str) -> str:
    return format_datetime(tk.h.date_str_to_datetime(timestamp), "medium")


def autotag_contents(primitive: str) -> str:
    return wording.contents(primitive)


def autotag_text(text: str) -> Markup:
    """A publisher's words inside a sentence of ours, which may run the other way."""
    return Markup("<bdi>{}</bdi>").format(text)


def autotag_link_kinds() -> dict[str, str]:
    return wording.visitors().link_kinds()


def _has_unread_file(dataset_id: str) -> bool:
    resources = tk.get_action("autotag_dataset_show")({}, {"id": dataset_id})["resources"]
    return any(each["state"] == "waiting" for each in resources)


def _place(coverage: Coverage) -> dict[str, Any] | None:
    place, language = coverage.place, str(wording.locale())
    if place is None:
        return None
    return {"id": place.id, "label": place.label(language), "map": Markup(map_svg(place, coverage.bbox, language))}


def _may(action: str, reference: str) -> bool:
    return allowed(action, Context(user=tk.current_user.name), reference)
