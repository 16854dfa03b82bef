"""Who may call each action. A dataset's results are as visible as the dataset, and its editors may correct them."""

from typing import Any

from ckan.plugins import toolkit as tk
from ckan.types import AuthResult, Context

from ckanext.autotag.database import savepoint
from ckanext.autotag.logic.access import edited_publishers
from tagger.store.verdicts import find_verdict


@tk.auth_allow_anonymous_access
def autotag_dataset_show(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    return _same_as("package_show", context, {"id": data_dict.get("id")})


@tk.auth_allow_anonymous_access
def autotag_link_list(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    return autotag_dataset_show(context, data_dict)


@tk.auth_allow_anonymous_access
def autotag_series_show(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    if data_dict.get("dataset"):
        return autotag_dataset_show(context, {"id": data_dict["dataset"]})
    # It is made from what a search would show.
    return _same_as("package_search", context, {})


@tk.auth_allow_anonymous_access
def autotag_resource_show(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    return _same_as("resource_show", context, {"id": data_dict.get("id")})


@tk.auth_allow_anonymous_access
def autotag_tag_list(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    return {"success": True}


def autotag_dataset_retag(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    return _same_as("package_update", context, {"id": data_dict.get("id")})


def autotag_keyword_suggest(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    if data_dict.get("id"):
        return autotag_dataset_retag(context, data_dict)
    return _same_as("package_create", context, {})


def autotag_verdict_create(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    return autotag_dataset_retag(context, data_dict)


def autotag_verdict_list(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    return autotag_dataset_retag(context, data_dict)


def autotag_verdict_show(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    with savepoint() as db:
        verdict = find_verdict(db, data_dict["id"])
    if verdict is None:
        raise tk.ObjectNotFound(tk._("Verdict not found"))
    return autotag_dataset_retag(context, {"id": verdict.dataset_id})


def autotag_verdict_delete(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    with savepoint() as db:
        verdict = find_verdict(db, data_dict["id"])
    if verdict is None:
        # It is undone already.
        return {"success": True}
    if verdict.portal_wide:
        return {"success": False, "msg": tk._("Only a sysadmin may undo a verdict that serves the whole portal.")}
    return autotag_dataset_retag(context, {"id": verdict.dataset_id})


def autotag_question_show(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    if edited_publishers(Context(user=context["user"])) != []:
        return {"success": True}
    return {"success": False, "msg": tk._("Only an organization's editors may review its tags.")}


def autotag_contradiction_list(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    return autotag_question_show(context, data_dict)


def autotag_failure_list(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    return autotag_question_show(context, data_dict)


def autotag_failure_retry(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    return autotag_question_show(context, data_dict)


def autotag_personal_list(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    return autotag_question_show(context, data_dict)


def autotag_status_show(context: Context, data_dict: dict[str, Any]) -> AuthResult:
    # CKAN lets sysadmins through without asking.
    return {"success": False}


def _same_as(action: str, context: Context, data_dict: dict[str, Any]) -> AuthResult:
    try:
        return {"success": tk.check_access(action, context, data_dict)}
    except tk.NotAuthorized as error:
        return {"success": False, "msg": str(error)}
