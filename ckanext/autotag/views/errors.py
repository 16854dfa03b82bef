"""An action's refusal, as a page."""

from typing import Any

from ckan.plugins import toolkit as tk


def call_action(name: str, data: dict[str, Any], passing: type[Exception] | tuple[()] = ()) -> Any:
    """`passing` is the refusal that the caller shows in its own way."""
    try:
        return tk.get_action(name)({}, data)
    except passing:
        raise
    except tk.ObjectNotFound:
        return tk.abort(404, tk._("Not found"))
    except tk.NotAuthorized:
        return tk.abort(403, tk._("Not authorized to see this page"))
