"""Datasets about the same thing: they share a subject, or else words and columns that few others have."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

from tagger.links.cards import Card, Finding
from tagger.links.layouts import same_layout
from tagger.links.words import digest
from tagger.messages import Message, Quote

# The kinds of trait that count by their rarity.
_BY_RARITY = ("title", "text", "column")
# A trait that this many datasets have is common, however large the catalogue.
COMMON = 24
# Log-odds that two datasets are about the same thing, from a logistic regression on labelled catalogues.
WEIGHTS = {
    "bias": -2.6,
    "main subject": 3.6,
    "main and other subject": 2.4,
    "other subject": 1.8,
    "other subjects only": -0.9,
    "topic": 1.2,
    "other topics only": -0.5,
    "title": 1.1,
    "text": 0.9,
    "like titles": 1.1,
    "like texts": 1.5,
    # Those catalogues have no tables, so these were set by reading links.
    "column": 2.0,
    "like columns": 2.5,
    "same layout": 1.5,
}
_LIKENESS = {"title": "like titles", "text": "like texts", "column": "like columns"}
# By how many of the two have the shared subject as their main one.
_BY_MAIN_SUBJECTS = ("other subject", "main and other subject", "main subject")
_SURE_ENOUGH = 0.7
# Place and time order links that are about equally sure.
_TIE_BREAK = 0.02


def subject_terms(card: Card) -> list[str]:
    return [trait for trait in card.traits if trait.startswith("subject:")]


def rare_terms(card: Card) -> list[str]:
    return [trait for trait in card.traits if trait.startswith(_BY_RARITY)]


def subject_place(card: Card) -> int:
    """An order that puts one place's datasets side by side, and among those like titles. A series has one place."""
    likeness = min((digest(trait, 16) for trait in card.traits if trait.startswith("title:")), default=0)
    if card.edition:
        return digest(card.edition.series, 16) << 23 | digest(card.publisher, 23)
    return digest(card.place, 16) << 47 | likeness << 31 | digest(f"{card.publisher} {card.title}", 31)


def rarity(holders: int, datasets: int) -> float:
    """From 1, for a trait of two datasets, to 0 for a common one. In a small catalogue, fewer make it common."""
    common = min(COMMON, 4 + datasets / 8)
    return max(0.0, math.log(common / max(holders, 2)) / math.log(common / 2))


def find_related(card: Card, other: Card, rarities: Mapping[str, float]) -> Finding | None:
    shared = list(filter(other.traits.__contains__, card.traits))
    probability = 1 / (1 + math.exp(-_log_odds(card, other, shared, rarities)))
    if probability < _SURE_ENOUGH:
        return None
    nearness = (bool(card.place) and card.place == other.place) + _nearness_in_time(card, other)
    score = 0.9 * probability + _TIE_BREAK * nearness
    for trait in shared:
        # A concept whose label is not known here has only its address to show.
        if trait.startswith("subject:") and "://" not in (label := card.traits[trait]):
            return Finding("related", score, _subject_reason(label), subject=trait.partition(":")[2])
    # One word in common is easily chance.
    if len({trait.partition(":")[2] for trait in shared}) < 2:
        return None
    return Finding("related", score, _reason(card, sorted(shared, key=lambda trait: -rarities.get(trait, 0))))


def _log_odds(card: Card, other: Card, shared: Sequence[str], rarities: Mapping[str, float]) -> float:
    by_kind: dict[str, list[str]] = {}
    for trait in shared:
        by_kind.setdefault(trait.partition(":")[0], []).append(trait)
    ours, theirs, total = card.trait_counts, other.trait_counts, WEIGHTS["bias"]
    for kind, traits in by_kind.items():
        if kind in _BY_RARITY:
            total += WEIGHTS[kind] * math.log1p(sum(map(rarities.__getitem__, traits)))
            total += WEIGHTS[_LIKENESS[kind]] * len(traits) / math.sqrt(ours[kind] * theirs[kind])
    if subjects := by_kind.get("subject"):
        for mains in {(trait == card.main_subject) + (trait == other.main_subject) for trait in subjects}:
            total += WEIGHTS[_BY_MAIN_SUBJECTS[mains]]
    elif "subject" in ours and "subject" in theirs:
        total += WEIGHTS["other subjects only"]
    if "topic" in by_kind:
        total += WEIGHTS["topic"]
    elif "topic" in ours and "topic" in theirs:
        total += WEIGHTS["other topics only"]
    if len(by_kind.get("column", ())) > 2 and same_layout(card, other):
        total += WEIGHTS["same layout"]
    return total


@lru_cache(maxsize=1024)
def _subject_reason(label: str) -> Message:
    return Message("Both are about: {subject}", subject=label)


def _nearness_in_time(card: Card, other: Card) -> float:
    if not (card.period and other.period):
        return 0.0
    apart = max(int(card.period[0][:4]) - int(other.period[1][:4]), int(other.period[0][:4]) - int(card.period[1][:4]))
    return 1 / (1 + max(apart, 0))


def _reason(card: Card, shared: Sequence[str]) -> Message:
    columns, words = (
        tuple(Quote(card.traits[trait]) for trait in shared if trait.startswith(kind) and card.traits[trait])[:3]
        for kind in ("column:", "text:")
    )
    if len(columns) > max(len(words), 1):
        return Message("Both have the columns {columns}", columns=columns)
    return Message("Both mention {words}", words=words or columns) if words or columns else Message("Described alike")
