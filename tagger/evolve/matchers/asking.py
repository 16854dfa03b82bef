"""Evolving a matcher from a few answers, by asking what the population disagrees about."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from random import Random

import numpy as np

from tagger.evolve.engine import Evolution, Settings, evolve
from tagger.evolve.matchers.genomes import Matchers
from tagger.evolve.matchers.labels import PairLabels, fitness
from tagger.links.matching.linkage import Candidates
from tagger.links.matching.matcher import Matcher
from tagger.review.committee import disagreement, next_question
from tagger.review.equivalence import Answer, Equivalence

QUESTIONS_A_ROUND = 5
_GENERATIONS_A_ROUND = 6
_GENERATIONS_AT_THE_END = 25
# At first, all the presumed matches together count as this many answers.
_WORTH_OF_PRESUMPTION = 30
_ANSWERS_TO_HALVE_IT = 8

# Given the place of a pair: whether it is a match, or None to pass. Raising `Enough` ends the questions.
Curator = Callable[[int], bool | None]


class Enough(Exception):
    """The curator has no more time."""


@dataclass(frozen=True)
class Strategy:
    disagreement: bool = True
    equivalence: bool = True
    believer_sets: bool = True
    presumption: bool = True


class Interview:
    """The questions so far, and what follows from their answers."""

    def __init__(self, candidates: Candidates, curator: Curator, strategy: Strategy | None = None) -> None:
        self.candidates, self.curator, self.strategy = candidates, curator, strategy or Strategy()
        self.asked: list[int] = []
        self.answers: Equivalence[int] = Equivalence()
        self.known = np.zeros(len(candidates), bool)
        self.same = np.zeros(len(candidates), bool)

    def marks(self) -> PairLabels:
        answered = PairLabels.of(self.same, self.known)
        if not self.strategy.presumption:
            return answered
        presumed = presume(self.candidates, answered)
        worth = _WORTH_OF_PRESUMPTION / (1 + len(self.asked) / _ANSWERS_TO_HALVE_IT)
        weight = np.float32(min(worth / max(presumed.same.sum(), 1), 0.25)) * ~self.known
        return PairLabels(answered.same + weight * presumed.same, answered.different + weight * presumed.different)

    def ask(self, committee: list[Matcher], count: int, rng: Random) -> None:
        believers = np.zeros((len(self.candidates), len(committee)), bool)
        for place, member in enumerate(committee):
            believers[self.candidates.believed(member), place] = True
        worth = disagreement(believers) if self.strategy.disagreement else np.array([rng.random() for _ in believers])
        for _ in range(count):
            unasked = ~self.known
            unasked[self.asked] = False
            if not len(places := np.flatnonzero(unasked)):
                raise Enough
            earlier = believers[self.asked if self.strategy.believer_sets else []]
            pair = int(places[next_question(believers[places], earlier, QUESTIONS_A_ROUND, worth[places])])
            answer = self.curator(pair)
            self.asked.append(pair)
            if answer is not None:
                self._learn(pair, answer)

    def _learn(self, pair: int, same: bool) -> None:
        self.known[pair], self.same[pair] = True, same
        if not self.strategy.equivalence:
            return
        left, right = self.candidates.left, self.candidates.right
        self.answers.add(Answer(int(left[pair]), int(right[pair]), same))
        touched = [*self.answers.group(int(left[pair])), *self.answers.group(int(right[pair]))]
        for other in np.flatnonzero(np.isin(left, touched) | np.isin(right, touched)):
            if (inferred := self.answers.infer(int(left[other]), int(right[other]))) is not None:
                self.known[other], self.same[other] = True, inferred


def presume(candidates: Candidates, answered: PairLabels) -> PairLabels:
    """Records that are each other's closest, and as close as the known matches, match. Far more distant ones do not.

    A few answers leave most of a matcher undecided, and this keeps that part sensible.
    """
    closeness, closest = candidates.closeness, np.zeros(len(candidates.ids))
    for side in (candidates.left, candidates.right):
        np.maximum.at(closest, side, closeness)
    share = closeness / np.maximum(closest[candidates.left], closest[candidates.right])
    matches = closeness[answered.same > 0]
    near = np.median(matches) if len(matches) else np.quantile(closeness[share >= 1], 0.9)
    same = (share >= 1) & (closeness >= near)
    far = 0.5 * np.quantile(matches, 0.2) if len(matches) else np.quantile(closeness, 0.1)
    return PairLabels.of(same, same | (closeness < far))


def generations_needed(questions: int) -> int:
    return math.ceil(questions / QUESTIONS_A_ROUND) * _GENERATIONS_A_ROUND + _GENERATIONS_AT_THE_END


def evolve_by_asking(
    species: Matchers, interview: Interview, questions: int, settings: Settings, rng: Random
) -> Iterator[Evolution[Matcher]]:
    """The population before each round of questions, and last of all after the final answer."""
    population: list[Matcher] = []
    asking = questions > 0
    while True:
        generations = min(_GENERATIONS_A_ROUND if asking else _GENERATIONS_AT_THE_END, settings.generations)
        goal = partial(fitness, interview.candidates, interview.marks())
        stage = evolve(species, goal, replace(settings, generations=generations), rng, population)
        yield stage
        if not asking or stage.stop == "interrupted":
            return
        population = stage.genomes
        try:
            interview.ask(population, min(QUESTIONS_A_ROUND, questions - len(interview.asked)), rng)
            asking = len(interview.asked) < questions
        except (Enough, KeyboardInterrupt):
            asking = False
