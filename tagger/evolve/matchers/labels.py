"""What is known of some pairs, and how fit that makes a matcher."""

import math
from dataclasses import dataclass

import numpy as np

from tagger.links.matching.linkage import Candidates
from tagger.links.matching.matcher import Matcher, log_odds

# A pair within this share of a matcher's range of the threshold gets part marks, so wide margins are fitter.
# Without it, matchers that tie on the known pairs differ widely on new ones.
_MARGIN = 0.3
_PART_MARKS = 0.7
_COST_OF_A_PROPERTY = 3e-4
# Comparing towns as people's names often works, but puzzles the reader, so it has to work better.
_COSTLIER = {"person-name": 1.5e-3}


@dataclass(frozen=True)
class PairLabels:
    """For each pair, how much it counts as a match and as a non-match. An unknown pair has 0 for both."""

    same: np.ndarray
    different: np.ndarray
    # True matches that are not among the pairs.
    missed: float = 0

    @classmethod
    def of(cls, same: np.ndarray, known: np.ndarray | bool = True, missed: float = 0) -> "PairLabels":
        return cls((same & known).astype(np.float32), (~same & known).astype(np.float32), missed)

    def f1(self, believed: np.ndarray, belief: np.ndarray | float = 1, benefit: float = 1e-9) -> float:
        """`benefit` is that of the doubt: with some, fewer false matches score better even if no match is known."""
        right, wrong = (self.same[believed] * belief).sum(), (self.different[believed] * belief).sum()
        return float((2 * right + benefit) / (right + wrong + self.same.sum() + self.missed + benefit))


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    f1: float
    matches: int
    errors: int


def score(candidates: Candidates, marks: PairLabels, matcher: Matcher) -> Score:
    believed = candidates.believed(matcher)
    right, wrong = float(marks.same[believed].sum()), float(marks.different[believed].sum())
    matches = float(marks.same.sum() + marks.missed)
    precision = right / (right + wrong) if right + wrong else 1.0
    return Score(
        precision,
        right / matches if matches else 1.0,
        marks.f1(believed),
        round(matches),
        round(wrong + matches - right),
    )


def fitness(candidates: Candidates, marks: PairLabels, matcher: Matcher) -> float:
    margins = matcher.margins(candidates.comparisons)
    width = 0.05 + _MARGIN * math.hypot(*(log_odds(each.high) - log_odds(each.low) for each in matcher.properties))
    near = candidates.believed(matcher, margins + width)
    firm = marks.f1(near[margins[near] > 0], benefit=1)
    partial = marks.f1(near, np.minimum(0.5 + margins[near] / (2 * width), 1), benefit=1)
    cost = sum(_COSTLIER.get(each.comparator, _COST_OF_A_PROPERTY) for each in matcher.properties)
    return (1 - _PART_MARKS) * firm + _PART_MARKS * partial - cost
