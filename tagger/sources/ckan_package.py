"""A dataset as CKAN's API gives it. Any field may be missing, or of a shape that an extension chose."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from tagger.languages import ENGLISH, language_code
from tagger.sources.listing import clean_text
from tagger.sources.stated import fields_and_extras, listed_values, stated_coverage
from tagger.tagging.records import Dataset, Resource, Translation

_LANGUAGE = re.compile("[a-z]{2,3}([-_][A-Za-z]{2,4})?")


def dataset_of(package: Mapping[str, Any], site: str, language: str = ENGLISH) -> Dataset:
    """Of a dataset in several languages, the fields are in `language` if it has that."""
    dataset, translations = _as_listed(package, site), _translations(package)
    if not (titled := [each for each in translations if each.title]):
        return replace(dataset, translations=translations)
    main = min(titled, key=lambda each: (language_code(each.language) != language, each.language != ENGLISH))
    return replace(
        dataset,
        title=main.title,
        description=main.description or dataset.description,
        keywords=tuple(dict.fromkeys(dataset.keywords + main.keywords)),
        language=language_code(main.language),
        translations=translations,
    )


def _translations(package: Mapping[str, Any]) -> tuple[Translation, ...]:
    """ckanext-fluent's fields, as the API gives them or as the JSON that it stores."""
    fields = fields_and_extras(package)

    def by_language(*names: str) -> dict[str, Any]:
        given = (each for name in names for each in listed_values(fields.get(name)) if isinstance(each, dict))
        return {key.replace("_", "-"): value for key, value in next(given, {}).items() if _LANGUAGE.fullmatch(key)}

    titles, notes = by_language("title_translated", "title"), by_language("notes_translated", "notes")
    keywords = by_language("keywords", "tags_translated", "keywords_translated")
    return tuple(
        Translation(
            code,
            field_text(titles.get(code)),
            field_text(notes.get(code)),
            tuple(filter(None, map(field_text, listed_values(keywords.get(code))))),
        )
        for code in sorted({*titles, *notes, *keywords})
    )


def _as_listed(package: Mapping[str, Any], site: str) -> Dataset:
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
