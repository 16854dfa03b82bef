"""Ways to choose parents, on DEAP's operators."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from deap import tools


class _Fitness(NamedTuple):
    values: tuple[float]


class _Entrant(NamedTuple):
    fitness: _Fitness
    place: int


def _tournament(entrants: list[_Entrant], count: int) -> list[_Entrant]:
    return tools.selTournament(entrants, count, tournsize=3)


def _truncation(entrants: list[_Entrant], count: int) -> list[_Entrant]:
    return tools.selRandom(tools.selBest(entrants, max(len(entrants) // 4, 1)), count)


SELECTIONS: dict[str, Callable[[list[_Entrant], int], list[_Entrant]]] = {
    "tournament": _tournament,
    "roulette": tools.selRoulette,
    "truncation": _truncation,
}


def select(method: str, fitness: Sequence[float], count: int) -> list[int]:
    # Measured from the least fit: a wheel cannot have negative slices, and 0.90 against 0.91 would hardly turn it.
    floor = min(fitness) - ((max(fitness) - min(fitness)) / len(fitness) or 1)
    entrants = [_Entrant(_Fitness((value - floor,)), place) for place, value in enumerate(fitness)]
    return [entrant.place for entrant in SELECTIONS[method](entrants, count)]


@contextmanager
def seeded_deap(rng: random.Random) -> Iterator[None]:
    """DEAP draws from the module `random`, so seed that, and leave it as it was found."""
    state = random.getstate()
    random.seed(rng.getrandbits(64))
    try:
        yield
    finally:
        random.setstate(state)
