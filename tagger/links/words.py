"""The words of titles and headers, and the hashes under which they are indexed."""

import hashlib
import re
from functools import lru_cache

from tagger.links.matching.cleaning import clean

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)")
_MOST_CHARACTERS = 300
_BLAND = frozenset(
    {"id", "identifier", "code", "cd", "key", "no", "nr", "num", "number", "numero", "ref", "reference", "unique"}
    | {"name", "of", "the", "to", "de"}
)


@lru_cache(maxsize=20_000)
def words(text: str) -> tuple[str, ...]:
    """Each word once, without numbers or a plural ending, so that "WardCodes2021" and "ward code" agree."""
    found = clean(_HUMP.sub(" ", text[:_MOST_CHARACTERS])).split()
    return tuple(dict.fromkeys(_singular(word) for word in found if word[0].isalpha()))


def column_name(header: str) -> str:
    """A header without what changes between editions: case, spacing, punctuation and numbers such as the year."""
    return "".join(words(header)) or "#"


def subject_of(header: str) -> frozenset[str]:
    """The words of a header, less those that say that it identifies something but not what."""
    return frozenset(words(header)) - _BLAND


def _singular(word: str) -> str:
    if len(word) <= 3 or word.endswith(("ss", "us")):
        return word
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")


def digest(text: str, bits: int = 63) -> int:
    """A hash that is the same in every process and fits a database's integer."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()) >> (64 - bits)


def dice(left: frozenset[str], right: frozenset[str]) -> float:
    return 1.0 if left == right else 2 * len(left & right) / (len(left) + len(right))
