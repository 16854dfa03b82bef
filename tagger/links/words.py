"""The words of titles and headers, and the hashes under which they are indexed."""

import hashlib
import re
from functools import cache, lru_cache

from tagger import text
from tagger.languages import language_codes, language_file

_MOST_CHARACTERS = 300
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_GENERIC = frozenset(
    {"id", "identifier", "code", "cd", "key", "no", "nr", "num", "number", "numero", "ref", "reference", "unique"}
    | {"name", "of", "the", "to", "de"}
)
_FILE_WORDS = frozenset({"export", "extract", "sheet", "output", "untitled", "copy", "final", "new", "clean", "raw"})


@lru_cache(maxsize=20_000)
def words(phrase: str) -> tuple[str, ...]:
    """Each word once, without numbers or a plural ending, so that "WardCodes2021" and "ward code" agree."""
    return tuple(dict.fromkeys(stem(word) for word in text.words(phrase[:_MOST_CHARACTERS]) if word[0].isalpha()))


def column_name(header: str) -> str:
    """A header without what changes between editions: case, spacing, punctuation and numbers such as the year."""
    return "".join(words(header)) or "#"


def subject_of(header: str) -> frozenset[str]:
    """The words of a header, less those that say that it identifies something but not what."""
    return frozenset(words(header)) - _GENERIC


def printable(phrase: str) -> str:
    """On one line, without control characters."""
    return " ".join(_CONTROLS.sub(" ", phrase).split())


def stem(word: str) -> str:
    if len(word) <= 3 or word.endswith(("ss", "us")):
        return word
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")


def is_stop_word(word: str) -> bool:
    """In any language. Single letters and longer words are left, since they may mean something in another."""
    return word in _listed("stop_words") and (1 < len(word) < 4 or word in _listed("stop_words", "en")) and word != "a"


def is_catalogue_word(word: str) -> bool:
    """Whether a folded word could be in the title of a dataset about anything."""
    return word in _listed("catalogue_words") or word in _listed("stop_words") or word in _FILE_WORDS


@cache
def _listed(name: str, *codes: str) -> frozenset[str]:
    lists = (language_file(code, "language").get(name, "") for code in codes or language_codes())
    return frozenset(word for listed in lists for word in text.fold(listed).split())


def digest(phrase: str, bits: int = 63) -> int:
    """A hash that is the same in every process and fits a database's integer."""
    hashed = hashlib.blake2b(phrase.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(hashed, "big") >> (64 - bits)


def dice(left: frozenset[str], right: frozenset[str]) -> float:
    return 1.0 if left == right else 2 * len(left & right) / (len(left) + len(right))
