"""Matchers as genomes."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from deap import tools
from msgspec.structs import replace

from tagger.links.matching.comparisons import MISSING, Comparisons
from tagger.links.matching.matcher import Matcher, Property, log_odds

# Two, so that a title can be both spelt alike and of the same year.
_COMPARATORS_A_FIELD = 2
_FIELDS_AT_FIRST = 8
_SURVEYED_PAIRS = 500
_FOR_NUMBERS = ("exact", "numeric", "levenshtein")
_CUTOFFS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


@dataclass(frozen=True)
class Matchers:
    # For each field, the comparators that it may use.
    choices: Mapping[str, Sequence[str]]
    may_be_one_to_one: bool = False

    def random(self, rng: Random) -> Matcher:
        chosen = rng.sample(list(self.choices), min(len(self.choices), _FIELDS_AT_FIRST))
        properties = tuple(self._property(field, rng) for field in self.choices if field in chosen)
        threshold = _probability(rng.uniform(0, 0.5) * sum(log_odds(each.high) for each in properties))
        return Matcher(threshold, properties, self.may_be_one_to_one and rng.random() < 0.5)

    def mutate(self, genome: Matcher, rng: Random) -> Matcher:
        for _ in range(rng.randint(1, 3)):
            chance = rng.random()
            if chance < 0.2:
                # Under even odds, two records with nothing to compare would match.
                genome = replace(genome, threshold=max(_nudged(genome.threshold, rng), 0.5))
            elif chance < 0.23 and self.may_be_one_to_one:
                genome = replace(genome, one_to_one=not genome.one_to_one)
            else:
                genes = self._genes(genome)
                place = rng.randrange(len(genes))
                genes[place] = self._mutate_field(list(self.choices)[place], list(genes[place]), rng)
                genome = _with_genes(genome, genes)
        return genome

    def cross(self, mother: Matcher, father: Matcher, rng: Random) -> Matcher:
        genes, _ = tools.cxUniform(self._genes(mother), self._genes(father), 0.5)
        return _with_genes(rng.choice((mother, father)), genes)

    def _genes(self, genome: Matcher) -> list[list[Property]]:
        return [[each for each in genome.properties if each.field == field] for field in self.choices]

    def _property(self, field: str, rng: Random, strength: float = 4) -> Property:
        low, high = _probability(-rng.uniform(0, strength)), _probability(rng.uniform(0, strength))
        return Property(field, rng.choice(self.choices[field]), low, high, rng.choice(_CUTOFFS[:-1]))

    def _mutate_field(self, field: str, gene: list[Property], rng: Random) -> list[Property]:
        change = rng.choices(("low", "high", "cutoff", "comparator", "add", "drop"), (3, 3, 2, 2, 1, 0.7))[0]
        if not gene or (change == "add" and len(gene) < _COMPARATORS_A_FIELD):
            gene.append(self._property(field, rng, strength=2))
        else:
            old = gene.pop(rng.randrange(len(gene)))
            if change == "low":
                gene.append(replace(old, low=min(_nudged(old.low, rng), 0.5, old.high)))
            elif change == "high":
                gene.append(replace(old, high=max(_nudged(old.high, rng), 0.5, old.low)))
            elif change == "cutoff":
                gene.append(replace(old, cutoff=rng.choice(_CUTOFFS)))
            elif change != "drop":
                gene.append(replace(old, comparator=rng.choice(self.choices[field])))
        return sorted({each.comparator: each for each in gene}.values(), key=lambda each: each.comparator)


def useful_comparators(pairs: Comparisons, fields: Sequence[str], comparators: Iterable[str]) -> dict[str, list[str]]:
    """Leave out those with no opinion or nothing new to say, such as `numeric` on names, and fields left with none."""
    sample = pairs.take(np.arange(0, len(pairs), len(pairs) // _SURVEYED_PAIRS + 1))
    choices = {}
    for field in fields:
        by_verdicts: dict[bytes, str] = {}
        for comparator in _fitting(sample, field, list(comparators)):
            by_verdicts.setdefault(sample.similarity(field, comparator).tobytes(), comparator)
        if by_verdicts:
            choices[field] = list(by_verdicts.values())
    return choices


def _fitting(sample: Comparisons, field: str, comparators: list[str]) -> list[str]:
    opinions = {name: np.count_nonzero(sample.similarity(field, name) != MISSING) for name in comparators}
    most = max(opinions.values())
    if opinions.get("numeric", 0) > 0.9 * most:
        comparators = [name for name in comparators if name in _FOR_NUMBERS]
    return [name for name in comparators if opinions[name] > 0.05 * most]


def _with_genes(genome: Matcher, genes: list[list[Property]]) -> Matcher:
    return replace(genome, properties=tuple(each for gene in genes for each in gene) or genome.properties)


def _nudged(probability: float, rng: Random) -> float:
    return _probability(log_odds(probability) + rng.gauss(0, rng.choice((0.25, 1))))


def _probability(odds: float) -> float:
    """With no more digits than a reader needs."""
    odds = min(max(odds, -6.9), 6.9)
    return round(1 / (1 + math.exp(-odds)), 2 if abs(odds) < 2.5 else 3)
