"""A dataset as CKAN's API gives it. Any field may be missing, or of a shape that an extension chose."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from tagger.sources.listing import clean_text
from tagger.sources.stated import stated_coverage
from tagger.tagging.records import Dataset, Resource


def dataset_of(package: Mapping[str, Any], site: str) -> Dataset:
    name = field_text(package.get("name") or package["id"])
    [organisation, *_] = _records([package.get("organization"), {}])
    return Dataset(
        id=field_text(package["id"]),
        name=name,
        title=field_text(package.get("title")) or name,
        description=field_text(package.get("notes")),
        publisher=field_text(organisation.get("name")),
        publisher_title=field_text(organisation.get("title")),
        private=package.get("private") is True,
        keywords=_names(package.get("tags")),
        groups=_names(package.get("groups")),
        resources=tuple(
            Resource(
                field_text(each.get("id")),
                field_text(each.get("url")),
                field_text(each.get("name")),
                field_text(each.get("format")),
            )
            for each in _records(package.get("resources"))
        ),
        landing_page=f"{site}/dataset/{quote(name)}",
        licence=field_text(package.get("license_url") or package.get("license_title")),
        **stated_coverage(package),
    )


def _records(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _names(value: object) -> tuple[str, ...]:
    return tuple(filter(None, (field_text(each.get("name")) for each in _records(value))))


def field_text(value: object) -> str:
    # Portals in several languages give a text for each.
    if isinstance(value, dict):
        value = value.get("en") or next(filter(None, value.values()), "")
    return "" if value is None else clean_text(value)
