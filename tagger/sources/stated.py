"""The themes, time span and places that a publisher gave, which ours never replace."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from tagger.languages import language_code
from tagger.sources.listing import clean_text
from tagger.tagging.results import Coverage

_NUMBER = r"-?\d{1,3}(?:\.\d+)?"
_POSITION = re.compile(rf"[(,]\s*({_NUMBER})\s+({_NUMBER})\s*(?=[,)])|\[\s*({_NUMBER})\s*,\s*({_NUMBER})\s*[,\]]")


def stated_coverage(package: Mapping[str, Any]) -> dict[str, Any]:
    """The `themes`, `coverage`, `places` and `language` of a CKAN dataset, from the fields that ckanext-dcat uses."""
    fields = fields_and_extras(package)
    spans = [each for each in listed_values(fields.get("temporal_coverage")) if isinstance(each, dict)]
    areas = [each for each in listed_values(fields.get("spatial_coverage")) if isinstance(each, dict)]
    starts = [fields.get("temporal_start"), *(span.get("start") for span in spans)]
    ends = [fields.get("temporal_end"), *(span.get("end") for span in spans)]
    bbox = bounds_of(str([fields.get("spatial"), *(area.get("bbox") or area.get("geom") for area in areas)]))
    places = [fields.get("spatial_uri") or fields.get("spatial_text"), *(a.get("uri") or a.get("text") for a in areas)]
    if not bbox:
        places.append(fields.get("spatial"))
    return {
        "themes": _texts(listed_values(fields.get("theme"))),
        "coverage": span_of(starts, ends, bbox),
        "places": _texts(places),
        "language": sole_language(_texts(listed_values(fields.get("language")))),
    }


def fields_and_extras(package: Mapping[str, Any]) -> dict[str, Any]:
    extras = (each for each in listed_values(package.get("extras")) if isinstance(each, dict))
    return {str(each.get("key")): each.get("value") for each in extras} | {k: v for k, v in package.items() if v}


def sole_language(stated: Iterable[str]) -> str:
    """Where several are stated, nothing says which of them the title is in."""
    codes = set(map(language_code, stated)) - {""}
    return codes.pop() if len(codes) == 1 else ""


def span_of(starts: list[Any], ends: list[Any], bbox: tuple[float, float, float, float] | None) -> Coverage:
    first, last = (list(filter(None, map(_day, each))) for each in (starts, ends))
    return Coverage(min(first, default=None), max(last, default=None), bbox)


def bounds_of(geometry: str) -> tuple[float, float, float, float] | None:
    """The box round the positions in WKT or GeoJSON, which both give longitude first."""
    points = [[float(number) for number in found if number] for found in _POSITION.findall(geometry)]
    if not points:
        return None
    longitudes, latitudes = zip(*points, strict=True)
    return min(longitudes), min(latitudes), max(longitudes), max(latitudes)


def _day(value: object) -> str | None:
    """An ISO day, month or year."""
    if found := re.match(r"\d{4}(-\d\d){0,2}(?![\d-])", str(value).strip()):
        with suppress(ValueError):
            date.fromisoformat(f"{found[0]}-01-01"[:10])
            return found[0]
    return None


def listed_values(value: object) -> list[Any]:
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return [value]
    return value if isinstance(value, list) else [value]


def _texts(values: list[Any]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(clean_text(each) for each in values if isinstance(each, str) and each.strip()))
