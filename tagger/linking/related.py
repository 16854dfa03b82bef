"""Datasets that share telling tags, topics and column names. Rare ones count for more."""

import math
from collections.abc import Mapping, Sequence

from tagger.linking.cards import Card, Finding

# What a trait of each kind is worth, before its rarity.
_WORTH = {"topic": 1.0, "tag": 0.5, "column": 0.7, "word": 0.3, "title": 0.6}
# A small catalogue says little of what is rare, so it is taken as part of one this much larger.
_UNSEEN = 30
_ENOUGH = 0.2
_HALF_SURE = 10.0


def trait_weight(trait: str, holders: float, datasets: float) -> float:
    return _WORTH[trait.partition(":")[0]] * math.log((max(datasets, holders) + _UNSEEN) / (holders + 1))


def find_related(card: Card, other: Card, weights: Mapping[str, float]) -> Finding | None:
    shared = sorted(card.traits.keys() & other.traits.keys(), key=lambda trait: (-weights[trait], trait))
    if not shared:
        return None
    evidence = sum(weights[trait] for trait in shared)
    # Two wide tables share a few columns by chance.
    likeness = len(shared) / math.sqrt(len(card.traits) * len(other.traits))
    score = 0.8 * math.sqrt(likeness) * evidence / (evidence + _HALF_SURE)
    reason = _reason(card, shared)
    return Finding("related", score, reason) if score >= _ENOUGH and reason else None


def _reason(card: Card, shared: Sequence[str]) -> str:
    def named(kind: str, most: int) -> str:
        return _listed([card.traits[trait] for trait in shared if trait.startswith(f"{kind}:")][:most])

    clauses = []
    if topics := named("topic", 1):
        clauses.append(f"are about {topics}")
    if columns := named("column", 3):
        clauses.append(f"have {columns}")
    elif tags := named("tag", 3):
        clauses.append(f"hold {tags}")
    return "Both " + " and ".join(clauses) if clauses else ""


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
