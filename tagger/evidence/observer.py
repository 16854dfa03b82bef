"""From tables to the values of the network's evidence nodes."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pyarrow as pa

from tagger.evidence.bags import LEVELS, split
from tagger.evidence.nodes import NODES
from tagger.evidence.observation import ColumnObservation
from tagger.evidence.sample import Sample, places_in_groups
from tagger.evidence.survey import SHARE_KINDS, Survey
from tagger.tables.table import Table

_EXAMPLES = 12
# Enough to share each call's overhead, and few enough to bound memory.
_COLUMNS_AT_ONCE = 1500


def observe(tables: Sequence[Table], nodes: Collection[str] | None = None) -> list[tuple[ColumnObservation, ...]]:
    """Each table's columns. With `nodes`, the work that only other nodes need is skipped."""
    wanted = [name for name in NODES if nodes is None or name in nodes]
    return [columns for batch in _batches(tables) for columns in _observe_batch(batch, wanted)]


def _batches(tables: Sequence[Table]) -> Iterator[Sequence[Table]]:
    start = columns = 0
    for end, table in enumerate(tables, 1):
        columns += len(table.headers)
        if columns >= _COLUMNS_AT_ONCE or end == len(tables):
            yield tables[start:end]
            start, columns = end, 0


def _observe_batch(tables: Sequence[Table], wanted: list[str]) -> list[tuple[ColumnObservation, ...]]:
    indexes = [index for table in tables for index in table.indexes]
    if not indexes:
        return [() for _ in tables]
    survey = Survey(tables)
    by_node = [NODES[name].observe(survey) for name in wanted]
    evidence = [
        {name: value for name, value in zip(wanted, values, strict=True) if value is not None}
        for _, *values in zip(indexes, *by_node, strict=True)
    ]
    sample = survey.sample
    fields = survey.written_headers, survey.primitives, evidence, _examples(sample)
    counts = sample.filled.tolist(), sample.distinct.tolist()
    columns = tuple(map(ColumnObservation, indexes, *fields, *counts, _exact_shares(survey, wanted)))
    return [columns[table] for table in survey.tables]


def _examples(sample: Sample) -> list[tuple[str, ...]]:
    chosen = np.flatnonzero(places_in_groups(sample.column) < _EXAMPLES)
    return split(sample.values.array.take(pa.array(chosen)).to_pylist(), sample.column[chosen], len(sample))


def _exact_shares(survey: Survey, wanted: list[str]) -> list[dict[str, float]]:
    exact: list[dict[str, float]] = [{} for _ in survey.written_headers]
    for node in filter(SHARE_KINDS.__contains__, wanted):
        shares, keys = survey.shares(node), [f"{node} {kind}" for kind in SHARE_KINDS[node]]
        columns, kinds = np.nonzero(shares >= LEVELS["most"])
        for column, kind, share in zip(columns.tolist(), kinds.tolist(), shares[columns, kinds].tolist(), strict=True):
            exact[column][keys[kind]] = share
    return exact
