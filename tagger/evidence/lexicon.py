"""The senses of single header words, from graphs/header-senses.toml."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache

from tagger.primitives.conventions import REFERENCE
from tagger.shipped import GRAPHS

Senses = tuple[str, ...]

_ACCENTS = re.compile("[\u0300-\u036f]")
_SHORTEST_AT_EDGE, _SHORTEST_INSIDE, _LONGEST_PART = 4, 6, 24
# A plural of one of these heads a count or a list of them, more often than the thing itself.
_COUNTABLE = frozenset(("postcode", "city", "region", "district", "area-code", "organisation", "person"))


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).replace("ß", "ss")


@cache
def words_by_sense() -> dict[str, list[str]]:
    written = tomllib.loads((GRAPHS / "header-senses.toml").read_text(encoding="utf-8"))
    return {sense: text.split() for sense, text in written.items()}


@cache
def lexicon() -> dict[str, Senses]:
    senses: dict[str, Senses] = {}
    for sense, words in words_by_sense().items():
        text = " ".join(words).replace("*", "")
        # Some portals drop accented letters from column names, so that "año" arrives as "a_o".
        for word in dict.fromkeys(f"{unaccented(text)} {text.encode('ascii', 'ignore').decode()}".split()):
            senses[word] = (*senses.get(word, ()), sense)
    return senses


@lru_cache(maxsize=8192)
def word_senses(word: str) -> tuple[Senses, ...]:
    """The senses of a word, or else of each part of it."""
    known = lexicon()
    if word in known:
        return (known[word],)
    singular = word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")
    if len(word) > 3 and (senses := known.get(singular) or known.get(word.removesuffix("es"))):
        return (("several",) if _COUNTABLE.issuperset(senses) else senses,)
    return () if word in _whole_words() else tuple(known[part] for part in compound_parts(word))


def compound_parts(word: str) -> list[str]:
    """The known words in one such as "geboortedatum" or "vendorzip"."""
    known, (openings, short) = lexicon(), _part_index()
    parts = []
    start = covered = 0
    while start < len(word) - 1:
        longest = _LONGEST_PART if word[start : start + _SHORTEST_AT_EDGE] in openings else _SHORTEST_AT_EDGE - 1
        for end in range(min(len(word), start + longest), start + 1, -1):
            part = word[start:end]
            if part in known:
                at_edge = start == covered or word[end:] in ("", "s")
                long_enough = (
                    len(part) >= _SHORTEST_AT_EDGE or part in short or (0 < start == covered and end == len(word))
                )
                if len(part) >= _SHORTEST_INSIDE or (at_edge and long_enough) or (not start and word[end:] in known):
                    parts.append(part)
                    covered = end
                    break
        start = max(start + 1, covered)
    return parts


@cache
def _part_index() -> tuple[frozenset[str], frozenset[str]]:
    starred = (unaccented(word[:-1]) for words in words_by_sense().values() for word in words if word.endswith("*"))
    return frozenset(word[:_SHORTEST_AT_EDGE] for word in lexicon()), frozenset(starred)


@cache
def _whole_words() -> frozenset[str]:
    """Everyday words that only look like compounds: "electricity" names no city."""
    return frozenset((REFERENCE / "whole-words.txt").read_text(encoding="utf-8").split())
