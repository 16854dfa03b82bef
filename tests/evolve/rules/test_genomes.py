from collections import Counter
from random import Random

import numpy as np
import pytest

from tagger.evolve.rules.fields import Category, Quantity, Terms, as_flags
from tagger.evolve.rules.genomes import MAX_RULES, Cases, RuleSets

ROWS = 60


@pytest.fixture(scope="module")
def cases():
    rng = Random(0)
    colour = Category("colour", "rgb", [rng.choice("rgb?") for _ in range(ROWS)])
    size = Quantity("size", [2, 4, 6], np.array([rng.choice([1, 3, 4, 5, 9, np.nan]) for _ in range(ROWS)]))
    notes = Terms("notes", "xyz", [set(rng.sample("wxyz", 2)) for _ in range(ROWS)])
    return Cases([colour, size, notes], ROWS)


@pytest.fixture(scope="module")
def genomes(cases):
    rng, species = Random(0), RuleSets(cases.fields, np.arange(ROWS) % 3, np.arange(ROWS))
    bred = [species.random(rng) for _ in range(5)]
    for _ in range(400):
        mother = max(rng.sample(bred, 3), key=len)
        bred.append(species.mutate(species.cross(mother, rng.choice(bred[-20:]), rng), rng))
    return bred


def test_breeding_varies_the_length_and_never_repeats_a_rule(genomes):
    assert {len(genome) for genome in genomes} == set(range(1, MAX_RULES + 1))
    assert all(len({rule.conditions for rule in genome}) == len(genome) for genome in genomes)


def test_the_most_votes_win_and_a_tie_goes_to_the_most_specific_rule(cases, genomes):
    for genome in genomes[::4]:
        won = cases.vote(genome, otherwise=0)
        for row in range(ROWS):
            holding = [rule for rule in genome if cases.cover(rule.conditions)[0] >> row & 1]
            votes = Counter(rule.outcome for rule in holding)
            best = max(holding, key=lambda rule: (votes[rule.outcome], cases.cover(rule.conditions)[1]), default=None)
            assert [outcome for outcome, rows in won.items() if rows >> row & 1] == [best.outcome if best else 0]


def test_a_range_holds_what_it_says_and_no_missing_number():
    size = Quantity("size", [2, 4], np.array([1, 2, 4, np.nan]))
    assert {size.describe(each): as_flags(size.rows(each), 4).tolist() for each in [(0, 1), (1, 2), (2, 3)]} == {
        "size < 2": [True, False, False, False],
        "2 <= size < 4": [False, True, False, False],
        "size >= 4": [False, False, True, False],
    }
