"""Evolving a matcher for files of records."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np

from tagger.errors import AutotagError
from tagger.evolve.engine import Evolution, Settings, evolve_then_refine
from tagger.evolve.matchers.asking import Interview, evolve_by_asking
from tagger.evolve.matchers.genomes import Matchers, useful_comparators
from tagger.evolve.matchers.labels import PairLabels, Score, fitness, score
from tagger.links.matching.comparators import COMPARATORS
from tagger.links.matching.linkage import Candidates, RecordFile, find_candidates, shared_fields
from tagger.links.matching.matcher import Matcher
from tagger.review.equivalence import Answer, Equivalence

# Of larger files, the search sees a sample of the records with all their candidates.
MAX_PAIRS = 40_000
_HELD_OUT = 0.25


@dataclass(frozen=True)
class Truth:
    """For each candidate pair, whether it matches."""

    same: np.ndarray
    # The left record of each match that is not among the candidates.
    missed: np.ndarray

    def marks(self, candidates: Candidates, records: np.ndarray) -> PairLabels:
        """Of the pairs whose left record is one of these."""
        return PairLabels.of(self.same, records[candidates.left], records[self.missed].sum())


@dataclass(frozen=True)
class Problem:
    candidates: Candidates
    species: Matchers
    # For each record, whether it is in the sample.
    sampled: np.ndarray

    def truth(self, matches: Collection[tuple[int, int]]) -> Truth:
        """In one file, A = B and B = C make A = C a match too, listed or not."""
        pairs = list(zip(self.candidates.left.tolist(), self.candidates.right.tolist(), strict=True))
        if self.candidates.two_files:
            same = [pair in matches for pair in pairs]
        else:
            clusters = Equivalence(Answer(left, right, True) for left, right in matches)
            same = [bool(clusters.infer(*pair)) for pair in pairs]
        missed = np.array([left for left, _ in set(matches).difference(pairs)], int)
        return Truth(np.array(same, bool), missed)


@dataclass(frozen=True)
class Found:
    stages: list[Evolution[Matcher]]
    # On pairs that the search had not seen, where their truth is known.
    held_out: Score | None

    @property
    def matcher(self) -> Matcher:
        return self.stages[-1].best


def pose(left: RecordFile, right: RecordFile | None, rng: Random) -> Problem:
    candidates = find_candidates(left, right)
    if not len(candidates):
        raise AutotagError("No two records have a word in common, so there is nothing to learn from.")
    sampled = np.array([rng.random() for _ in candidates.ids]) < MAX_PAIRS / len(candidates)
    candidates = candidates.take(np.flatnonzero(sampled[candidates.left]))
    choices = useful_comparators(candidates.comparisons, shared_fields(left, right), COMPARATORS)
    return Problem(candidates, Matchers(choices, may_be_one_to_one=candidates.two_files), sampled)


def learn_from_truth(problem: Problem, truth: Truth, settings: Settings, rng: Random) -> Found:
    candidates = problem.candidates
    held_out = problem.sampled & (np.array([rng.random() for _ in candidates.ids]) < _HELD_OUT)
    on_part = partial(fitness, candidates, truth.marks(candidates, problem.sampled & ~held_out))
    on_all = partial(fitness, candidates, truth.marks(candidates, problem.sampled))
    stages = evolve_then_refine(problem.species, on_part, on_all, settings, rng)
    return Found(stages, score(candidates, truth.marks(candidates, held_out), stages[0].best))


def learn_from_answers(
    problem: Problem, interview: Interview, questions: int, truth: Truth | None, settings: Settings, rng: Random
) -> Found:
    """`truth` only scores the result, on the pairs that no answer settled."""
    stages = list(evolve_by_asking(problem.species, interview, questions, settings, rng))
    if truth is None:
        return Found(stages, None)
    unsettled = PairLabels.of(truth.same, ~interview.known, problem.sampled[truth.missed].sum())
    return Found(stages, score(problem.candidates, unsettled, stages[-1].best))
