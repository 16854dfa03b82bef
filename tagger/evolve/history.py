"""What a search leaves behind: everyone's lineage, and a plot of fitness."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from tagger.evolve.engine import Evolution, Generation, Member
from tagger.formats import replacing


def write_history(stages: Sequence[Evolution], folder: Path, describe: Callable[[Any], object]) -> None:
    """Write `history.jsonl` and `fitness.svg`. Each stage goes on from the population of the one before."""
    with replacing(folder / "history.jsonl") as file:
        for member in _one_family(stages):
            file.write(msgspec.json.encode(replace(member, genome=describe(member.genome))).decode() + "\n")
    _plot([generation for stage in stages for generation in stage.generations], folder / "fitness.svg")


def _one_family(stages: Sequence[Evolution]) -> Iterator[Member]:
    born, generations = 0, 0
    survivors: dict[object, tuple[int, ...]] = {}
    for stage in stages:
        for member in stage.members:
            parents = tuple(born + parent for parent in member.parents)
            parents = survivors.get(member.genome, ()) if member.origin == "founder" else parents
            yield replace(member, id=born + member.id, generation=generations + member.generation, parents=parents)
        survivors = {member.genome: (born + member.id,) for member in stage.population}
        born, generations = born + len(stage.members), generations + len(stage.generations)


def _plot(generations: Sequence[Generation], path: Path) -> None:
    # Importing matplotlib takes as long as a small search, so only those who plot pay for it.
    from tagger.bayes.figures import INK, new_figure, save_figure

    figure = new_figure(7, 4)
    axes = figure.subplots()
    axes.plot([generation.best for generation in generations], color=INK, label="best")
    axes.plot([generation.mean for generation in generations], color=INK, alpha=0.4, label="mean")
    if doomsdays := [place for place, generation in enumerate(generations) if generation.doomsday]:
        axes.vlines(doomsdays, 0, 1, "grey", "dotted", label="doomsday", transform=axes.get_xaxis_transform())
    axes.set(xlabel="Generation", ylabel="Fitness")
    axes.legend(loc="lower right")
    save_figure(figure, path)
