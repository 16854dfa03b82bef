import random
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from tagger.evolve.engine import Settings, evolve, evolve_then_refine, random_search
from tagger.evolve.selection import SELECTIONS, seeded_deap, select

SMALL = Settings(population=30, generations=60)


class Bits:
    def random(self, rng):
        return tuple(rng.randrange(2) for _ in range(40))

    def mutate(self, genome, rng):
        place = rng.randrange(40)
        return (*genome[:place], 1 - genome[place], *genome[place + 1 :])

    def cross(self, mother, father, rng):
        cut = rng.randrange(40)
        return mother[:cut] + father[cut:]


@pytest.mark.parametrize("selection", SELECTIONS)
def test_each_selection_beats_random_search(selection):
    found = evolve(Bits(), sum, replace(SMALL, selection=selection), Random(0))
    assert sum(found.best) >= 38 > sum(random_search(Bits(), sum, found.evaluations, Random(0)))
    assert len(found.population) == 30


@pytest.mark.parametrize("selection", SELECTIONS)
def test_selection_favours_the_fit_even_when_fitness_is_negative(selection):
    with seeded_deap(Random(0)):
        chosen = Counter(select(selection, [-9.0, -8.0, -7.0, -1.0], 400))
    assert chosen.total() == 400
    assert chosen[3] > 200 > chosen[0]


def test_the_seed_alone_decides_and_the_global_generator_is_left_alone():
    first = evolve(Bits(), sum, SMALL, Random(5))
    random.random()
    state = random.getstate()
    assert evolve(Bits(), sum, SMALL, Random(5)) == first != evolve(Bits(), sum, SMALL, Random(6))
    assert random.getstate() == state


def test_no_genome_is_judged_twice():
    judged = []
    evolve(Bits(), lambda genome: judged.append(genome) or sum(genome), SMALL, Random(0))
    assert len(judged) == len(set(judged))


def test_it_stops_at_the_target():
    found = evolve(Bits(), sum, replace(SMALL, stop_at=32), Random(0))
    assert found.stop == "target"
    assert found.generations[-2].best < 32 <= found.generations[-1].best


def test_doomsday_spares_the_elite_and_then_the_search_gives_up():
    perfect = (1,) * 40
    found = evolve(Bits(), sum, replace(SMALL, doomsday=4, patience=10), Random(0), [perfect])
    assert (found.stop, found.best) == ("stalled", perfect)
    assert [each.number for each in found.generations if each.doomsday] == [5, 9]
    assert {member.origin for member in found.members if member.generation == 5} == {"newcomer"}


def test_lineage_leads_back_to_earlier_generations():
    members = evolve(Bits(), sum, SMALL, Random(0)).members
    for member in members:
        assert len(member.parents) == {"newcomer": 0, "mutation": 1, "crossover": 2}[member.origin]
        assert all(members[parent].generation < member.generation for parent in member.parents)


def test_ctrl_c_keeps_the_best_so_far_and_starts_no_further_stage():
    seen = []

    def impatient(genome):
        if len(seen) == 100:
            raise KeyboardInterrupt
        seen.append(sum(genome))
        return seen[-1]

    (found,) = evolve_then_refine(Bits(), impatient, sum, SMALL, Random(0))
    assert (found.stop, sum(found.best)) == ("interrupted", max(seen))
