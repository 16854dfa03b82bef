"""Judging a graph as a user would: train it, then tag tables that neither it nor the search has seen."""

import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from tagger.bayes.language.writer import write_graph
from tagger.bayes.network.structure import Network
from tagger.errors import AutotagError
from tagger.evidence.observer import observe
from tagger.evolve.networks.features import evidence_nodes
from tagger.tagging.columns import tag_columns
from tagger.tagging.model import Model, save_model
from tagger.training.columns import train_columns
from tagger.training.evaluation import evaluate_model
from tagger.training.labelled import LabelledTable

_HELD_OUT = 0.25
_TIMINGS = 3


@dataclass(frozen=True)
class Trial:
    f1: float
    f1_without_headers: float
    # CPU time to observe the graph's nodes and infer the tags.
    milliseconds_a_table: float


def split_by_source(tables: Sequence[LabelledTable], rng: Random) -> tuple[list[LabelledTable], list[LabelledTable]]:
    """The tables to search and train on, and those held out."""
    sources = list(dict.fromkeys(table.source for table in tables))
    if len(sources) < 3:
        raise AutotagError("A search needs labelled tables from three sources or more, so that some can be held out.")
    held_out = set(rng.sample(sources, round(_HELD_OUT * len(sources))))
    return [each for each in tables if each.source not in held_out], [
        each for each in tables if each.source in held_out
    ]


def try_graph(network: Network, seen: Sequence[LabelledTable], unseen: Sequence[LabelledTable], seed: int) -> Trial:
    with tempfile.TemporaryDirectory() as scratch:
        graph = Path(scratch, "columns.graph")
        graph.write_text(write_graph(network), encoding="utf-8")
        save_model(Path(scratch), columns=train_columns(seen, graph=graph, sample=False, seed=seed).classifier)
        model = Model.load(scratch)
        f1 = evaluate_model(model, unseen).overall.f1
        without_headers = evaluate_model(model, [table.without_headers() for table in unseen]).overall.f1
        seconds = min(_seconds_to_tag(model, unseen) for _ in range(_TIMINGS))
    return Trial(f1, without_headers, 1000 * seconds / len(unseen))


def _seconds_to_tag(model: Model, tables: Sequence[LabelledTable]) -> float:
    start = time.process_time()
    tag_columns(model, observe([each.table for each in tables], evidence_nodes(model.columns.network)))
    return time.process_time() - start
