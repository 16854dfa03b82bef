"""What a header says: its words, their spelling, and their senses in the language of its table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from tagger import text
from tagger.evidence.lexicon import ASPECTS, Part, Senses, lexicon, likeliest_language, look_up, word_parts
from tagger.languages import ENGLISH
from tagger.primitives.conventions import CONVENTIONS

_LONGEST = 120
_SIGNS = {"%": " percentsign ", "#": " numbersign ", "?": " whether "} | dict.fromkeys("$£€¥", " currencysign ")
_SIGN = re.compile(f"[{''.join(_SIGNS)}]")
_MEANINGLESS = re.compile(r"(?:_(?: [a-z])?|[a-mo-wz])? ?\d{0,3}|[nxy] \d+")
_LEADING = "leading"
_QUALIFIERS = frozenset(("total", "order", "when"))
_SUFFIXES = frozenset(("name", "code", "id"))
_CODES = frozenset(("code", "id", "number"))


@dataclass(frozen=True, eq=False)
class Header:
    # With each number as "yyyy" or nines.
    words: tuple[str, ...]
    written: tuple[str, ...]
    # The keys of graphs/languages/en/headers.toml that its words fall under.
    senses: Senses
    # Those that bear on its tag. The rest of the fields have only these.
    tag_senses: Senses
    # The senses of the word that the others qualify. That is the last in English, but the first in Spanish.
    heads: Senses
    lasts: Senses
    firsts: Senses
    language: str

    @property
    def grams(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(chain.from_iterable(map(_grams, self.written[:8]))))


class _Found(NamedTuple):
    # The places of its first word and of the word after it.
    start: int
    stop: int
    part: Part


def read_headers(headers: Sequence[str | None]) -> list[Header | None]:
    """The headers of one table, in the language that they share: "by" is a town only among Danish headers."""
    language = _language(tuple(headers))
    return [_read(header, language) if header else None for header in headers]


def read_header(header: str) -> Header | None:
    """None for a header that means nothing, such as "col_3". Prefer `read_headers`, which knows the language better."""
    return read_headers([header])[0]


@lru_cache(maxsize=256)
def _language(headers: tuple[str | None, ...]) -> str:
    return likeliest_language({word: None for header in headers if header for word in _words(header)})


@lru_cache(maxsize=8192)
def _words(header: str) -> tuple[str, ...]:
    return tuple(text.words(_SIGN.sub(lambda sign: _SIGNS[sign[0]], header[:_LONGEST])))


@lru_cache(maxsize=8192)
def _read(header: str, language: str) -> Header | None:
    words = _words(header)
    unnamed = lexicon().unnamed
    if len(words) < 4 and _MEANINGLESS.fullmatch(" ".join(["_" if word in unnamed else word for word in words])):
        return None
    every = _find_senses(words, language)
    found = [telling for each in every if (telling := _without_aspects(each)).part.senses]
    senses = [sense for each in every for sense in each.part.senses if sense != _LEADING]
    # Some portals drop the sign from "% of" and "# of".
    senses += ["rate"] * (words[:1] == ("of",))
    # A column named for a year or a month is one of a series.
    senses += ["series" for word in words if _is_year(word) or _is_month(word, language)]
    spelt = [word if not word.isdigit() else "yyyy" if _is_year(word) else "9" * min(len(word), 3) for word in words]
    lettered = [place for place, word in enumerate(words) if not word.isdigit()]
    return Header(
        words=tuple(dict.fromkeys(spelt)),
        written=words,
        senses=tuple(dict.fromkeys(senses)),
        tag_senses=tuple({sense: None for sense in senses if sense not in ASPECTS}),
        heads=_heads(_last_part(found, header), words, language),
        lasts=_at_edge(found, lettered, -1),
        firsts=_at_edge(found, lettered, 0),
        language=language,
    )


def _find_senses(words: Sequence[str], language: str) -> list[_Found]:
    """Each known word, preferring the longest run of words."""
    known = lexicon().words
    found: list[_Found] = []
    place = 0
    while place < len(words):
        for stop in range(min(place + 5, len(words)), place + 1, -1):
            run = "".join(words[place:stop])
            if run in known and (part := look_up(run, language)) and part.senses:
                found.append(_Found(place, stop, part))
                break
        else:
            stop = place + 1
            found += [_Found(place, stop, part) for part in word_parts(words[place], language)]
        place = stop
    return found


def _without_aspects(found: _Found) -> _Found:
    senses, language = found.part
    if ASPECTS.isdisjoint(senses):
        return found
    return _Found(found.start, found.stop, Part(tuple(s for s in senses if s not in ASPECTS), language))


def _last_part(found: list[_Found], header: str) -> list[_Found]:
    """In "Address 2016 - Postcode", what comes before the dash only groups the columns."""
    group, dash, _ = header.rpartition(" - ")
    start = len(_words(group)) if dash else 0
    return [each for each in found if each.start >= start and not _QUALIFIERS.issuperset(each.part.senses)] or found


def _heads(found: list[_Found], words: Sequence[str], language: str) -> Senses:
    grammars = lexicon().grammars
    own, english = grammars[language].links, grammars[ENGLISH].links
    link = next((at for at, word in enumerate(words) if at and (word in own or word in english)), len(words))
    # "Total" and "first" qualify, wherever they stand.
    # So does a thing that only prefixes the header, as in "station_rue".
    weak = _QUALIFIERS | {"thing"} if grammars[language].head_first and link == len(words) else _QUALIFIERS
    found = [each for each in found if not weak.issuperset(each.part.senses)] or found
    before_link = sum(each.start < link for each in found)
    if not before_link:
        return ()
    first, last = found[0].part, found[before_link - 1].part
    # Databases put "name" and "code" last in any language.
    head_first = grammars[first.language].head_first and not _SUFFIXES.issuperset(last.senses)
    at = 0 if _LEADING in first.senses or head_first else before_link - 1
    head = tuple(sense for sense in found[at].part.senses if sense != _LEADING)
    qualifier = found[at - 1].part.senses if at else found[1].part.senses if len(found) > 1 else ()
    qualifier = tuple(sense for sense in qualifier if sense != _LEADING)
    # A "county name" is a county, but a "county code" is not.
    if "name" in head or "text" in head:
        return head + qualifier
    return head + tuple(f"{sense}-code" for sense in qualifier if not _CODES.isdisjoint(head))


def _at_edge(found: list[_Found], lettered: list[int], edge: int) -> Senses:
    if found and lettered and found[edge].start <= lettered[edge] < found[edge].stop:
        return found[edge].part.senses
    return ("unfamiliar",)


@lru_cache(maxsize=8192)
def _grams(word: str) -> tuple[str, ...]:
    edged = f"<{word}>"
    return () if word.isdigit() else tuple(edged[start : start + 4] for start in range(max(len(edged) - 3, 1)))


def _is_year(word: str) -> bool:
    return len(word) == 4 and word.isdigit() and word[:2] in ("19", "20")


def _is_month(word: str, language: str) -> bool:
    """One language's short month is another's word: "set", "list", "out"."""
    return word in CONVENTIONS.months and not word_parts(word, language)
