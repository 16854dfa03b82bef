"""What a header says: its words, their spelling, and their senses across languages."""

import re
from dataclasses import dataclass
from functools import lru_cache

from tagger.evidence.lexicon import Senses, lexicon, unaccented, word_senses
from tagger.primitives.conventions import CONVENTIONS

_LONGEST = 120
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
_SIGNS = str.maketrans(
    {"%": " percentsign ", "#": " numbersign ", "?": " whether "} | dict.fromkeys("$£€¥", " currencysign ")
)
# What programs call a column that nobody named.
_MEANINGLESS = re.compile(
    r"(?:(?:col|column|columna|colonne|kolom|spalte|field|campo|champ|veld|feld|var|variable|attr|attribute|feature"
    r"|unnamed|untitled|header)(?: [a-z])?|[a-mo-wz])? ?\d{0,3}|[nxy] \d+"
)
# Words after which the thing named has been given: "date of birth", "fecha de inicio".
_LINK = re.compile("of|for|in|by|per|from|to|at|with|de|del|por|en|du|des|par|van|voor|der|nach|je")
_LEADING = "leading"
_CODES = frozenset(("code", "id", "number"))


@dataclass(frozen=True)
class Header:
    words: tuple[str, ...]
    grams: tuple[str, ...]
    senses: tuple[str, ...]
    # The senses of the word that the others qualify. That is the last in English, but the first in Spanish.
    heads: tuple[str, ...]
    lasts: tuple[str, ...]
    firsts: tuple[str, ...]


@lru_cache(maxsize=4096)
def read_header(header: str) -> Header | None:
    """None for a header that means nothing, such as "col_3"."""
    words = [word.lower() for word in _WORD.findall(unaccented(header[:_LONGEST].translate(_SIGNS)))]
    if _MEANINGLESS.fullmatch(" ".join(words[:6])):
        return None
    found = _find_senses(words)
    senses = [sense for _, _, of_word in found for sense in of_word if sense != _LEADING]
    # A column named for a year or a month is one of a series.
    senses += ["series" for word in words if _is_year(word) or word in CONVENTIONS.months]
    spelt = [word if not word.isdigit() else "yyyy" if _is_year(word) else "9" * min(len(word), 3) for word in words]
    return Header(
        words=tuple(dict.fromkeys(spelt)),
        grams=tuple(dict.fromkeys(gram for word in words[:8] for gram in _grams(word))),
        senses=tuple(dict.fromkeys(senses)),
        heads=_heads(found, words),
        lasts=_at_edge(found, words, -1),
        firsts=_at_edge(found, words, 0),
    )


Found = list[tuple[int, str, Senses]]


def _find_senses(words: list[str]) -> Found:
    """The place, spelling and senses of each known word, preferring the longest run of words."""
    known = lexicon()
    found: Found = []
    place = 0
    while place < len(words):
        for length in (4, 3, 2):
            run = words[place : place + length]
            if len(run) == length and (senses := known.get("".join(run))):
                found.append((place, " ".join(run), senses))
                break
        else:
            length = 1
            found += [(place, words[place], senses) for senses in word_senses(words[place])]
        place += length
    return found


def _heads(found: Found, words: list[str]) -> Senses:
    link = next((place for place, word in enumerate(words) if place and _LINK.fullmatch(word)), len(words))
    before_link = sum(place < link for place, _, _ in found)
    if not before_link:
        return ()
    at = 0 if _LEADING in found[0][2] else before_link - 1
    head = tuple(sense for sense in found[at][2] if sense != _LEADING)
    qualifier = found[at - 1][2] if at else found[1][2] if len(found) > 1 else ()
    # A "county name" is a county, but a "county code" is not.
    if "name" in head or "text" in head:
        return head + qualifier
    return head + tuple(f"{sense}-code" for sense in qualifier if not _CODES.isdisjoint(head))


def _at_edge(found: Found, words: list[str], edge: int) -> tuple[str, ...]:
    lettered = [word for word in words if not word.isdigit()]
    return found[edge][2] if found and lettered and lettered[edge] in found[edge][1].split() else ("unfamiliar",)


@lru_cache(maxsize=8192)
def _grams(word: str) -> tuple[str, ...]:
    edged = f"<{word}>"
    return () if word.isdigit() else tuple(edged[start : start + 4] for start in range(max(len(edged) - 3, 1)))


def _is_year(word: str) -> bool:
    return len(word) == 4 and word.isdigit() and word[:2] in ("19", "20")
