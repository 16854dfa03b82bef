"""What a signed-in user is sent is never for a shared cache. CKAN sees to that only for pages made from templates."""

from ckan.plugins import toolkit as tk
from flask import Blueprint, Response, has_request_context

blueprint = Blueprint("autotag_caching", __name__)


def keep_private() -> None:
    if has_request_context() and "CKAN_LANG" in tk.request.environ and tk.current_user.is_authenticated:
        # CKAN writes Cache-Control after every plugin, from this.
        tk.request.environ["__no_cache__"] = True


@blueprint.after_app_request
def _mark(response: Response) -> Response:
    action = (tk.request.view_args or {}).get("logic_function", "")
    if (tk.request.blueprint or "").startswith("autotag") or action.startswith("autotag_"):
        keep_private()
        response.vary.update(["Cookie", tk.config["apitoken_header_name"]])
    return response
