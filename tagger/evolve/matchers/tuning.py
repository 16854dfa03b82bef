"""Evolving or retuning a matcher from labelled pairs, as a portal's duplicate finder is."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from tagger.errors import AutotagError
from tagger.evolve.engine import Evolution, Settings, evolve_then_refine
from tagger.evolve.matchers.genomes import Matchers, useful_comparators
from tagger.evolve.matchers.labels import PairLabels, Score, fitness, score
from tagger.links.matching.comparators import PAIRWISE
from tagger.links.matching.comparisons import Comparisons, Record
from tagger.links.matching.linkage import Candidates
from tagger.links.matching.matcher import Matcher, weights

_HELD_OUT = 0.3
# Moving one property's weights by one unit of log-odds costs as much as this many wrong answers.
# So a handful of verdicts nudges the starting settings, and thousands replace them.
_COST_OF_DRIFT = 0.15


@dataclass(frozen=True)
class Tuning:
    # The starting settings, unless the search repaired a mistake and did at least as well on the pairs held out.
    matcher: Matcher
    # On the pairs held out; `before` is None without starting settings.
    before: Score | None
    after: Score
    stages: list[Evolution[Matcher]]

    @property
    def committee(self) -> list[Matcher]:
        return self.stages[-1].genomes


def tune_matcher(
    pairs: Sequence[tuple[Record, Record]],
    same: Sequence[bool],
    rng: Random,
    start: Matcher | None = None,
    groups: Sequence[Hashable] | None = None,
    settings: Settings | None = None,
    choices: Mapping[str, Sequence[str]] | None = None,
) -> Tuning:
    """One-to-one matching is off, and comparators look only at the pair, so verdicts never depend on other records.

    Pairs of one group, such as a publisher, are held out together. `choices` says which comparators each field may
    use; otherwise it is any that suits the pairs.
    """
    comparisons = Comparisons.of(pairs)
    fields = start.fields if start else list(dict.fromkeys(field for pair in pairs for field in pair[0]))
    species = Matchers(_including(start, choices or useful_comparators(comparisons, fields, PAIRWISE)))
    if not species.choices or not pairs:
        raise AutotagError("There are no labelled pairs with anything to compare.")
    candidates = Candidates(comparisons, comparisons.left, comparisons.right, np.ones(len(pairs)))
    labels, held_out = np.array(same, bool), _held_out(range(len(pairs)) if groups is None else groups, rng)
    on_part, on_all, test = PairLabels.of(labels, ~held_out), PairLabels.of(labels), PairLabels.of(labels, held_out)

    def anchored(marks: PairLabels, matcher: Matcher) -> float:
        drift = _drift(start, matcher) if start else 0
        return fitness(candidates, marks, matcher) - _COST_OF_DRIFT * drift / (2 * labels.sum() + 2)

    settings = settings or Settings()
    founders = [start, *(species.mutate(start, rng) for _ in range(settings.population // 2))] if start else []
    stages = evolve_then_refine(
        species, lambda each: anchored(on_part, each), lambda each: anchored(on_all, each), settings, rng, founders
    )
    before = score(candidates, test, start) if start else None
    after = score(candidates, test, stages[0].best)
    best = stages[-1].best
    if start and before:
        repaired = score(candidates, on_all, start).errors - score(candidates, on_all, best).errors
        best = best if repaired > 0 and after.errors <= before.errors else start
    return Tuning(best, before, after, stages)


def _including(start: Matcher | None, allowed: Mapping[str, Sequence[str]]) -> dict[str, Sequence[str]]:
    choices = dict(allowed)
    for each in start.properties if start else ():
        choices[each.field] = list(dict.fromkeys([*choices.get(each.field, []), each.comparator]))
    return choices


def _held_out(groups: Sequence[Hashable], rng: Random) -> np.ndarray:
    names = list(dict.fromkeys(groups))
    chosen = set(rng.sample(names, round(_HELD_OUT * len(names))))
    return np.array([group in chosen for group in groups], bool)


def _drift(start: Matcher, matcher: Matcher) -> float:
    change: dict[tuple[str, str], np.ndarray] = {}
    for sign, settings in ((1, start), (-1, matcher)):
        for each in settings.properties:
            key = each.field, each.comparator
            change[key] = change.get(key, 0) + sign * weights(each.low, each.high, each.cutoff)
    return abs(start.bar - matcher.bar) + sum(float(np.abs(moved).max()) for moved in change.values())
