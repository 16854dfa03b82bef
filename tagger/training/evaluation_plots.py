"""Draws an evaluation's confusion matrix and reliability curve."""

import numpy as np
from matplotlib.figure import Figure

from tagger.bayes.figures import INK, new_figure
from tagger.tagging.columns import NO_TAG
from tagger.training.evaluation import Evaluation


def confusion_figure(evaluation: Evaluation) -> Figure:
    tags, confusion = [*evaluation.by_tag, NO_TAG], evaluation.confusion
    counts = np.array([[confusion[truth, tag] for tag in tags] for truth in tags])
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    side = 2.5 + 0.26 * len(tags)
    figure = new_figure(side, side)
    axes = figure.subplots()
    # The square root keeps rare mistakes visible.
    axes.pcolormesh(np.sqrt(shares), cmap="Blues", vmin=0, vmax=1, edgecolors="#eeeeee", linewidth=0.4)
    for row, column in zip(*np.nonzero(counts), strict=True):
        colour = "white" if shares[row, column] > 0.4 else "black"
        axes.text(column + 0.5, row + 0.5, str(counts[row, column]), ha="center", va="center", size=6.5, color=colour)
    middles = np.arange(len(tags)) + 0.5
    axes.set_xticks(middles, tags, rotation=90, size=8, parse_math=False)
    axes.set_yticks(middles, tags, size=8, parse_math=False)
    axes.invert_yaxis()
    axes.set(xlabel="Tag published", ylabel="Label", title="Columns by label and published tag", aspect="equal")
    return figure


def reliability_figure(evaluation: Evaluation) -> Figure:
    bins = evaluation.reliability
    figure = new_figure(5, 5)
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="grey", linestyle="--", linewidth=1, label="Perfect calibration")
    axes.plot(
        [each.probability for each in bins], [each.accuracy for each in bins], "o-", color=INK, label="Tags (count)"
    )
    for each in bins:
        place = (each.probability, each.accuracy)
        axes.annotate(f"{each.claims:,}", place, xytext=(-6, 5), textcoords="offset points", ha="right", size=8)
    lowest = min([0.5, *(each.accuracy for each in bins)]) - 0.05
    axes.set(xlim=(lowest, 1.04), ylim=(lowest, 1.04), xlabel="Probability stated", ylabel="Share that were right")
    axes.set_title(f"Calibration error {evaluation.calibration_error:.3f}")
    axes.legend(loc="lower right", frameon=False)
    return figure
