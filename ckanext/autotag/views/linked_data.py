"""What the IRIs in our RDF lead to: the vocabulary, each tag, and a dataset's own document."""

import json
from typing import Any

from ckan.lib.pagination import Page
from ckan.lib.search import SearchError
from ckan.plugins import toolkit as tk
from flask import Blueprint, Response, make_response

from ckanext.autotag.database import savepoint
from ckanext.autotag.extensions import vocabulary
from ckanext.autotag.logic.access import existing_package, visible_links
from ckanext.autotag.logic.links import visible_series
from ckanext.autotag.logic.resources import as_now_listed
from ckanext.autotag.logic.restrictions import public_results
from ckanext.autotag.search.fields import COLUMN_TAGS_FIELD, SUBJECTS_FIELD, TAGS_FIELD, TOPICS_FIELD
from ckanext.autotag.settings import site_address, suffix
from ckanext.autotag.views.errors import call_action
from tagger.export.rdf.documents import BY_EXTENSION, SYNTAXES, datasets_document, vocabulary_document
from tagger.export.rdf.publication import Publication

blueprint = Blueprint("autotag_data", __name__, url_prefix="/autotag")

_BY_MEDIA_TYPE = {syntax.media_type: name for name, syntax in SYNTAXES.items()}
_EXTENSION = f"<any({', '.join(BY_EXTENSION)}):extension>"


@blueprint.get("/tag")
@blueprint.get(f"/tag.{_EXTENSION}")
def tags(extension: str | None = None) -> Response:
    concepts = call_action("autotag_tag_list", {})
    if syntax := _syntax(extension):
        return _rdf(vocabulary_document(_publication(), syntax), syntax)
    return _varying(tk.render("autotag/tags.html", {"concepts": concepts}))


@blueprint.get("/tag/<identifier>")
@blueprint.get(f"/tag/<identifier>.{_EXTENSION}")
def tag(identifier: str, extension: str | None = None) -> Response:
    concepts = {concept["id"]: concept for concept in call_action("autotag_tag_list", {})}
    # Search and RDF show a tag by its keyword.
    if identifier not in concepts and (bare := identifier.removesuffix(suffix())) not in (identifier, ""):
        return tk.redirect_to(tk.url_for("autotag_data.tag", identifier=bare, extension=extension))
    try:
        page = _datasets_with(identifier)
    except SearchError:
        if identifier in concepts and "page" not in tk.request.args:
            raise
        # CKAN refuses some text in a query, and Solr a page that is too far on.
        return tk.abort(404, tk._("Not found"))
    # A portal's rules give tags that the vocabulary lacks.
    if identifier not in concepts and not page.item_count:
        return tk.abort(404, tk._("There is no such tag."))
    if syntax := _syntax(extension):
        return _rdf(vocabulary_document(_publication(), syntax, identifier), syntax)
    concept = concepts.get(identifier, {"id": identifier, "label": identifier, "name": identifier + suffix()})
    return _varying(tk.render("autotag/tag.html", {"concept": concept, "concepts": concepts, "page": page}))


@blueprint.get(f"/dataset/<name>.{_EXTENSION}")
def dataset(name: str, extension: str) -> Response:
    try:
        package = existing_package(name)
        tk.check_access("autotag_dataset_show", {}, {"id": package.id})
    except (tk.ObjectNotFound, tk.NotAuthorized):
        return tk.abort(404, tk._("Dataset not found"))
    with savepoint() as db:
        tagged = [as_now_listed(each, package) for each in public_results(db, [package.id])]
        # As a visitor would see them, since a document is passed on.
        links = {package.id: visible_links(db, package.id, None)}
        series = visible_series(db, None, dataset_id=package.id)
    if not tagged:
        return tk.abort(404, tk._("This dataset has not been tagged yet."))
    syntax = BY_EXTENSION[extension]
    return _rdf(datasets_document(tagged, _publication().with_series([series]), syntax, links), syntax)


def _datasets_with(identifier: str) -> Page:
    number, rows = tk.h.get_page_number(tk.request.args), tk.config["ckan.datasets_per_page"]
    # A JSON string is also a quoted phrase of Solr's.
    phrase = json.dumps(identifier + suffix(), ensure_ascii=False)
    either = " OR ".join(f"{field}:{phrase}" for field in (TAGS_FIELD, TOPICS_FIELD, SUBJECTS_FIELD, COLUMN_TAGS_FIELD))
    search = {"fq": f"+({either})", "rows": rows, "start": (number - 1) * rows, "include_private": True}
    found = call_action("package_search", search)

    def url(page: int, **_: Any) -> str:
        return tk.url_for("autotag_data.tag", identifier=identifier, page=page)

    return Page(found["results"], number, rows, item_count=found["count"], presliced_list=True, url=url)


def _publication() -> Publication:
    with savepoint() as db:
        return Publication(vocabulary(db), suffix(), site_address())


def _syntax(extension: str | None) -> str | None:
    if extension:
        return BY_EXTENSION[extension]
    return _BY_MEDIA_TYPE.get(tk.request.accept_mimetypes.best_match(["text/html", *_BY_MEDIA_TYPE]) or "")


def _rdf(document: str, syntax: str) -> Response:
    response = _varying(document)
    response.content_type = f"{SYNTAXES[syntax].media_type}; charset=utf-8"
    return response


def _varying(body: str) -> Response:
    response = make_response(body)
    response.vary.add("Accept")
    return response
