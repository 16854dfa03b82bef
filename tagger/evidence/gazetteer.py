"""Names that the world knows, kept as sorted hashes so that they load at once and are looked up in bulk."""

from functools import cache

import numpy as np

from tagger.primitives.conventions import REFERENCE

# What a whole value can be, each completing "98% of values are ...".
NAMES = {
    "country": "names of countries",
    "country-code": "two-letter country codes",
    "country-code-3": "three-letter country codes",
    "state": "names of states or provinces",
    "state-code": "abbreviations of states or provinces",
    "subdivision": "names of regions",
    "county": "names of counties",
    "big-city": "names of large cities",
    "town": "names of towns",
    "currency": "names of currencies",
    "currency-code": "currency codes",
    "language": "names of languages",
    "language-code": "language codes",
    "month": "names of months",
    "weekday": "days of the week",
    "sex": "words for a sex or gender",
    "answer": "answers of yes or no",
    "occupation": "occupations",
}
# What one word of a value can be, each completing "98% of values hold ...".
WORDS = {
    "given": "a given name",
    "surname": "a surname",
    "rare-surname": "a less common surname",
    "honorific": "a person's title",
    "job": "a word from job titles",
    "role": "the name of a post",
    "legal-form": "a company's legal form",
    "body": "a word for an organisation",
    "trade": "a word from business names",
    "street": "a word for a street",
    "area": "a word for an area",
    "venue": "a word for a building or park",
    "place": "the name of a place",
    "ethnic": "a word for an ethnic group",
    "age": "a word for age",
    "calendar": "a word for a part of the year",
    "common": "an everyday word",
    "grammar": "a word that joins a sentence",
}

# An entry is the high bits of a hash, followed by a bit for each kind.
_KIND_BITS = np.uint64((1 << 24) - 1)


def entries(hashes_by_kind: list[np.ndarray]) -> np.ndarray:
    keys = np.unique(np.concatenate(hashes_by_kind) & ~_KIND_BITS)
    table = keys.copy()
    for bit, hashes in enumerate(hashes_by_kind):
        table[np.searchsorted(keys, hashes & ~_KIND_BITS)] |= np.uint64(1 << bit)
    return table


def look_up(gazetteer: str, hashes: np.ndarray) -> np.ndarray:
    """For each hash, a bit for each kind of `names` or `words` that it is known as."""
    table = _table(gazetteer)
    keys = hashes & ~_KIND_BITS
    nearest = table.take(np.searchsorted(table, keys), mode="clip")
    return ((nearest & _KIND_BITS) * (nearest & ~_KIND_BITS == keys)).astype(np.uint32)


@cache
def _table(gazetteer: str) -> np.ndarray:
    return np.load(REFERENCE / f"{gazetteer}.npy")
