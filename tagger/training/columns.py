"""Trains the column network on labelled tables."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from tagger.bayes.classifier.inference import Classifier
from tagger.bayes.classifier.training import FOLDS, Training, train
from tagger.bayes.language.parser import read_graph
from tagger.errors import AutotagError
from tagger.evidence.nodes import NODES
from tagger.shipped import GRAPHS
from tagger.tables.text_files import read_text
from tagger.training.column_cases import column_cases
from tagger.training.labelled import LabelledTable


def train_columns(
    tables: Sequence[LabelledTable],
    *,
    graph: Path | None = None,
    base: Classifier | None = None,
    sample: bool = True,
    folds: int = FOLDS,
    seed: int = 0,
    invent: int = 0,
    report: Callable[[str], object] = lambda stage: None,
) -> Training:
    network = base.network if base else read_graph(graph or GRAPHS / "columns.graph", read_text)
    if unknown := [node.name for node in network.nodes if node.name not in NODES and node.name != network.target]:
        raise AutotagError(f"{graph}: nothing in a column is observed as {unknown[0]!r}, and it is not the target.")
    if not base and len({label.tag for table in tables for label in table.labels.values()}) < 2:
        raise AutotagError("Every column has the same label, so there is nothing to tell apart. Try --update.")
    rng = np.random.default_rng(seed)
    if invent:
        report(f"Inventing {invent:,} tables")
        tables = [*tables, *_invented(invent, seed)]
    report(f"Observing {len(tables):,} tables")
    return train(network, column_cases(tables, rng), rng=rng, sample=sample, folds=folds, base=base, report=report)


def _invented(count: int, seed: int) -> list[LabelledTable]:
    try:
        from tagger.training.reference.tables import invented_tables
    except ModuleNotFoundError as error:
        raise AutotagError(f"Inventing tables needs {error.name}: pip install 'ckanext-autotag[world]'") from error
    return list(invented_tables(count, random.Random(seed)))
