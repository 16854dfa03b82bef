"""Rules that predict one column of any table from its others."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np
import pyarrow as pa

from tagger.errors import AutotagError
from tagger.evolve.engine import Evolution, Settings, evolve_then_refine
from tagger.evolve.rules.fields import Category, Field, Quantity, Rows, Terms, as_flags, as_rows
from tagger.evolve.rules.genomes import Cases, Gene, RuleSet, RuleSets
from tagger.primitives.numbers import NumberFormat, number_format
from tagger.tagging.rules import rule_words

Columns = Mapping[str, Sequence[str]]
# Makes a field of a column's cells, with the values or cuts that were chosen on the training rows.
FieldMaker = Callable[[Sequence[str]], Field]

SETTINGS = Settings(population=200, generations=750, crossover=0.3, doomsday=60, patience=130)
MAX_OUTCOMES = 100
# More rows than this are sampled: they would slow the search and not change its ten rules.
MAX_ROWS = 100_000
_HELD_OUT = 0.2
_MAX_VALUES = 60
_MAX_WORDS = 1000
_CUTS = 40


@dataclass(frozen=True)
class RuleProblem:
    target: str
    makers: Mapping[str, FieldMaker]
    cases: Cases
    # Commonest first; the first is also the answer where no rule holds.
    outcomes: Sequence[str]
    truth: Sequence[Rows]
    held_out: Rows
    species: RuleSets

    def accuracy(self, rows: Rows, rules: RuleSet) -> float:
        right = 0
        for outcome, won in self.cases.vote(rules, 0).items():
            right |= won & self.truth[outcome]
        return (right & rows).bit_count() / max(rows.bit_count(), 1)

    def fitness(self, rows: Rows) -> Callable[[RuleSet], float]:
        # Each rule and condition has to pay its way, in rows put right.
        count = max(rows.bit_count(), 1)
        cost = (0.5 + 0.01 * count**0.5) / count
        return lambda rules: self.accuracy(rows, rules) - cost * (self.cases.size(rules) + len(rules))

    def search(self, settings: Settings, rng: Random) -> list[Evolution[RuleSet]]:
        on_part, on_all = self.fitness(self.cases.everyone ^ self.held_out), self.fitness(self.cases.everyone)
        return evolve_then_refine(self.species, on_part, on_all, settings, rng)

    def columns_used(self, rules: RuleSet) -> list[str]:
        return [name for place, name in enumerate(self.makers) if any(rule.conditions[place] for rule in rules)]

    def predict(self, rules: RuleSet, columns: Columns) -> list[str]:
        count = len(next(iter(columns.values())))
        cases = Cases([make(columns.get(name, [""] * count)) for name, make in self.makers.items()], count)
        predictions = np.empty(count, object)
        for outcome, won in cases.vote(rules, 0).items():
            predictions[as_flags(won, count)] = self.outcomes[outcome]
        return predictions.tolist()

    def describe(self, rule: Gene) -> str:
        parts = [field.describe(each) for field, each in zip(self.cases.fields, rule.conditions, strict=True) if each]
        return f"{' and '.join(parts) or 'any'} -> {self.outcomes[rule.outcome]}"

    def precision(self, rule: Gene) -> tuple[float, int]:
        """And how many rows the rule covers."""
        rows = self.cases.cover(rule.conditions)[0]
        return (rows & self.truth[rule.outcome]).bit_count() / max(rows.bit_count(), 1), rows.bit_count()


def pose(columns: Columns, target: str, rng: Random) -> RuleProblem:
    """Rows with no target are left out."""
    labelled = [row for row, cell in enumerate(columns[target]) if cell]
    rows = rng.sample(labelled, min(len(labelled), MAX_ROWS))
    columns = {name: [cells[row] for row in rows] for name, cells in columns.items()}
    outcomes = [outcome for outcome, _ in Counter(columns[target]).most_common()]
    if not 2 <= len(outcomes) <= MAX_OUTCOMES:
        raise AutotagError(f"Rules choose among 2 to {MAX_OUTCOMES} values, and {target!r} has {len(outcomes)}.")
    seen = len(rows) - round(_HELD_OUT * len(rows))
    makers = {name: make for name, cells in columns.items() if name != target and (make := _maker(name, cells[:seen]))}
    if not makers:
        raise AutotagError(f"No column but {target!r} has numbers or repeated values for a rule to test.")
    cases = Cases([make(columns[name]) for name, make in makers.items()], len(rows))
    places = {outcome: place for place, outcome in enumerate(outcomes)}
    codes = np.array([places[cell] for cell in columns[target]])
    truth = [as_rows(codes == place) for place in range(len(outcomes))]
    species = RuleSets(cases.fields, codes, np.arange(seen))
    return RuleProblem(target, makers, cases, outcomes, truth, cases.everyone >> seen << seen, species)


def _maker(name: str, cells: Sequence[str]) -> FieldMaker | None:
    counts = Counter(cells)
    written = number_format(pa.array(list(counts), pa.string()))
    numbers = _numbers(written, cells)
    numbers = numbers[~np.isnan(numbers)]
    distinct = np.unique(numbers)
    # A few words among numbers stand for "unknown".
    if len(distinct) > 2 and (len(numbers) > 0.9 * (len(cells) - counts[""]) or len(distinct) > 0.8 * len(counts)):
        # By row and by value: where most rows are 0, the rest still need cutting.
        steps = np.linspace(0, 1, _CUTS + 1)
        cuts = np.unique([np.quantile(each, steps, method="nearest") for each in (numbers, distinct)])[1:].tolist()
        return lambda cells: Quantity(name, cuts, _numbers(written, cells))
    values = [value for value, count in counts.most_common(_MAX_VALUES) if count > 1]
    if sum(counts[value] for value in values if value) < (len(cells) - counts[""]) / 2:
        spread = Counter(word for cell in cells for word in sorted(rule_words([cell])))
        if words := [word for word, count in spread.most_common(_MAX_WORDS) if count > 2]:
            return lambda cells: Terms(name, words, [rule_words([cell]) for cell in cells])
    return partial(Category, name, values) if values and len(counts) > 1 else None


def _numbers(written: NumberFormat, cells: Sequence[str]) -> np.ndarray:
    encoded = pa.array(cells, pa.string()).dictionary_encode()
    # The rows to predict may come from a spreadsheet with the other decimal mark.
    readings = [each.parse(encoded.dictionary) for each in (written, NumberFormat(not written.decimal_comma))]
    return min(readings, key=lambda numbers: np.isnan(numbers).sum())[encoded.indices.to_numpy()]
