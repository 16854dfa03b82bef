"""A simulated curator answers questions about columns: errors removed from the other columns, by number of answers.

The model must not have seen the labels.

python -m benchmarks.column_review CORPUS/columns/dev.csv --model MODEL [--plot FILE.svg]
"""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from tagger.bayes.figures import new_figure, save_figure
from tagger.review.questions import CANDIDATES, VAGUE, choose_column, likeness, worth
from tagger.review.reach import in_series
from tagger.review.verdicts import NO_TAG, Subject, column_keys
from tagger.tagging.columns import tag_columns
from tagger.tagging.model import Model, save_model
from tagger.tagging.results import TaggedColumn
from tagger.training.adaptation import update
from tagger.training.labelled import read_labelled
from tagger.training.verdict_examples import Answer, Example, examples_of_labels

# The model is trained again at each of these.
ANSWERS = (10, 25, 50)
# Each run's portal has this share of the tables.
SHARE = 0.8

# A table's number, and a column's place in it.
Place = tuple[int, int]
Tagged = Sequence[Sequence[TaggedColumn]]


@dataclass(frozen=True)
class Portal:
    tables: Sequence[Example]
    truth: dict[Place, str]
    layouts: Sequence[Sequence[str]]
    # The tags that the labels use. Any other counts as no tag.
    scored: frozenset[str]

    @classmethod
    def of(cls, tables: Sequence[Example], scored: frozenset[str]) -> "Portal":
        truth = {
            (number, at): answer.tag
            for number, table in enumerate(tables)
            for at, column in enumerate(table.columns)
            if column.filled and (answer := table.answers.get(column.index)) and answer.tag
        }
        return cls(tables, truth, [column_keys(table.columns) for table in tables], scored)

    def series(self, place: Place) -> list[Place]:
        """The columns that an answer about this one serves."""
        layout = self.layouts[place[0]]
        subject = Subject("column", layout[place[1]], "", layout=tuple(layout))
        return [(n, other.index(subject.key)) for n, other in enumerate(self.layouts) if in_series(subject, other)]

    def said(self, tagged: Tagged) -> dict[Place, str]:
        return {
            (table, at): next((claim.id for claim in tagged[table][at].tags if claim.id in self.scored), NO_TAG)
            for table, at in self.truth
        }


def at_random(unanswered: list[Place], asked: list[Place], tagged: Tagged, rng: np.random.Generator) -> Place:
    return unanswered[rng.integers(len(unanswered))]


def chosen(unanswered: list[Place], asked: list[Place], tagged: Tagged, rng: np.random.Generator) -> Place:
    """As the review page chooses."""
    earlier = [tagged[table][at] for table, at in asked]
    groups = defaultdict(list)
    for table, at in unanswered:
        if value := worth(tagged[table][at]):
            groups[likeness(tagged[table][at])].append((value, (table, at)))
    fresh = groups.keys() - set(map(likeness, earlier)) or groups.keys()
    best = sorted(((sum(value for value, _ in groups[like]), max(groups[like])[1]) for like in fresh), reverse=True)
    worths, places = zip(*best[:CANDIDATES], strict=True)
    return places[choose_column([tagged[table][at] for table, at in places], earlier, worths)]


def review(base: Model, portal: Portal, choose: Callable, rng: np.random.Generator) -> Iterator[tuple[int, int]]:
    """After each training: the errors removed from columns not asked about, and those removed by training alone."""
    observed = [table.columns for table in portal.tables]
    tagged = first = tag_columns(base, observed)
    before = portal.said(tagged)
    asked: list[Place] = []
    served: dict[Place, str] = {}
    for count in ANSWERS:
        while len(asked) < count:
            asked.append(place := choose([each for each in portal.truth if each not in served], asked, tagged, rng))
            served |= dict.fromkeys([place, *portal.series(place)], portal.truth[place])
        with tempfile.TemporaryDirectory() as folder:
            save_model(Path(folder), columns=update(base.columns, examples(portal, asked, first), base.vocabulary, rng))
            tagged = tag_columns(Model.load(folder), observed)
        after = portal.said(tagged)
        others = portal.truth.keys() - set(asked)
        errors = [sum(said[at] != portal.truth[at] for at in others) for said in (before, after | served, after)]
        yield errors[0] - errors[1], errors[0] - errors[2]


def examples(portal: Portal, asked: Sequence[Place], tagged: Tagged) -> list[Example]:
    answers: dict[int, dict[int, Answer]] = defaultdict(dict)
    for table, at in asked:
        column, tag = tagged[table][at], portal.truth[table, at]
        if tag == NO_TAG:
            # The labels have no word for counts and the like, so the curator accepts such a guess.
            tag = next((guess.id for guess in column.guesses if guess.id in VAGUE), NO_TAG)
        answers[table][column.index] = Answer(tag)
    return [Example(portal.tables[n].columns, said, portal.tables[n].publisher) for n, said in answers.items()]


@click.command(help=__doc__)
@click.argument("labels", type=click.Path(exists=True, path_type=Path))
@click.option("--model", "folder", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--runs", default=20)
@click.option("--plot", type=click.Path(path_type=Path))
def main(labels: Path, folder: Path, runs: int, plot: Path | None) -> None:
    base = Model.load(folder)
    tables = examples_of_labels(read_labelled([labels], base.vocabulary))
    scored = frozenset(answer.tag for table in tables for answer in table.answers.values() if answer.tag)
    draws = [np.random.default_rng(seed).permutation(len(tables))[: int(SHARE * len(tables))] for seed in range(runs)]
    portals = [Portal.of([tables[place] for place in sorted(draw)], scored) for draw in draws]
    whole = Portal.of(tables, scored)
    wrong = whole.said(tag_columns(base, [table.columns for table in tables])).items() - whole.truth.items()
    click.echo(f"The model gets {len(wrong)} of {len(whole.truth):,} columns wrong.")

    figure = new_figure(6.4, 3.8)
    axes = figure.subplots()
    for name, choose in (("chosen", chosen), ("random", at_random)):
        rng = np.random.default_rng(0)
        removed = np.array([[(0, 0), *review(base, portal, choose, rng)] for portal in portals])
        means, error = removed.mean(axis=0), removed[:, -1, 0].std() / np.sqrt(runs)
        (line,) = axes.plot((0, *ANSWERS), means[:, 0], marker=".", label=f"{name} questions")
        axes.plot((0, *ANSWERS), means[:, 1], color=line.get_color(), linestyle="dotted", label="by training alone")
        click.echo(f"{name}: {means[1:, 0].round(1)} ± {error:.1f}; by training alone {means[1:, 1].round(1)}")
    axes.set(xlabel="Answers", ylabel=f"Errors removed from other columns,\nmean of {runs} runs")
    axes.legend()
    if plot:
        save_figure(figure, plot)


if __name__ == "__main__":
    main()
