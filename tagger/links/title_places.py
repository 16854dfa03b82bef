"""The place that a title sets apart, as in "Bus stops in Bonn" or "Polling stations, ward 3"."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tagger.coverage.hints import hints
from tagger.coverage.places.gazetteer import Kind, Match, kind, matches, name_key, size
from tagger.links.words import is_catalogue_word
from tagger.text import WORD_WITH_DIGITS, fold

# "L'Aquila" and "King's" are each one word of a name.
_NAME_PART = re.compile(f"{WORD_WITH_DIGITS.pattern}(?:['’]{WORD_WITH_DIGITS.pattern})?")
_BREAK = re.compile(r"\s[-–—]|[,:;(|)]")
_LONGEST_NAME = 3
# Many everyday words are also the names of towns. These are logarithms of the population that a town needs.
_WELL_KNOWN, _KNOWN = 4.7, 3.5
_LEADS_TO_TOWN = frozenset({"in", "di", "en", "em", "stadt", "gemeinde", "gemeente", "kommune", "kommun", "kreis"})


def place_in(title: str) -> tuple[int, int] | None:
    """Where its name begins and ends. Nothing but the title is asked, so that all of a series are read alike."""
    found = list(_NAME_PART.finditer(title))
    for first, last in _runs(title, found):
        name, before = title[found[first].start() : found[last].end()], fold(found[first - 1][0]) if first else ""
        numbered = (
            last == first + 1 and found[last][0].isdecimal() and hints(found[first][0]).says("district", "region")
        )
        if numbered or (
            (name[0].isupper() or title.islower())
            and _is_place(name, _KNOWN if before in _LEADS_TO_TOWN else _WELL_KNOWN)
        ):
            return found[first].start(), found[last].end()
    return None


def _runs(title: str, found: list[re.Match[str]]) -> Iterator[tuple[int, int]]:
    """Words that end a part of the title, the last and longest first, and then those that begin it."""
    gaps = [title[each.end() : after.start()] for each, after in pairwise(found)]
    breaks = [at for at, gap in enumerate(gaps) if _BREAK.search(gap)]
    runs = [(end - more, end) for end in (len(found) - 1, *breaks[::-1]) for more in reversed(range(_LONGEST_NAME))]
    runs += [(0, more) for more in reversed(range(_LONGEST_NAME))]
    for first, last in runs:
        if 0 <= first <= last < len(found) and not any(first <= at < last for at in breaks):
            yield first, last


def _is_place(name: str, least: float) -> bool:
    key = name_key(name)
    known = any(
        kind(node) == Kind.COUNTRY or size(node) >= least + (match == Match.OTHER_NAME)
        for node, match in (matches(key) if len(key) > 3 else ())
        if match <= Match.OTHER_NAME
    )
    return known and (
        " " in name or not (is_catalogue_word(key) or hints(name).says("gender", "thing", "group", "kind"))
    )
