"""The administrator's page, the editors' lists of failed files and tables of people, and their Retry buttons."""

from typing import Any

from ckan.lib.pagination import Page
from ckan.plugins import toolkit as tk
from ckan.types import Response
from flask import Blueprint

from ckanext.autotag.logic.schema import PAGE
from ckanext.autotag.views.errors import call_action
from ckanext.autotag.views.forms import check_csrf, go_back, take_notice

blueprint = Blueprint("autotag_status", __name__)
blueprint.before_request(check_csrf)


@blueprint.get("/ckan-admin/autotag")
def admin() -> str:
    status = call_action("autotag_status_show", {})
    return tk.render("autotag/status.html", {"status": status, **_paged("autotag_failure_list")})


@blueprint.get("/autotag/files")
def files() -> str:
    return tk.render("autotag/files.html", _paged("autotag_failure_list"))


@blueprint.get("/autotag/people")
def people() -> str:
    return tk.render("autotag/people.html", _paged("autotag_personal_list"))


@blueprint.post("/autotag/retry")
def retry() -> Response:
    form = tk.request.form
    if form.get("id"):
        call_action("autotag_dataset_retag", {"id": form["id"], "force": True})
        count = 1
    else:
        count = _checked("autotag_failure_retry", {"kind": form.get("page_kind")})["count"]
    queued = tk.ungettext(
        "{number} dataset will be tried again now.", "{number} datasets will be tried again now.", count
    )
    return go_back(queued.format(number=tk.h.localised_number(count)))


def _paged(action: str) -> dict[str, Any]:
    number, kind = tk.h.get_page_number(tk.request.args), tk.request.args.get("kind") or None
    found = _checked(action, {"kind": kind, "offset": (number - 1) * PAGE})

    def url(page: int, **_: Any) -> str:
        return tk.url_for(tk.request.endpoint, kind=kind, page=page)

    page = Page(found["results"], number, PAGE, item_count=found["count"], presliced_list=True, url=url)
    return {"found": found, "page": page, "kind": kind, "notice": take_notice()}


def _checked(action: str, data: dict[str, Any]) -> dict[str, Any]:
    try:
        return call_action(action, data)
    except tk.ValidationError:
        return tk.abort(404, tk._("Not found"))
