"""A pandas DataFrame as a table."""

from typing import TYPE_CHECKING

import pyarrow as pa

from tagger.tables.cells import column_as_text
from tagger.tables.sampling import Stretch, table_of_stretches
from tagger.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd


def table_from_frame(frame: "pd.DataFrame", name: str = "table") -> Table:
    """The index counts as columns, after the others, unless it only numbers the rows."""
    levels = [frame.index.get_level_values(place) for place in range(frame.index.nlevels)]
    levels = [level for level in levels if _holds_data(level, frame)]
    series = [column for _, column in frame.items()] + levels
    unnamed = list(frame.columns) == list(range(frame.shape[1]))
    headers = [None if unnamed else _header(label) for label in frame.columns]
    headers += [None if level.name is None else _header(level.name) for level in levels]
    columns = [_typed(column) for column in series]

    whole = Stretch(len(frame) if columns else 0, lambda at, rows: column_as_text(columns[at].take(rows)))
    return table_of_stretches(name, headers, whole.rows, lambda: iter([whole]))


def _holds_data(level: "pd.Index", frame: "pd.DataFrame") -> bool:
    return level.inferred_type not in ("integer", "empty") if level.name is None else level.name not in frame.columns


def _header(label: object) -> str:
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def _typed(column: "pd.Series") -> pa.Array | pa.ChunkedArray:
    try:
        typed = pa.array(column, from_pandas=True)
        if not isinstance(typed.type, pa.BaseExtensionType):
            return typed
    except (pa.ArrowException, TypeError, OverflowError):
        pass
    # Mixed values, periods and shapes are best written by pandas.
    return pa.array(column.astype("string"), from_pandas=True)
