"""Finds the CPTs of a graph: in its own rows, in a table of cases, or in a model that was trained on it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tagger.bayes.classifier.inference import Classifier
from tagger.bayes.network.cases import Case, Value
from tagger.bayes.network.distributions.base import Distribution
from tagger.bayes.network.learner import learn
from tagger.bayes.network.structure import BOOLEAN_STATES, Network, Node
from tagger.errors import AutotagError
from tagger.tagging.model import Model

SPELLINGS = {
    "yes": "true",
    "y": "true",
    "t": "true",
    "1": "true",
    "no": "false",
    "n": "false",
    "f": "false",
    "0": "false",
}


@dataclass(frozen=True)
class Parameters:
    # Parents first. The counts of a node that nothing is known of are all 0.
    distributions: Mapping[str, Distribution]
    classifier: Classifier | None = None


def find_parameters(network: Network, cases: Path | None, model_folder: Path | None) -> Parameters:
    if cases:
        return Parameters(learn(network, read_cases(network, cases)))
    if network.target and not all(node.rows for node in network.nodes):
        model = Model.load(model_folder)
        for classifier in (model.columns, model.topics, model.subjects, model.topic_choice):
            if _structure(classifier.network) == _structure(network):
                order = network.ancestors(*(node.name for node in network.nodes))
                return Parameters({name: classifier.families.distributions[name] for name in order}, classifier)
    if model_folder:
        raise AutotagError(f"{model_folder} was not trained on this graph.")
    return Parameters(learn(network, []))


def read_cases(network: Network, path: Path) -> list[Case]:
    """One case a row, from the columns that are named after nodes. An empty cell is not observed."""
    from tagger.tables.records import read_records

    nodes = [node for node in network.nodes if not node.rows or node.rows[0].counted]
    records = read_records(path, required=[node.name for node in nodes])
    columns = [_values(node, records[node.name], path) for node in nodes]
    rows = ({node.name: value for node, value in zip(nodes, row, strict=True)} for row in zip(*columns, strict=True))
    return [
        Case({name: value for name, value in row.items() if value is not None}, _label(row.get(network.target or "")))
        for row in rows
    ]


def _label(value: Value | None) -> str | None:
    return value if isinstance(value, str) else None


def _structure(network: Network) -> set[tuple[str, str, tuple[str, ...]]]:
    return {(node.name, node.kind, network.parents(node.name)) for node in network.nodes}


def _values(node: Node, cells: Sequence[str], path: Path) -> Sequence[Value | None]:
    if node.kind == "bag":
        return [tuple(cell.split()) or None for cell in cells]
    if node.continuous:
        return _numbers(node, cells, path)
    spellings = {state.casefold(): state for state in node.states} | (
        SPELLINGS if node.states == BOOLEAN_STATES else {}
    )
    return [cell if cell in node.states else spellings.get(cell.casefold(), cell) or None for cell in cells]


def _numbers(node: Node, cells: Sequence[str], path: Path) -> list[float | None]:
    import pyarrow as pa

    from tagger.primitives.numbers import number_format
    from tagger.primitives.placeholders import are_placeholders

    column = pa.array(cells, pa.string())
    numbers = number_format(column).parse(column).tolist()
    for cell, number, placeholder in zip(cells, numbers, are_placeholders(column), strict=True):
        if cell and math.isnan(number) and not placeholder:
            raise AutotagError(f"{path}: {node.name} is continuous, but {cell!r} is not a number.")
    return [None if math.isnan(number) else number for number in numbers]
