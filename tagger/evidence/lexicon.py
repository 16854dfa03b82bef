"""The senses of header words in every language, as compiled from graphs/languages/CODE/headers.toml."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import msgspec

from tagger.languages import ENGLISH
from tagger.shipped import GRAPHS

LEXICON = GRAPHS / "reference" / "lexicon.json"

Senses = tuple[str, ...]

# These senses tell whose details or which date a column gives, which does not change its tag.
ASPECTS = frozenset(
    ("birth", "built", "updated", "expiry", "home", "office", "individual", "sensitive", "remarks", "credit")
)
SHORTEST_STEM = 4
_SHORTEST_AT_EDGE, _SHORTEST_INSIDE, _LONGEST_PART = 4, 6, 24
# A shorter word of some other language than the table's is more likely an abbreviation that is spelt alike.
_SHORTEST_FOREIGN = 5
# A plural of one of these heads a count or a list of them, more often than the thing itself.
_COUNTABLE = frozenset(("postcode", "city", "region", "district", "area-code", "organisation", "person"))


@dataclass(frozen=True)
class Grammar:
    # Whether the thing named comes before what qualifies it: "fecha inicio", but "start date".
    head_first: bool
    # Words after which the thing named has been given: "date of birth".
    links: frozenset[str]
    # Endings of inflected words, longest first.
    endings: tuple[str, ...]
    # Words shorter than four letters that are still found in compounds.
    short_parts: frozenset[str]
    # Regular expressions for its countries' postcodes and area codes.
    layouts: dict[str, str]
    # By kind of word in a cell, how its compounds end: "Storgatan" is a street.
    compound_ends: dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Lexicon:
    grammars: dict[str, Grammar]
    # A regular expression (RE2) for the legal forms that follow companies' names.
    legal_forms: str
    # What programs call a column that nobody named.
    unnamed: frozenset[str]
    # Each is a word's senses in each language that has it: "da:city|en:person party". An everyday word has none.
    entries: list[str]
    # The place of each word's entry. A stem ends with a hyphen.
    words: dict[str, int]


class Part(NamedTuple):
    """A known word, or a known part of a compound."""

    senses: Senses
    language: str


@cache
def lexicon() -> Lexicon:
    return msgspec.json.decode(LEXICON.read_bytes(), type=Lexicon)


@cache
def _entry(place: int) -> dict[str, Senses]:
    pairs = (each.split(":") for each in lexicon().entries[place].split("|"))
    return {language: tuple(senses.split()) for language, senses in pairs}


def look_up(word: str, language: str, shortest_foreign: int = _SHORTEST_FOREIGN) -> Part | None:
    """A folded word in the table's language, else in English, else in whichever languages agree on it most."""
    place = lexicon().words.get(word)
    if place is None:
        return None
    entry = _entry(place)
    for code in (language, ENGLISH):
        if code in entry:
            return Part(entry[code], code)
    if len(word) < shortest_foreign:
        return None
    readings = list(entry.values())
    code = max(entry, key=lambda code: (bool(entry[code]), readings.count(entry[code])))
    return Part(entry[code], code)


@lru_cache(maxsize=16384)
def word_parts(word: str, language: str) -> tuple[Part, ...]:
    """The senses of a word, or else of each part of it."""
    found = look_up(word, language) or _inflected(word, language)
    # An everyday word only looks like a compound: "electricity" names no city.
    if found:
        return (found,) if found.senses else ()
    return _compound_parts(word, language)


def stems(word: str, endings: Iterable[str]) -> list[str]:
    """Longest first."""
    cut = (word.removesuffix(ending) for ending in ("", *endings) if word.endswith(ending))
    return sorted({stem for stem in cut if len(stem) >= SHORTEST_STEM}, key=len, reverse=True)


def _inflected(word: str, language: str) -> Part | None:
    if len(word) > 3 and word.endswith("s"):
        singular = word[:-3] + "y" if word.endswith("ies") else word[:-1]
        found = look_up(singular, language) or look_up(word.removesuffix("es"), language)
        if found and found.senses:
            return Part(("several",), found.language) if _COUNTABLE.issuperset(found.senses) else found
    for stem in stems(word, lexicon().grammars[language].endings):
        found = look_up(f"{stem}-", language, _LONGEST_PART)
        if found and found.senses:
            return found
    return None


def _compound_parts(word: str, language: str) -> tuple[Part, ...]:
    """The known words in one such as "geboortedatum" or "vendorzip"."""
    known, grammars = lexicon().words, lexicon().grammars
    endings = ("", "s", *grammars[language].endings)
    parts = []
    start = covered = 0
    while start < len(word) - 1:
        for end in range(min(len(word), start + _LONGEST_PART), start + 1, -1):
            text = word[start:end]
            if text not in known or not (part := look_up(text, language, _SHORTEST_INSIDE + 1)):
                continue
            rest = word[end:]
            if not part.senses:
                fits = len(text) >= _SHORTEST_INSIDE
            elif len(text) >= _SHORTEST_AT_EDGE or text in grammars[part.language].short_parts:
                fits = len(text) >= _SHORTEST_INSIDE or start == covered or rest in endings
            else:
                fits = (0 < start == covered and not rest) or (not start and _has_senses(rest, language))
            if fits:
                # "Reconnaissance" is no birth.
                if start > covered and not grammars[language].compound_ends:
                    part = Part(tuple(sense for sense in part.senses if sense not in ASPECTS), part.language)
                parts += [part] if part.senses else []
                covered = end
                break
        start = max(start + 1, covered)
    return tuple(parts)


def _has_senses(word: str, language: str) -> bool:
    found = look_up(word, language)
    return bool(found and found.senses)


def likeliest_language(words: Iterable[str]) -> str:
    """The language that knows most of what English does not, unless English alone explains far more."""
    votes: Counter[str] = Counter()
    for word in words:
        for language, weight in _votes(word):
            votes[language] += weight  # type: ignore[assignment]
    english = votes.pop(ENGLISH, 0)
    language = max(sorted(votes), key=votes.__getitem__, default=ENGLISH)
    return language if votes[language] >= max(1, english / 3) else ENGLISH


@lru_cache(maxsize=16384)
def _votes(word: str) -> tuple[tuple[str, float], ...]:
    known = lexicon().words
    edges = (edge for size in range(min(len(word) - 1, _LONGEST_PART), 4, -1) for edge in (word[-size:], word[:size]))
    text = word if word in known else next(filter(known.__contains__, edges), None)
    if text is None or len(text) < 2:
        return ()
    languages = _entry(known[text])
    weight = min(len(text) - 1.5, 5) * (1 if text == word else 0.6)
    if ENGLISH in languages:
        # A word that English shares tells little, but settles which other language it is.
        return tuple((code, weight / len(languages) if code == ENGLISH else 0.1) for code in languages)
    return tuple((code, weight) for code in languages)
