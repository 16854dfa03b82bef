"""From tables to the values of the network's evidence nodes."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.evidence.bags import LEVELS
from tagger.evidence.mentions import WORTH_READING, count_mentions
from tagger.evidence.nodes import NODES
from tagger.evidence.observation import ColumnObservation
from tagger.evidence.profile import SHARE_KINDS, Profile
from tagger.evidence.sample import MOST_CHARACTERS, MOST_VALUES
from tagger.primitives.arrays import strings
from tagger.tables.table import Table

# A column holds text if this share of its cells has this many words.
_SHARE_OF_TEXT, _WORDS_OF_TEXT = 0.1, 4
# Enough to share each call's overhead, and few enough to bound memory.
_COLUMNS_AT_ONCE = 4000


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
    profile = Profile(tables)
    by_node = [NODES[name].observe(profile) for name in wanted]
    evidence = [
        {name: value for name, value in zip(wanted, values, strict=True) if value is not None}
        for _, *values in zip(indexes, *by_node, strict=True)
    ]
    sample = profile.sample
    fields = profile.written_headers, profile.primitives, evidence, profile.examples
    counts = sample.filled.tolist(), sample.distinct.tolist()
    columns = tuple(
        map(ColumnObservation, indexes, *fields, *counts, _exact_shares(profile, wanted), _mentions(profile))
    )
    return [columns[table] for table in profile.tables]


def _mentions(profile: Profile) -> list[dict[str, int]]:
    """From whole cells, since a remark often gives its phone number last."""
    mentions: list[dict[str, int]] = [{} for _ in profile.cells]
    sample = profile.sample
    wordy = sample.mean((profile.words.counts >= _WORDS_OF_TEXT) & sample.values.holding(" ")) >= _SHARE_OF_TEXT
    # Where the sample is every value in full, it shows whether there is anything to find.
    unseen = (sample.distinct > MOST_VALUES) | (sample.greatest(sample.lengths) > MOST_CHARACTERS)
    chosen = np.flatnonzero(wordy & (unseen | (sample.mean(sample.values.holding("9@")) > 0))).tolist()
    cells = pa.concat_arrays([strings([]), *(profile.cells[column] for column in chosen)])
    worth_reading, start = pc.match_substring_regex(cells, WORTH_READING), 0
    for column in chosen:
        found = worth_reading.slice(start, sample.rows[column])
        start += len(found)
        if found.true_count:
            texts = profile.cells[column].filter(found).unique().to_pylist()
            mentions[column] = count_mentions(texts, profile.languages[column])
    return mentions


def _exact_shares(profile: Profile, wanted: list[str]) -> list[dict[str, float]]:
    exact: list[dict[str, float]] = [{} for _ in profile.written_headers]
    for node in filter(SHARE_KINDS.__contains__, wanted):
        shares, keys = profile.shares(node), [f"{node} {kind}" for kind in SHARE_KINDS[node]]
        columns, kinds = np.nonzero(shares >= LEVELS["most"])
        for column, kind, share in zip(columns.tolist(), kinds.tolist(), shares[columns, kinds].tolist(), strict=True):
            exact[column][keys[kind]] = share
    return exact
