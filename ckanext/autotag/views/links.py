"""The pages of a whole series, and of all of a dataset's links."""

from ckan.plugins import toolkit as tk
from flask import Blueprint

from ckanext.autotag.logic.access import allowed
from ckanext.autotag.views.errors import call_action

blueprint = Blueprint("autotag_links", __name__, url_prefix="/autotag")


@blueprint.get("/series/<string(length=16):id>")
def series(id: str) -> str:
    return tk.render("autotag/series.html", {"series": call_action("autotag_series_show", {"id": id})})


@blueprint.get("/dataset/<name>/series")
def dataset_series(name: str) -> str:
    _package(name)
    return tk.render("autotag/series.html", {"series": call_action("autotag_series_show", {"dataset": name})})


@blueprint.get("/dataset/<name>/links")
def dataset_links(name: str) -> str:
    package = _package(name)
    links = call_action("autotag_link_list", {"id": package["id"], "all": True})
    editor = allowed("autotag_verdict_create", {"user": tk.current_user.name}, package["id"])
    return tk.render("autotag/links.html", {"pkg": package, "links": links, "editor": editor})


def _package(name: str) -> dict:
    """A private dataset is not found, as on its own page."""
    try:
        return call_action("package_show", {"id": name}, passing=tk.NotAuthorized)
    except tk.NotAuthorized:
        return tk.abort(404, tk._("Dataset not found"))
