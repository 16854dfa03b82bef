"""What the plugin's forms share: their token, and a notice that is shown where the form was."""

import re
from typing import Any

from ckan.plugins import toolkit as tk
from ckan.types import Response
from flask import current_app, session

_NOTICE = "autotag_notice"
_ANCHOR = re.compile(r"autotag[a-z0-9-]*")
_PAGES = {"status": "autotag_status.files", "admin": "autotag_status.admin", "review": "autotag.review"}


def check_csrf() -> None:
    # By default CKAN 2.11 checks the token on no plugin's forms.
    if current_app.config["WTF_CSRF_ENABLED"] and not tk.g.get("login_via_auth_header"):
        current_app.extensions["csrf"].protect()


def go_back(message: str | None, level: str = "success", **arguments: Any) -> Response:
    """To the page that held the form. It is named, not given as an address, so that nobody can be sent elsewhere."""
    form = tk.request.form
    page = form.get("page", "")
    anchor = form["anchor"] if _ANCHOR.fullmatch(form.get("anchor", "")) else "autotag"
    if message:
        session[_NOTICE] = {"anchor": anchor, "message": str(message), "level": level}
    if page in _PAGES:
        kept = {"kind": form.get("page_kind") or None, "skip": form.get("skip") or None}
        address = tk.url_for(_PAGES[page], **kept, **arguments)
    elif not form.get("id"):
        address = tk.url_for("dataset.search")
    elif page == "resource" and form.get("resource_id"):
        address = tk.url_for("dataset_resource.read", id=form["id"], resource_id=form["resource_id"])
    else:
        address = tk.url_for("dataset.read", id=form["id"])
    return tk.redirect_to(f"{address}#{anchor}")


def take_notice() -> dict[str, str]:
    """The notice of the form last sent, which is shown once."""
    return session.pop(_NOTICE) if _NOTICE in session else {}
