"""The actions of the API."""

from collections.abc import Callable

from ckanext.autotag.logic.action import links, review, status, suggestions, tags, verdicts


def get_actions() -> dict[str, Callable]:
    modules = (tags, links, verdicts, review, status, suggestions)
    return {name: action for module in modules for name, action in vars(module).items() if name.startswith("autotag_")}
