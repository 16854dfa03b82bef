"""CSV that a spreadsheet opened with the wrong delimiter and saved again, with each whole row in one cell."""

import re

import pyarrow.compute as pc

from tagger.primitives.arrays import to_numpy
from tagger.tables.formats.delimited import read_delimited
from tagger.tables.source import Source
from tagger.tables.table import Table

# At least three names. Punctuation would have a space after it.
_NAMES = re.compile(r"[^,;]+([,;])[^,;\s][^,;]*(?:\1[^,;\s][^,;]*)+")


def read_text_tables(source: Source) -> list[Table]:
    tables = read_delimited(source)
    if len(tables) != 1 or not _is_wrapped(tables[0]):
        return tables
    path = source.budget.scratch_file()
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(f"{tables[0].headers[0]}\n")
        for batch in tables[0].scan([0]):
            file.writelines(f"{line}\n" for line in batch.column(0).to_pylist())
    source.budget.unpack(path.stat().st_size)
    return read_delimited(source.part(source.name, path))


def _is_wrapped(table: Table) -> bool:
    if len(table.headers) != 1 or not (names := _NAMES.fullmatch(table.headers[0] or "")):
        return False
    counts = to_numpy(pc.count_substring(table.sample[0], names[1]))
    return bool(len(counts) and (counts >= names[0].count(names[1])).all())
