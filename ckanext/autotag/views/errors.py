"""An action's refusal, as a page."""

from typing import Any

from ckan.plugins import toolkit as tk


def call_action(name: str, data: dict[str, Any]) -> Any:
    try:
        return tk.get_action(name)({}, data)
    except tk.ObjectNotFound:
        return tk.abort(404, tk._("Not found"))
    except tk.NotAuthorized:
        return tk.abort(403, tk._("Not authorized to see this page"))
