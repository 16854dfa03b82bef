"""Whether two datasets have the same columns, as the returns of two bodies that follow one template do."""

from functools import lru_cache
from itertools import product

from rapidfuzz import fuzz

from tagger.links.cards import Card

_SAME_LAYOUT = 0.75
# "Year, Value" heads tables of anything. Columns that say what a table is about count twice.
_TELLING_COLUMNS = 6
_RESPELT = 80


def layout_terms(card: Card) -> list[str]:
    """Terms that only datasets with the very same telling columns have."""
    fewest = _TELLING_COLUMNS - _shared_subjects(card, card)
    return ["sibling " + " ".join(sorted(layout)) for layout in card.layouts if len(layout) >= fewest]


def same_layout(card: Card, other: Card) -> bool:
    """Whether three quarters of the headers agree, in tables with enough columns for that to tell."""
    alike = [min(map(len, pair)) for pair in product(card.layouts, other.layouts) if _overlap(*pair) >= _SAME_LAYOUT]
    return bool(alike) and max(alike) >= _TELLING_COLUMNS - _shared_subjects(card, other)


def _shared_subjects(card: Card, other: Card) -> int:
    """How many columns both have besides names, addresses and dates, which lists of anything may share."""
    return sum(trait.startswith("column:") for trait in card.traits.keys() & other.traits.keys())


@lru_cache(maxsize=4096)
def _overlap(left: frozenset[str], right: frozenset[str]) -> float:
    shared, size = len(left & right), (len(left) + len(right)) / 2
    if shared < size / 3:
        return 0.0
    respelt = [(ours, theirs) for ours, theirs in product(left - right, right - left) if _respelt(ours, theirs)]
    return (shared + 0.9 * min(len({ours for ours, _ in respelt}), len({theirs for _, theirs in respelt}))) / size


def _respelt(ours: str, theirs: str) -> bool:
    if ours[:4] == theirs[:4] and (ours.startswith(theirs) or theirs.startswith(ours)):
        return True
    return fuzz.ratio(ours, theirs) >= _RESPELT
