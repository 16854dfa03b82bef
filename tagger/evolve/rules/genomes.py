"""Sets of rules as genomes, and how their rules vote."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from tagger.evolve.rules.fields import ANY, Condition, Field, Rows

MAX_RULES = 10


class Gene(NamedTuple):
    """One rule: a condition for each field, and the outcome that it votes for."""

    conditions: tuple[Condition, ...]
    outcome: int


RuleSet = tuple[Gene, ...]


class Cases:
    """Rows for rules to be tested on."""

    def __init__(self, fields: Sequence[Field], count: int) -> None:
        self.fields, self.count, self.everyone = fields, count, (1 << count) - 1
        # A child shares most of its rules with its parents.
        self.cover = lru_cache(maxsize=min(20_000, 2**29 // (count + 1)))(self._cover)

    def _cover(self, conditions: tuple[Condition, ...]) -> tuple[Rows, int]:
        """The rows that meet the conditions, and how specific those are."""
        rows, size = self.everyone, 0
        for field, condition in zip(self.fields, conditions, strict=True):
            if condition:
                rows &= field.rows(condition)
                size += field.size(condition)
        return rows, size

    def size(self, rules: RuleSet) -> int:
        return sum(self.cover(rule.conditions)[1] for rule in rules)

    def vote(self, rules: RuleSet, otherwise: int) -> dict[int, Rows]:
        """The rows that each outcome wins. The most votes win, and of tied outcomes the most specific rule's."""
        ballots = sorted(((*self.cover(rule.conditions), rule.outcome) for rule in rules), key=lambda each: -each[1])
        leading = _leading(ballots) if len({rule.outcome for rule in rules}) > 1 else None
        won, undecided = {otherwise: 0}, self.everyone
        for rows, _, outcome in ballots:
            taken = rows & undecided & leading[outcome] if leading else rows & undecided
            won[outcome] = won.get(outcome, 0) | taken
            undecided ^= taken
        won[otherwise] |= undecided
        return won


def _leading(ballots: list[tuple[Rows, int, int]]) -> dict[int, Rows]:
    """For each outcome, the rows where it has a vote and no other has more."""
    # Place k holds the rows with more than k votes.
    tallies: dict[int, list[Rows]] = {}
    for rows, _, outcome in ballots:
        tally = tallies.setdefault(outcome, [])
        for place, counted in enumerate(tally):
            tally[place], rows = counted | rows, counted & rows
        if rows or not tally:
            tally.append(rows)
    top = [0] * max(map(len, tallies.values()))
    for tally in tallies.values():
        for place, counted in enumerate(tally):
            top[place] |= counted
    leading = {}
    for outcome, tally in tallies.items():
        behind = top[len(tally)] if len(tally) < len(top) else 0
        for counted, most in zip(tally[1:], top[1:], strict=False):
            behind |= most ^ counted
        leading[outcome] = (tally[0] | behind) ^ behind
    return leading


class RuleSets:
    """New rules are drawn around the `seeds` rows, so that even a random rule covers something."""

    def __init__(self, fields: Sequence[Field], outcomes: np.ndarray, seeds: np.ndarray) -> None:
        self.fields = fields
        self._seeds = {int(each): seeds[outcomes[seeds] == each].tolist() for each in np.unique(outcomes[seeds])}
        self._outcomes = list(self._seeds)

    def random(self, rng: Random) -> RuleSet:
        return _without_repeats(self._rule(rng) for _ in range(rng.randint(1, MAX_RULES // 2)))

    def mutate(self, genome: RuleSet, rng: Random) -> RuleSet:
        rules, place, chance = list(genome), rng.randrange(len(genome)), rng.random()
        if chance < 0.25:
            # Into a free place if there is one: a new rule, or a copy that can then go its own way.
            new = self._rule(rng) if chance < 0.18 else self._varied(rng.choice(genome), rng)
            rules[place : place + (len(rules) == MAX_RULES)] = [new]
        elif chance < 0.32 and len(rules) > 1:
            del rules[place]
        elif chance < 0.34:
            rules[place] = rules[place]._replace(outcome=rng.choice(self._outcomes))
        else:
            rules[place] = self._varied(rules[place], rng)
        return _without_repeats(rules)

    def cross(self, mother: RuleSet, father: RuleSet, rng: Random) -> RuleSet:
        """Each parent is cut in any one of its rules, but at the same field, so the child's rules are whole."""
        ours, field = rng.randrange(len(mother)), rng.randrange(len(self.fields)) * (rng.random() < 0.5)
        theirs = rng.randrange(max(ours + len(father) - MAX_RULES, 0), len(father))
        conditions = mother[ours].conditions[:field] + father[theirs].conditions[field:]
        return _without_repeats([*mother[:ours], Gene(conditions, father[theirs].outcome), *father[theirs + 1 :]])

    def _rule(self, rng: Random) -> Gene:
        outcome = rng.choice(self._outcomes)
        row = rng.choice(self._seeds[outcome])
        conditions = [ANY] * len(self.fields)
        for place in rng.sample(range(len(self.fields)), rng.randint(1, min(3, len(self.fields)))):
            conditions[place] = self.fields[place].around(row, rng)
        return Gene(tuple(conditions), outcome)

    def _varied(self, rule: Gene, rng: Random) -> Gene:
        used = [place for place, condition in enumerate(rule.conditions) if condition]
        place = rng.choice(used) if used and rng.random() < 0.5 else rng.randrange(len(self.fields))
        field, condition, row = self.fields[place], rule.conditions[place], rng.choice(self._seeds[rule.outcome])
        if not condition:
            condition = field.around(row, rng)
        else:
            condition = ANY if rng.random() < 0.2 else field.vary(condition, row, rng)
        return Gene((*rule.conditions[:place], condition, *rule.conditions[place + 1 :]), rule.outcome)


def _without_repeats(rules: Iterable[Gene]) -> RuleSet:
    """Two rules with the same conditions repeat or contradict each other."""
    return tuple({rule.conditions: rule for rule in rules}.values())
