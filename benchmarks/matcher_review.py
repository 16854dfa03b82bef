"""A simulated curator answers a matcher's questions: F1 by number of answers, for each way of choosing them.

python -m benchmarks.matcher_review CORPUS [--plot FILE.svg]
"""

from pathlib import Path
from random import Random

import click
import numpy as np

from benchmarks.linkage_sets import LinkageSet, clusters, from_corpus
from tagger.bayes.figures import new_figure, save_figure
from tagger.evolve.engine import Settings
from tagger.evolve.matchers.asking import QUESTIONS_A_ROUND, Interview, Strategy, evolve_by_asking
from tagger.evolve.matchers.labels import score

ANSWERS = range(0, 41, QUESTIONS_A_ROUND)
# A small committee, where the choice of questions matters most.
SETTINGS = Settings(population=30)
# Each adds one thing to the one before. The last is what the command does.
STRATEGIES = {
    "random questions": Strategy(disagreement=False, equivalence=False, believer_sets=False, presumption=False),
    "disagreement": Strategy(equivalence=False, believer_sets=False, presumption=False),
    "+ equivalence": Strategy(believer_sets=False, presumption=False),
    "+ believer sets": Strategy(presumption=False),
    "+ presumed matches": Strategy(),
}


def curves(data: LinkageSet, runs: int) -> dict[str, np.ndarray]:
    """For each strategy, F1 over all the pairs, as runs by numbers of answers."""
    problem, truth = data.posed(Random(0))
    marks = truth.marks(problem.candidates, problem.sampled)

    def run(strategy: Strategy, seed: int) -> list[float]:
        interview = Interview(problem.candidates, lambda pair: bool(truth.same[pair]), strategy)
        stages = evolve_by_asking(problem.species, interview, ANSWERS[-1], SETTINGS, Random(seed))
        return [score(problem.candidates, marks, stage.best).f1 for stage in stages]

    return {name: np.array([run(strategy, seed) for seed in range(runs)]) for name, strategy in STRATEGIES.items()}


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--runs", default=20)
@click.option("--plot", type=click.Path(path_type=Path))
def main(corpus: Path, runs: int, plot: Path | None) -> None:
    sets = {name: from_corpus(corpus, name) for name in ("countries", "papers")}
    sets["clusters of 3 to 6"] = clusters(60, Random(0))
    figure = new_figure(11, 3.6)
    for axes, (name, data) in zip(figure.subplots(1, len(sets), sharey=True), sets.items(), strict=True):
        for strategy, f1 in curves(data, runs).items():
            means = f1.mean(axis=0)
            axes.plot(ANSWERS, means, marker=".", label=strategy)
            figures = "  ".join(f"{mean:.3f}" for mean in means)
            click.echo(f"{name:20} {strategy:20} {figures}  worst at the end {f1[:, -1].min():.3f}")
        axes.axhline(0.95, color="grey", linestyle="dotted")
        axes.set(title=name, xlabel="Answers", ylim=(0.3, 1.01))
    figure.axes[0].set_ylabel(f"F1, mean of {runs} runs")
    figure.axes[0].legend(loc="lower right")
    if plot:
        save_figure(figure, plot)


if __name__ == "__main__":
    main()
