"""A user's own tables, such as label and record files, read by column name and written back."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from unicodedata import normalize

from tagger.errors import AutotagError, FileError
from tagger.formats import replacing
from tagger.tables.reading import open_tables
from tagger.tables.table import Table

# A spreadsheet would run these as formulas. A signed number is harmless, and has to stay a number.
_FORMULA = re.compile(r"(?![-+][\d.,]*(?:[eE][-+]?\d+)?\Z)'*(?:[\t\r]|\s*[-+=@])")


def read_records(path: Path | str, required: Sequence[str] = ()) -> dict[str, list[str]]:
    """Each column's cells by its name, without spaces round them. `required` names match in any case or spacing."""
    try:
        with open_tables(path, headed=True) as tables:
            table = next((table for table in tables if not _missing(table, required)), tables[0])
            columns: list[list[str]] = [[] for _ in table.headers]
            for batch in table.scan(range(len(columns))):
                for cells, column in zip(columns, batch.columns, strict=True):
                    cells += map(_unescaped, column.to_pylist())
    except FileError as error:
        raise AutotagError(f"{path}: {error}") from error
    if missing := _missing(table, required):
        found = ", ".join(repr(header) for header in table.headers[:20] if header)
        raise AutotagError(f"{path}: there is no column {missing[0]!r}. Its columns are {found}.")
    return _by_name(path, table, columns, required)


def write_csv(path: Path | str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """No cell can run as a formula, and `read_records` gives each back as it was."""
    with replacing(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_escaped, header))
        writer.writerows(map(_escaped, row) for row in rows)


def _escaped(cell: object) -> object:
    if not isinstance(cell, str) or not cell or (cell[0].isalnum() and "\r" not in cell):
        return cell
    # The csv module does not quote a bare CR, which would then end the row.
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unescaped(cell: str) -> str:
    return normalize("NFC", (cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell).strip())


def _key(name: str) -> str:
    return re.sub(r"[\s_]+", " ", normalize("NFKC", name)).strip().casefold()


def _missing(table: Table, required: Sequence[str]) -> list[str]:
    keys = {_key(_unescaped(header)) for header in table.headers if header}
    return [name for name in required if _key(name) not in keys]


def _by_name(path: Path | str, table: Table, columns: list[list[str]], required: Sequence[str]) -> dict[str, list[str]]:
    spellings = {_key(name): name for name in required}
    named: dict[str, list[str]] = {}
    for place, (header, cells) in enumerate(zip(table.headers, columns, strict=True)):
        if not header and not any(cells):
            continue
        if not header and not any(table.headers[place:]):
            row = next(number for number, cell in enumerate(cells, 1) if cell)
            raise AutotagError(f"{path}: record {row} has more cells than the header has names. Is a quote missing?")
        name = _unescaped(header) if header else f"column {table.indexes[place] + 1}"
        name = name if name in required else spellings.get(_key(name), name)
        if name in named:
            raise AutotagError(f"{path}: two columns are named {name!r}.")
        named[name] = cells
    return named
