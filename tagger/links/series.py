"""Datasets with the same layout for another period, place or publisher."""

import calendar
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from rapidfuzz import fuzz

from tagger.links.cards import Card, Finding
from tagger.links.words import dice, digest

_SAME_LAYOUT = 0.75
# "Year, Value" heads tables of anything, so a short layout needs a like title too. Subjects count twice.
_TELLING_COLUMNS = 6
_LIKE_TITLE = 0.5
_RESPELT = 80
_BANDS = 5


def series_terms(card: Card) -> Iterator[str]:
    """Terms of which two layouts with most columns in common are all but sure to share one (MinHash bands)."""
    for layout in card.layouts:
        yield "layout " + " ".join(sorted(layout))
        smallest = [min(hashes) for hashes in zip(*map(_hashes, layout), strict=True)]
        yield from (f"band {band} {smallest[band]} {smallest[_BANDS + band]}" for band in range(_BANDS))
    if card.layouts:
        yield f"titled {card.publisher} {' '.join(sorted(card.title_words))}"


def sibling_terms(card: Card) -> list[str]:
    """Terms that only datasets of its own series have."""
    fewest = _TELLING_COLUMNS - _shared_subjects(card, card)
    telling = (layout for layout in card.layouts if len(layout) >= fewest)
    return ["sibling " + " ".join(sorted(layout)) for layout in telling]


@lru_cache(maxsize=20_000)
def _hashes(name: str) -> tuple[int, ...]:
    return tuple(digest(f"{seed} {name}") for seed in range(2 * _BANDS))


def series_place(card: Card, dataset_id: str) -> int:
    """An order that puts a publisher's editions of one title side by side, by date."""
    when = _month(card) % 2**13
    title = digest(" ".join(sorted(card.title_words)), 10)
    return digest(card.publisher, 16) << 47 | title << 37 | when << 24 | digest(dataset_id, 24)


def _month(card: Card) -> int:
    year, _, rest = card.period[0].partition("-") if card.period else ("0", "", "")
    return int(year) * 12 + int(rest[:2] or 0)


def find_series(card: Card, other: Card) -> Finding | None:
    if (card.content, card.period) == (other.content, other.period):
        return None
    alike = [pair for pair in product(card.layouts, other.layouts) if _overlap(*pair) >= _SAME_LAYOUT]
    if not alike:
        return None
    titles = dice(card.title_words, other.title_words)
    one_publisher = card.publisher == other.publisher
    subjects = _shared_subjects(card, other)
    if titles < _LIKE_TITLE and not one_publisher and subjects < 2:
        return None
    fewest = 0 if titles >= _LIKE_TITLE else _TELLING_COLUMNS - subjects
    overlap = max((_overlap(*pair) for pair in alike if min(map(len, pair)) >= fewest), default=0.0)
    if not overlap:
        return None
    reason = "Same columns" if overlap == 1 else "Nearly the same columns"
    if other.period and other.period != card.period:
        reason += f", {_period_text(other.period, card.period)}"
    if not one_publisher and other.publisher_title:
        reason += f", from {other.publisher_title}"
    nearness = 24 / (24 + abs(_month(card) - _month(other)))
    return Finding("series", 0.5 + 0.2 * overlap + 0.1 * (titles + one_publisher + nearness), reason)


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


def _period_text(period: tuple[str, str], ours: tuple[str, str] | None) -> str:
    """In years, unless it takes months or days to tell it from our own."""
    length = next((n for n in (4, 7) if not ours or [day[:n] for day in period] != [day[:n] for day in ours]), 10)
    return " to ".join(dict.fromkeys(_spelt(day[:length]) for day in period))


def _spelt(day: str) -> str:
    year, *rest = day.split("-")
    return f"{calendar.month_name[int(rest[0])]} {year}" if len(rest) == 1 else day
