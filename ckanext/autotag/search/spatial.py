"""Lets ckanext-spatial's map search find datasets that have no `spatial` value of their own."""

import json
from typing import Any

from ckan import plugins

from tagger.tagging.results import Coverage

_PLUGIN = "spatial_query"
# In degrees. Its search scores by area, so a box round one point would never be found.
_THINNEST = 0.001


def spatial_fields(document: dict[str, Any], coverage: Coverage) -> dict[str, Any]:
    """What that plugin would index for our box. It is asked directly, so the plugins' order does not matter."""
    if not coverage.bbox or not plugins.plugin_loaded(_PLUGIN) or _has_its_own(document):
        return {}
    west, south, east, north = coverage.bbox
    if west > east:
        west, east = -180, 180
    west, south = min(west, east - _THINNEST), min(south, north - _THINNEST)
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    shape = json.dumps({"type": "Polygon", "coordinates": [ring]})
    indexer: Any = plugins.get_plugin(_PLUGIN)
    found = indexer.before_dataset_index({"spatial": shape, "extras_spatial": shape})
    return {name: value for name, value in found.items() if name not in ("spatial", "extras_spatial")}


def _has_its_own(document: dict[str, Any]) -> bool:
    # From the dataset itself, since that plugin removes the value from the document.
    dataset = json.loads(document["data_dict"])
    extras = {each["key"]: each["value"] for each in dataset.get("extras", ())}
    return bool(dataset.get("spatial") or extras.get("spatial"))
