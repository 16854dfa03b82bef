"""What a header says: its words, their spelling, and their senses across languages."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

from tagger.shipped import GRAPHS

_LONGEST = 120
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
_SIGNS = str.maketrans(
    {"%": " percentsign ", "#": " numbersign ", "?": " whether ", "ß": "ss"} | dict.fromkeys("$£€¥", " currencysign ")
)
_ACCENTS = re.compile("[\u0300-\u036f]")
# What programs call a column that nobody named.
_MEANINGLESS = re.compile(
    r"(?:(?:col|column|columna|colonne|kolom|spalte|field|campo|champ|veld|feld|var|variable|attr|attribute|feature"
    r"|unnamed|untitled|header|data|[a-mo-wz]) ?)*[\d ]{0,3}|[nxy] \d+"
)
# Words after which the thing named has been given: "date of birth", "fecha de inicio".
_LINKS = frozenset(["of", "for", "in", "by", "per", "from", "to", "at", "with", "de", "del", "por", "en", "du", "des", "par", "van", "voor", "der", "nach", "je"])
_SHORTEST_AT_EDGE, _SHORTEST_INSIDE = 4, 6


@dataclass(frozen=True)
class Header:
    words: tuple[str, ...]
    grams: tuple[str, ...]
    senses: tuple[str, ...]
    # The senses of the word that the others qualify. That is the last in English, but the first in Spanish.
    heads: tuple[str, ...]
    lasts: tuple[str, ...]
    firsts: tuple[str, ...]
    # For each sense, the word that gave it.
    sources: dict[str, str]


@lru_cache(maxsize=4096)
def read_header(header: str) -> Header | None:
    """None for a header that means nothing, such as "col_3"."""
    words = [word.lower() for word in _WORD.findall(_plain(header[:_LONGEST]))]
    if _MEANINGLESS.fullmatch(" ".join(words[:6])):
        return None
    found = _find_senses(words)
    sources = {sense: word for _, word, senses in found for sense in senses}
    link = next((place for place, word in enumerate(words) if place and word in _LINKS), len(words))
    before_link = [senses for place, _, senses in found if place < link]
    spelt = [word if not word.isdigit() else "yyyy" if _is_year(word) else "9" * min(len(word), 3) for word in words]
    return Header(
        words=tuple(dict.fromkeys(spelt)),
        grams=tuple(dict.fromkeys(gram for word in words[:8] for gram in _grams(word))),
        senses=tuple(sources),
        heads=before_link[-1] if before_link else (),
        lasts=_at_edge(found, words, -1),
        firsts=_at_edge(found, words, 0),
        sources=sources,
    )


Found = list[tuple[int, str, tuple[str, ...]]]


def _find_senses(words: list[str]) -> Found:
    """The place, spelling and senses of each known word, preferring the longest run of words."""
    lexicon = _lexicon()
    found: Found = []
    place = 0
    while place < len(words):
        for length in (4, 3, 2):
            run = words[place : place + length]
            if len(run) == length and (senses := lexicon.get("".join(run))):
                found.append((place, " ".join(run), senses))
                break
        else:
            length = 1
            found += [(place, words[place], senses) for senses in _word_senses(words[place])]
        place += length
    return found


def _at_edge(found: Found, words: list[str], edge: int) -> tuple[str, ...]:
    lettered = [word for word in words if not word.isdigit()]
    return found[edge][2] if found and lettered and lettered[edge] in found[edge][1].split() else ()


@lru_cache(maxsize=8192)
def _word_senses(word: str) -> tuple[tuple[str, ...], ...]:
    """The senses of a word, or else of each part of it: "geboortedatum", "vendorzip"."""
    lexicon = _lexicon()
    if senses := lexicon.get(word) or (len(word) > 3 and lexicon.get(word.removesuffix("s"))):
        return (senses,)
    parts = []
    start = 0
    while start <= len(word) - _SHORTEST_AT_EDGE:
        ends = range(len(word), start + _SHORTEST_AT_EDGE - 1, -1) if word[start : start + 4] in _openings() else ()
        for end in ends:
            if (start == 0 or end == len(word) or end - start >= _SHORTEST_INSIDE) and word[start:end] in lexicon:
                parts.append(lexicon[word[start:end]])
                start = end - 1
                break
        start += 1
    return tuple(parts)


@lru_cache(maxsize=8192)
def _grams(word: str) -> tuple[str, ...]:
    edged = f"<{word}>"
    return () if word.isdigit() else tuple(edged[start : start + 4] for start in range(max(len(edged) - 3, 1)))


def _is_year(digits: str) -> bool:
    return len(digits) == 4 and digits[:2] in ("19", "20")


def _plain(text: str) -> str:
    text = text.translate(_SIGNS)
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


@cache
def _lexicon() -> dict[str, tuple[str, ...]]:
    lexicon: dict[str, tuple[str, ...]] = {}
    for sense, text in tomllib.loads((GRAPHS / "header-senses.toml").read_text(encoding="utf-8")).items():
        # Some portals drop accented letters from column names, so that "año" arrives as "a_o".
        for word in dict.fromkeys(f"{_plain(text)} {text.encode('ascii', 'ignore').decode()}".split()):
            lexicon[word] = (*lexicon.get(word, ()), sense)
    return lexicon


@cache
def _openings() -> frozenset[str]:
    return frozenset(word[:_SHORTEST_AT_EDGE] for word in _lexicon())
