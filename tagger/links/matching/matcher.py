"""Bayes' rule over the properties of two records, and the file that holds its settings."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import msgspec
import numpy as np

from tagger.formats import parse_settings, settings_text
from tagger.links.matching.comparators import COMPARATORS
from tagger.links.matching.comparisons import MISSING, Comparisons

VERSION = 1
Probability = Annotated[float, msgspec.Meta(ge=0, le=1)]

# Certainty for and certainty against cannot be combined, so no property is quite certain.
_DOUBT = 1e-4
_HEADING = """\
# Two records match when their properties, combined by Bayes' rule from even odds, reach the threshold.
# A property says `low` when its similarity is under `cutoff`, and up to `high` as it nears 1.
"""


class Property(msgspec.Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True):
    field: str
    comparator: str
    low: Probability
    high: Probability
    cutoff: Probability = 0.5

    def __post_init__(self) -> None:
        if self.comparator not in COMPARATORS:
            raise ValueError(f"No comparator is called {self.comparator!r}; choose from {', '.join(COMPARATORS)}")
        if self.low > self.high:
            raise ValueError("`low` is above `high`")

    def evidence(self, pairs: Comparisons) -> np.ndarray:
        """What this property adds to the log-odds of each pair."""
        return weights(self.low, self.high, self.cutoff).take(pairs.similarity(self.field, self.comparator))


class Matcher(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    threshold: Probability
    properties: Annotated[tuple[Property, ...], msgspec.Meta(min_length=1)]
    # Each record matches at most one other.
    one_to_one: bool = False

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys(each.field for each in self.properties))

    @property
    def bar(self) -> float:
        return log_odds(self.threshold)

    def margins(self, pairs: Comparisons) -> np.ndarray:
        """How far each pair's log-odds are above the threshold's."""
        margins = np.full(len(pairs), -self.bar, np.float32)
        for each in self.properties:
            margins += each.evidence(pairs)
        return margins

    def judge(self, pairs: Comparisons) -> list["Judgement"]:
        """Each pair on its own merits, whatever `one_to_one` says."""
        evidence = np.array([each.evidence(pairs) for each in self.properties])
        probabilities = (1 + np.tanh(evidence.sum(axis=0, dtype=float) / 2)) / 2
        return list(map(Judgement, probabilities.tolist(), self.margins(pairs).tolist()))


@dataclass(frozen=True)
class Judgement:
    probability: float
    margin: float

    @property
    def same(self) -> bool:
        return self.margin > 0


def log_odds(probability: float) -> float:
    probability = min(max(probability, _DOUBT), 1 - _DOUBT)
    return math.log(probability / (1 - probability))


@lru_cache(maxsize=4096)
def weights(low: float, high: float, cutoff: float) -> np.ndarray:
    """Log-odds by percentage of similarity. A missing value says nothing."""
    similarity = np.arange(MISSING + 1) / 100
    probability = np.where(similarity >= cutoff, 0.5 + (high - 0.5) * similarity**2, low).clip(_DOUBT, 1 - _DOUBT)
    probability[MISSING] = 0.5
    return np.log(probability / (1 - probability)).astype(np.float32)


def parse_matcher(text: str, source: str) -> Matcher:
    return parse_settings(text, source, Matcher, VERSION)


def matcher_text(matcher: Matcher) -> str:
    return _HEADING + settings_text(matcher, VERSION)
