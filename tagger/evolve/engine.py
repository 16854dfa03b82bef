"""Generations of selection, crossover and mutation."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from statistics import fmean
from typing import Generic, Literal, Protocol, TypeVar

from tagger.evolve.selection import seeded_deap, select

Genome = TypeVar("Genome", bound=Hashable)
Origin = Literal["founder", "newcomer", "crossover", "mutation"]
Stop = Literal["generations", "target", "stalled", "interrupted"]

# A child that is already known is mutated again, but not for ever: a small space runs out of new ones.
_TRIES_FOR_A_NEW_CHILD = 5


class Species(Protocol[Genome]):
    """What a search evolves. Genomes are immutable, and equal ones are equally fit."""

    def random(self, rng: Random) -> Genome: ...

    def mutate(self, genome: Genome, rng: Random) -> Genome: ...

    def cross(self, mother: Genome, father: Genome, rng: Random) -> Genome: ...


@dataclass(frozen=True)
class Member(Generic[Genome]):
    id: int
    generation: int
    origin: Origin
    parents: tuple[int, ...]
    genome: Genome
    fitness: float


@dataclass(frozen=True)
class Generation:
    number: int
    best: float
    mean: float
    doomsday: bool


@dataclass(frozen=True)
class Settings:
    population: int = 100
    generations: int = 100
    selection: str = "tournament"
    # Shares of the population: kept unchanged, and drawn at random. The rest are children.
    elite: float = 0.05
    newcomers: float = 0.05
    # The chance that a child has two parents, and that such a child is also mutated.
    crossover: float = 0.5
    mutation: float = 0.5
    # After so many generations without progress, all but the elite are replaced, or the search ends.
    doomsday: int = 25
    patience: int = 60
    stop_at: float | None = None
    watch: Callable[[Generation], None] = lambda generation: None


@dataclass(frozen=True)
class Evolution(Generic[Genome]):
    # The last generation, fittest first.
    population: tuple[Member[Genome], ...]
    # Everyone who ever lived, at the place of their id.
    members: tuple[Member[Genome], ...]
    generations: tuple[Generation, ...]
    stop: Stop

    @property
    def best(self) -> Genome:
        return self.population[0].genome

    @property
    def genomes(self) -> list[Genome]:
        return [member.genome for member in self.population]

    @property
    def evaluations(self) -> int:
        return len({member.genome for member in self.members})


class _Run(Generic[Genome]):
    def __init__(
        self, species: Species[Genome], fitness: Callable[[Genome], float], settings: Settings, rng: Random
    ) -> None:
        self.species, self.fitness, self.settings, self.rng = species, fitness, settings, rng
        self.members: list[Member[Genome]] = []
        self.generations: list[Generation] = []
        self.known: dict[Genome, float] = {}

    def admit(self, genome: Genome, origin: Origin, *parents: Member[Genome]) -> Member[Genome]:
        if (fitness := self.known.get(genome)) is None:
            fitness = self.known[genome] = float(self.fitness(genome))
        lineage = tuple(parent.id for parent in parents)
        self.members.append(Member(len(self.members), len(self.generations), origin, lineage, genome, fitness))
        return self.members[-1]

    def newcomers(self, count: int) -> list[Member[Genome]]:
        return [self.admit(self.species.random(self.rng), "newcomer") for _ in range(count)]

    def children(self, population: list[Member[Genome]], count: int) -> Iterator[Member[Genome]]:
        chosen = select(self.settings.selection, [member.fitness for member in population], 2 * count)
        for first, second in zip(chosen[::2], chosen[1::2], strict=False):
            parents, genome = [population[first]], population[first].genome
            if crossed := self.rng.random() < self.settings.crossover:
                parents.append(population[second])
                genome = self.species.cross(genome, population[second].genome, self.rng)
                if self.rng.random() < self.settings.mutation:
                    genome = self.species.mutate(genome, self.rng)
            for _ in range(_TRIES_FOR_A_NEW_CHILD):
                if genome not in self.known:
                    break
                genome = self.species.mutate(genome, self.rng)
            yield self.admit(genome, "crossover" if crossed else "mutation", *parents)

    def breed(self, population: list[Member[Genome]], doomsday: bool) -> list[Member[Genome]]:
        size = self.settings.population
        elite = population[: max(round(self.settings.elite * size), 1)]
        room = size - len(elite)
        strangers = room if doomsday else min(round(self.settings.newcomers * size), room)
        return [*elite, *self.children(population, room - strangers), *self.newcomers(strangers)]


def _fittest_first(members: Sequence[Member[Genome]]) -> list[Member[Genome]]:
    return sorted(members, key=lambda member: -member.fitness)


def evolve(
    species: Species[Genome],
    fitness: Callable[[Genome], float],
    settings: Settings,
    rng: Random,
    founders: Sequence[Genome] = (),
) -> Evolution[Genome]:
    """Search for the genome of greatest fitness. Ctrl-C ends the search, and the best so far is returned."""
    run = _Run(species, fitness, settings, rng)
    population: list[Member[Genome]] = []
    stop: Stop | None = None
    record, stalled, doomsday = float("-inf"), 0, False
    try:
        with seeded_deap(rng):
            population = [run.admit(genome, "founder") for genome in founders[: settings.population]]
            population += run.newcomers(settings.population - len(population))
            while stop is None:
                population = _fittest_first(run.breed(population, doomsday) if run.generations else population)
                best, mean = population[0].fitness, fmean(member.fitness for member in population)
                record, stalled = (best, 0) if best > record + 1e-6 else (record, stalled + 1)
                run.generations.append(Generation(len(run.generations), best, mean, doomsday))
                settings.watch(run.generations[-1])
                doomsday = stalled > 0 and stalled % settings.doomsday == 0
                stop = _reason_to_stop(settings, best, stalled, len(run.generations))
    except KeyboardInterrupt:
        if not run.members:
            raise
        stop, population = "interrupted", _fittest_first(run.members)[: settings.population]
    return Evolution(tuple(population), tuple(run.members), tuple(run.generations), stop)


def evolve_then_refine(
    species: Species[Genome],
    on_part: Callable[[Genome], float],
    on_all: Callable[[Genome], float],
    settings: Settings,
    rng: Random,
    founders: Sequence[Genome] = (),
) -> list[Evolution[Genome]]:
    """Two stages, so that the first's winner can be judged on data held out, and the last has learnt from it all."""
    late = settings.generations // 3
    first = evolve(species, on_part, replace(settings, generations=settings.generations - late), rng, founders)
    if first.stop == "interrupted" or not late:
        return [first]
    return [first, evolve(species, on_all, replace(settings, generations=late), rng, first.genomes)]


def _reason_to_stop(settings: Settings, best: float, stalled: int, generations: int) -> Stop | None:
    if settings.stop_at is not None and best >= settings.stop_at:
        return "target"
    if stalled >= settings.patience:
        return "stalled"
    return "generations" if generations >= settings.generations else None


def random_search(
    species: Species[Genome], fitness: Callable[[Genome], float], evaluations: int, rng: Random
) -> Genome:
    """The baseline that evolution has to beat."""
    return max((species.random(rng) for _ in range(evaluations)), key=fitness)
