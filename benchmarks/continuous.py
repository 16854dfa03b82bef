"""Compares the three kinds of continuous node: on a two-peaked salary column and, given labels, as column evidence.

python -m benchmarks.continuous [CORPUS/columns/train.csv] [--plot FILE.svg]
"""

import argparse
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from tagger.bayes.classifier.training import train
from tagger.bayes.figures import INK, new_figure, save_figure
from tagger.bayes.language.parser import parse_graph, read_graph
from tagger.bayes.network.cases import Case
from tagger.bayes.network.learner import learn
from tagger.bayes.network.structure import Kind, Network
from tagger.shipped import GRAPHS
from tagger.tagging.vocabulary import shipped_vocabulary
from tagger.training.column_cases import column_cases
from tagger.training.evaluation import evaluate_held_out
from tagger.training.labelled import read_labelled
from tagger.training.parameters import read_cases

SALARIES = Path(__file__).parents[1] / "examples/networks/salaries.csv"
KINDS: tuple[Kind, ...] = ("discretised", "gaussian", "mte")
FOLDS = 5


def densities(network: Network, cases: list[Case], salaries: np.ndarray) -> np.ndarray:
    """The density that the cases give each salary, whatever its grade."""
    learnt = learn(network, cases)
    logs = learnt["salary"].log_likelihood(learnt["salary"].encode(salaries.tolist()), np.zeros(len(salaries), int))
    return np.exp(logs) @ (learnt["grade"].probabilities if network.parents("salary") else [1])


def compare_on_salaries(plot: Path | None) -> None:
    graphs = {kind: f"node salary: {kind}" for kind in KINDS}
    graphs["gaussian, given grade"] = "node grade: categorical\nnode salary: gaussian\ngrade -> salary"
    networks = {name: parse_graph(text) for name, text in graphs.items()}
    cases = read_cases(networks["gaussian, given grade"], SALARIES)
    salaries = np.array([case.evidence["salary"] for case in cases])
    folds, grid = np.arange(len(cases)) % FOLDS, np.linspace(salaries.min(), salaries.max(), 400)
    figure = new_figure(10, 2.6)
    print("Kind                   Log density of a held-out salary")
    for (name, network), axes in zip(networks.items(), figure.subplots(1, len(networks), sharey=True), strict=True):
        held_out = [
            densities(network, list(compress(cases, folds != at)), salaries[folds == at]) for at in range(FOLDS)
        ]
        print(f"{name:22} {np.log(np.concatenate(held_out)).mean():.3f}")
        axes.hist(salaries / 1000, 40, density=True, color="#dddddd", histtype="stepfilled")
        axes.plot(grid / 1000, 1000 * densities(network, cases, grid), color=INK)
        axes.set(title=name, xlabel="Salary in thousands", yticks=[])
    if plot:
        save_figure(figure, plot)


def variants(network: Network, kind: Kind) -> tuple[Network, Network]:
    """With every continuous node of this kind and a child of the target: those nodes alone, and the whole network."""
    nodes = [replace(node, kind=kind, parents=(network.target,)) if node.continuous else node for node in network.nodes]
    alone = tuple(node for node in nodes if node.continuous or node.name == network.target)
    return Network(alone, network.target), replace(network, nodes=tuple(nodes))


def compare_on_columns(labels: Path) -> None:
    tables = read_labelled([labels], shipped_vocabulary())
    cases = column_cases(tables, np.random.default_rng(0))
    print("\nKind         F1 alone  F1 in the whole network")
    for kind in KINDS:
        networks = variants(read_graph(GRAPHS / "columns.graph"), kind)
        trainings = (train(network, cases, rng=np.random.default_rng(0), sample=False) for network in networks)
        alone, whole = (evaluate_held_out(each, tables, shipped_vocabulary()).overall.f1 for each in trainings)
        print(f"{kind:12} {alone:8.3f}  {whole:.3f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labels", nargs="?", type=Path, help="a label file, to cross-validate each kind on")
    parser.add_argument("--plot", type=Path, help="where to draw the three fits")
    options = parser.parse_args()
    compare_on_salaries(options.plot)
    if options.labels:
        compare_on_columns(options.labels)
