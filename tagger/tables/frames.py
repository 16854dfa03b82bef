"""A pandas DataFrame as a table."""

from typing import TYPE_CHECKING

import pyarrow as pa

from tagger.tables.table import Table, table_in_memory

if TYPE_CHECKING:
    import pandas as pd


def table_from_frame(frame: "pd.DataFrame", name: str = "table") -> Table:
    columns = [pa.array(list(column.astype("string").fillna("")), pa.string()) for _, column in frame.items()]
    return table_in_memory(name, [str(header) for header in frame.columns], columns)
