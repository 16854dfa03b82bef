"""Names that the world knows, kept as sorted hashes so that they load at once and are looked up in bulk."""

from functools import cache

import numpy as np

from tagger.primitives.conventions import REFERENCE

# What a whole value can be.
NAMES = (
    "country", "country-code", "country-code-3", "state", "state-code", "subdivision", "county", "big-city", "town",
    "currency", "currency-code", "language", "language-code", "month", "weekday", "sex", "answer", "occupation",
    "political-party", "total", "unit",
)  # fmt: skip
# What one word of a value can be.
WORDS = (
    "given", "surname", "rare-surname", "honorific", "job", "role", "legal-form", "body", "trade", "street", "area",
    "venue", "place", "ethnic", "age", "calendar", "common", "grammar",
    "money-word", "percent-word", "count-word", "city-word", "region-word",
)  # fmt: skip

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
    # Keys are found several times as fast in order.
    order, nearest = keys.argsort(), np.empty_like(keys)
    nearest[order] = table.take(np.searchsorted(table, keys[order]), mode="clip")
    return ((nearest & _KIND_BITS) * (nearest & ~_KIND_BITS == keys)).astype(np.uint32)


@cache
def _table(gazetteer: str) -> np.ndarray:
    return np.asarray(np.load(REFERENCE / f"{gazetteer}.npy", mmap_mode="r"))
