"""What the DCAT profile needs of the plugin. This much imports without ckanext-dcat."""

from collections.abc import MutableMapping
from contextvars import ContextVar
from typing import Any

from ckanext.autotag.settings import option

PROFILES = "ckanext.dcat.rdf.profiles"

# The datasets that the last search found, so that a catalogue's page loads their results together.
last_search: ContextVar[frozenset[str]] = ContextVar("autotag_last_search", default=frozenset())


def add_profile(config: MutableMapping[str, Any]) -> None:
    profiles = str(config.get(PROFILES) or "").split()
    if profiles and "autotag" not in profiles and option("dcat_profile"):
        config[PROFILES] = " ".join([*profiles, "autotag"])


def note_search(results: dict[str, Any]) -> dict[str, Any]:
    found = results.get("results", ())
    # While it writes a page, ckanext-dcat searches again for the newest dataset and for publishers' counts.
    if len(found) > 1:
        last_search.set(frozenset(each["id"] for each in found if isinstance(each, dict) and "id" in each))
    return results
