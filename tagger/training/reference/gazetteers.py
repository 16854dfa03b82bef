"""Fills each kind of the gazetteers, from libraries and from each language's values.toml."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pycountry
from babel import Locale, localedata

from tagger.evidence.gazetteer import NAMES, WORDS, entries
from tagger.evidence.words import Words
from tagger.languages import ENGLISH
from tagger.primitives.conventions import REFERENCE
from tagger.primitives.texts import Texts
from tagger.text import fold
from tagger.training.reference import libraries
from tagger.training.reference.lexicon import listed_words
from tagger.training.reference.libraries import HOME_COUNTRIES, LANGUAGES, LOCALES, faker_lists, mimesis_lists

_SPOKEN = [locale for locales in LOCALES.values() for locale in locales]
_SHORT = frozenset(("bv", "nv", "ev", "kg", "ug", "oy", "ry", "ul", "av", "nr"))


def write_gazetteers() -> None:
    names, words = _names(), _single_words()
    directions = {word for code in LANGUAGES for word in libraries.value_words(code)["area"]}
    # Some country has a region called "North", but a column of such words is one of directions.
    for kind in ("state", "subdivision", "county", "town"):
        names[kind] = [name for name in names[kind] if name.strip().lower() not in directions]
    whole = [_words([*names.get(kind, ()), *_listed_values(kind)]) for kind in NAMES]
    np.save(REFERENCE / "names.npy", entries([each.text_hashes()[each.counts > 0] for each in whole]))
    single = [_words([*words.get(kind, ()), *_listed_words(kind)]) for kind in WORDS]
    np.save(REFERENCE / "words.npy", entries([each.hashes[each.lengths > 1] for each in single]))


def _listed_values(kind: str) -> list[str]:
    return [value for code in LANGUAGES for value in libraries.value_words(code)[kind]]


def _listed_words(kind: str) -> list[str]:
    """Cells of every language are looked up together, so another's word must not be an English one or too short."""
    english = set(libraries.english_words())
    return [
        word
        for code in LANGUAGES
        for word in listed_words(code, kind)
        if word.isalpha() and (code == ENGLISH or (fold(word) not in english and len(word) > 2) or word in _SHORT)
    ]


def _words(texts: Iterable[str]) -> Words:
    return Words(Texts(pa.array(list(texts), pa.string())))


def _names() -> dict[str, list[str]]:
    locales = [Locale(language) for language in LOCALES]
    towns, counties = libraries.towns(), libraries.us_counties()
    currencies, languages = libraries.currency_codes(), libraries.language_codes()
    local_areas = faker_lists("address", "counties", "departments", "regions", "provinces", "states", locales=_SPOKEN)
    return {
        "country": [name for language in LOCALES for name in libraries.country_names(language)]
        + libraries.official_country_names(),
        "country-code": [country.alpha_2 for country in pycountry.countries],
        "country-code-3": [country.alpha_3 for country in pycountry.countries],
        "state": [each.name for each in libraries.subdivisions(HOME_COUNTRIES, top_level=True)]
        + list(mimesis_lists("address", "state", "name")),
        "state-code": [each.code[3:] for each in libraries.subdivisions(("US", "CA", "AU"))],
        "subdivision": [re.split(r"[,\[(]", each.name)[0] for each in libraries.subdivisions()]
        + [name for name in local_areas if len(name) > 3],
        "county": counties + [name.rsplit(" ", 1)[0] for name in counties],
        "big-city": [town.name for town in towns if town.people >= 100_000] + libraries.other_town_names(200_000),
        "town": [town.name for town in towns if town.country in HOME_COUNTRIES or town.people >= 15_000]
        + libraries.other_town_names(20_000)
        + list(faker_lists("address", "cities", "municipalities", "communes", locales=_SPOKEN))
        + list(mimesis_lists("address", "city")),
        "currency": [locale.currencies.get(code, "") for locale in locales for code in currencies]
        + [currency.name for currency in pycountry.currencies],
        "currency-code": currencies,
        "language": [name for locale in locales for name in locale.languages.values()]
        + [Locale(code).display_name or "" for code in languages if localedata.exists(code)],
        "language-code": languages + [each.alpha_3 for each in pycountry.languages if hasattr(each, "alpha_2")],
        "month": [name for language in LOCALES for _, name in libraries.calendar_names(language, "months")],
        "weekday": [name for language in LOCALES for _, name in libraries.calendar_names(language, "days")],
        "occupation": _occupations(),
    }


def _single_words() -> dict[str, list[str]]:
    surnames = libraries.census_names("last")
    census = libraries.census_names("first:female") + libraries.census_names("first:male")
    given = faker_lists("person", "first_names", "first_names_male", "first_names_female")
    companies = [*mimesis_lists("finance", "company", "name"), *mimesis_lists("finance", "banks")]
    streets = faker_lists("address", "street_prefixes", "street_suffixes_long", locales=_SPOKEN)
    return {
        "given": [*_latin(given), *mimesis_lists("person", "names"), *census],
        "surname": [*_latin(faker_lists("person", "last_names", locales=_SPOKEN)), *surnames[:5000]],
        "rare-surname": [*surnames[5000:50_000], *mimesis_lists("person", "surnames")],
        "honorific": list(mimesis_lists("person", "title")),
        "job": _recurring(_occupations(), 2),
        "legal-form": [form for form in libraries.legal_forms() if " " not in form],
        "trade": _recurring(companies, 3),
        "street": [word for word in streets if " " not in word],
        "place": [town.name for town in libraries.towns() if " " not in town.name and town.people >= 20_000]
        + [each.name for each in libraries.subdivisions(HOME_COUNTRIES) if " " not in each.name],
        "calendar": [name for language in LOCALES for _, name in libraries.calendar_names(language, "months")],
        "common": [*faker_lists("lorem", "word_list", locales=_SPOKEN)]
        + [word for word in mimesis_lists("text", "words") if word.islower()],
    }


def _occupations() -> list[str]:
    return [*faker_lists("job", "jobs", locales=_SPOKEN), *mimesis_lists("person", "occupation")]


def _latin(names: Iterable[str]) -> list[str]:
    return [name for name in names if name[:1].isascii() and " " not in name]


def _recurring(phrases: Iterable[str], least: int) -> list[str]:
    counts = Counter(word for phrase in set(phrases) for word in re.findall(r"\w{4,}", phrase.lower()))
    return [word for word, count in counts.items() if count >= least]
