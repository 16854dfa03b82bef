"""Verdict forms, the review page and the administrator's page."""

from typing import Any

from ckan.plugins import toolkit as tk
from ckan.types import Response
from flask import Blueprint, current_app

from ckanext.autotag.views.errors import call_action

blueprint = Blueprint("autotag", __name__)

_VERDICT_FIELDS = ("id", "verdict", "tag", "resource_id", "table", "column", "other", "kind")
# Keeps the address within what web servers take.
_MOST_SKIPPED = 100


@blueprint.before_request
def _check_csrf() -> None:
    # By default CKAN 2.11 checks the token on no plugin's forms.
    if current_app.config["WTF_CSRF_ENABLED"] and not tk.g.get("login_via_auth_header"):
        current_app.extensions["csrf"].protect()


@blueprint.post("/autotag/verdict")
def give_verdict() -> Response:
    form = tk.request.form
    try:
        verdict = call_action("autotag_verdict_create", {name: form[name] for name in _VERDICT_FIELDS if name in form})
    except tk.ValidationError as error:
        tk.h.flash_error(" ".join(map(str, error.error_summary.values())))
        return _back(form.get("id", ""))
    return _back(verdict["dataset_id"], tk._("Your verdict is saved."), answered=verdict["id"])


@blueprint.post("/autotag/verdict/<verdict_id>/undo")
def undo_verdict(verdict_id: str) -> Response:
    verdict = call_action("autotag_verdict_delete", {"id": verdict_id})
    return _back(verdict["dataset_id"], tk._("The verdict is undone."))


@blueprint.get("/autotag/review")
def review() -> str:
    kind = "duplicate" if tk.request.args.get("kind") == "duplicate" else "column"
    skipped = [each for each in tk.request.args.get("skip", "").split(",") if each][-_MOST_SKIPPED:]
    question = call_action("autotag_question_show", {"kind": kind, "skip": ",".join(skipped)})
    page = {"kind": kind, "skipped": skipped, "question": question, "answered": tk.request.args.get("answered")}
    if kind == "column":
        page["concepts"] = call_action("autotag_tag_list", {})
    else:
        page["contradictions"] = call_action("autotag_contradiction_list", {})
    return tk.render("autotag/review.html", page)


@blueprint.get("/ckan-admin/autotag")
def status() -> str:
    return tk.render("autotag/status.html", {"status": call_action("autotag_status_show", {})})


def _back(dataset_id: str, message: str | None = None, **review_arguments: Any) -> Response:
    """To the page that held the form. It is named, not given as an address, so that nobody can be sent elsewhere."""
    form = tk.request.form
    if form.get("page") == "review":
        place = {"kind": form.get("review_kind"), "skip": form.get("skip") or None}
        return tk.redirect_to(tk.url_for("autotag.review", **place, **review_arguments))
    if message:
        tk.h.flash_success(message)
    if form.get("page") == "resource" and form.get("resource_id"):
        return tk.redirect_to(tk.url_for("dataset_resource.read", id=dataset_id, resource_id=form["resource_id"]))
    return tk.redirect_to(tk.url_for("dataset.read", id=dataset_id))
