"""Verdict forms and the review page."""

from contextlib import suppress
from typing import Any

from ckan.plugins import toolkit as tk
from ckan.types import Response
from flask import Blueprint, make_response

from ckanext.autotag.logic.action.verdicts import OverruledError
from ckanext.autotag.logic.schema import QUESTIONS
from ckanext.autotag.views.errors import call_action
from ckanext.autotag.views.forms import check_csrf, go_back, take_notice

blueprint = Blueprint("autotag", __name__)
blueprint.before_request(check_csrf)

_VERDICT_FIELDS = ("id", "verdict", "tag", "resource_id", "table", "column", "other", "kind")
# Keeps the address within what web servers take.
_MOST_SKIPPED = 100


@blueprint.post("/autotag/verdict")
def give_verdict() -> Response:
    form = tk.request.form
    data = {name: form[name] for name in _VERDICT_FIELDS if name in form}
    try:
        verdict = call_action("autotag_verdict_create", data, passing=OverruledError)
    except OverruledError as error:
        return go_back(error.message, "danger")
    except tk.ValidationError as error:
        return go_back(" ".join(map(str, error.error_summary.values())), "danger")
    if form.get("page") == "review":
        return go_back(None, answered=verdict["id"])
    if verdict["held_back"]:
        return go_back(tk._("Saved, but not published: it describes a table of people."), "warning")
    return go_back(tk._("This is now public.") if verdict["verdict"] == "publish" else tk._("Your verdict is saved."))


@blueprint.post("/autotag/verdict/<verdict_id>/undo")
def undo_verdict(verdict_id: str) -> Response:
    verdict = call_action("autotag_verdict_delete", {"id": verdict_id})
    published = verdict.get("verdict") == "publish"
    return go_back(tk._("The publication is taken back.") if published else tk._("The verdict is undone."))


@blueprint.get("/autotag/review")
def review() -> Response:
    arguments = tk.request.args
    kind = arguments["kind"] if arguments.get("kind") in QUESTIONS else QUESTIONS[0]
    skipped = [each for each in arguments.get("skip", "").split(",") if each][-_MOST_SKIPPED:]
    question = call_action("autotag_question_show", {"kind": kind, "skip": ",".join(skipped)})
    page: dict[str, Any] = {"kind": kind, "skipped": skipped, "question": question, "notice": take_notice()}
    with suppress(tk.ObjectNotFound, tk.NotAuthorized, tk.ValidationError):
        page["answered"] = tk.get_action("autotag_verdict_show")({}, {"id": arguments.get("answered")})
    if kind == "column":
        page["concepts"] = call_action("autotag_tag_list", {})
    elif kind == "duplicate":
        page["contradictions"] = call_action("autotag_contradiction_list", {})
    response = make_response(tk.render("autotag/review.html", page))
    # Going back must ask the server again, or it would show a question that has been answered.
    response.cache_control.no_store = True
    return response
