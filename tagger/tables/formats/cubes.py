"""Statistical cubes as long tables: a column for each dimension, and a row for each figure."""

import math
import re
import string
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.primitives.arrays import literal, strings, to_arrow
from tagger.tables.cells import value_as_text
from tagger.tables.delimited.blocks import blocks, parse, rows_of
from tagger.tables.delimited.dialect import Dialect
from tagger.tables.kinds import damaged
from tagger.tables.limits import MEGABYTE
from tagger.tables.sampling import Stretch, cells_at, table_of_stretches
from tagger.tables.source import Source
from tagger.tables.spool import append_rows, spooled
from tagger.tables.table import Table

# A dimension's name, and the labels of its categories.
Dimension = tuple[str, Sequence[str]]
VALUE = "value"

_PERIOD = re.compile(r"(?:1[89]|2[01])\d\d(?:-?[A-Z]\d\d?|-\d\d)?")


def cube_table(
    source: Source,
    name: str,
    dimensions: Sequence[Dimension],
    count: int,
    values: Callable[[], Iterator[Stretch]],
    numbers: np.ndarray | None = None,
) -> Table:
    """The last dimension changes fastest. `numbers` gives the place of each value where not every cell has one."""
    source.budget.check_columns(len(dimensions) + 1)
    source.budget.check_cells(count * (len(dimensions) + 1))
    labels = [strings(label.replace("\0", "") for label in found) for _, found in dimensions]
    steps = [math.prod(map(len, labels[place + 1 :])) for place in range(len(labels))]

    def labelled(stretch: Stretch, first: int) -> Stretch:
        def cells(position: int, rows: np.ndarray) -> pa.StringArray:
            source.budget.seconds_left()
            if position == len(labels):
                return stretch.cells(0, rows)
            places = first + rows if numbers is None else numbers[first + rows]
            return labels[position].take(to_arrow(places // steps[position] % len(labels[position])))

        return Stretch(stretch.rows, cells)

    def stretches() -> Iterator[Stretch]:
        first = 0
        for stretch in values():
            yield labelled(stretch, first)
            first += stretch.rows

    return table_of_stretches(name, [*(header for header, _ in dimensions), VALUE], count, stretches)


def read_json_stat(document: dict[str, Any], source: Source) -> list[Table]:
    """Nothing if this is not JSON-stat. It may be one dataset, a bundle of them by name, or a collection."""
    if _is_dataset(document):
        datasets = {"": document}
    elif document.get("class") == "collection" and isinstance(link := document.get("link"), dict):
        datasets = {str(number): item for number, item in enumerate(link.get("item") or (), 1) if _is_dataset(item)}
    else:
        datasets = {key: member for key, member in document.items() if _is_dataset(member)}
    source.budget.check_sheets(len(datasets))
    try:
        return [
            _json_stat(dataset, source, source.name_of(key) if len(datasets) > 1 else source.name)
            for key, dataset in datasets.items()
        ]
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise damaged("JSON-stat") from error


def _is_dataset(member: Any) -> bool:
    if not isinstance(member, dict) or not isinstance(member.get("dimension"), dict) or "value" not in member:
        return False
    return "size" in member or "size" in member["dimension"]


def _json_stat(dataset: dict[str, Any], source: Source, name: str) -> Table:
    described, values, numbers = dataset["dimension"], dataset["value"], None
    times = (dataset.get("role") or described.get("role") or {}).get("time") or ()
    dimensions = [_dimension(key, described[key], key in times) for key in dataset.get("id") or described["id"]]
    size = math.prod(len(labels) for _, labels in dimensions)
    if isinstance(values, dict):
        numbers = np.array(list(values), np.int64)
        values = list(values.values())
    if len(values) != size if numbers is None else ((numbers < 0) | (numbers >= size)).any():
        raise ValueError("the values do not fit the dimensions")
    cells = strings(value if isinstance(value, str) else value_as_text(value) for value in values)
    cells = pc.replace_substring(cells, "\0", "")
    if numbers is not None:
        cells, numbers = cells.take(to_arrow(numbers.argsort())), np.sort(numbers)
    whole = Stretch(len(cells), lambda _, rows: cells_at(cells, rows))
    return cube_table(source, name, dimensions, whole.rows, lambda: iter([whole]), numbers)


def _dimension(key: str, described: dict[str, Any], is_time: bool) -> Dimension:
    labels = described["category"].get("label") or {}
    index = described["category"].get("index") or list(labels)
    codes = sorted(index, key=lambda code: int(index[code])) if isinstance(index, dict) else index
    names = [value_as_text(labels.get(code) or code) for code in codes]
    # A period's code, such as 2020M01, reads the same in any language, and its label may not.
    periods = all(map(_PERIOD.fullmatch, codes)) and not all(map(_PERIOD.fullmatch, names))
    return value_as_text(described.get("label") or key), codes if periods and is_time else names


def read_eurostat(source: Source) -> list[Table]:
    """Its first column holds every dimension but one, which runs across the page. Letters after a figure are flags."""
    dialect = Dialect("\t")
    block, _ = next(blocks(source, dialect, MEGABYTE // 4))
    corner, *across = (cell.strip() for cell in next(rows_of(block, dialect)))
    down, _, last = corner.partition("\\")
    names, periods = down.split(","), strings(across)
    source.budget.check_columns(max(len(across), len(names)) + 1)
    path, lines = source.budget.scratch_file(), 0
    for block, _ in blocks(source, dialect, 2 * MEGABYTE):
        for batch in parse(block, dialect, len(across) + 1):
            batch = batch.filter(pc.invert(pc.is_in(pc.ascii_trim_whitespace(batch.column(0)), strings(["", corner]))))
            append_rows(path, len(batch), dict(enumerate(batch.columns)), source.budget)
            lines += len(batch)

    def melted(wide: Stretch) -> Stretch:
        every = np.arange(wide.rows)

        @cache
        def figures() -> pa.StringArray:
            return pa.concat_arrays([wide.cells(place + 1, every) for place in range(len(across))])

        def cells(position: int, rows: np.ndarray) -> pa.StringArray:
            line, column = np.divmod(rows, len(across))
            if position < len(names):
                key = f"^(?:[^,]*,){{{position}}}(?P<key>[^,]*)"
                return (
                    pc.struct_field(pc.extract_regex(wide.cells(0, every), key), 0)
                    .fill_null(literal(""))
                    .take(to_arrow(line))
                )
            if position == len(names):
                return periods.take(to_arrow(column))
            written = figures().take(to_arrow(column * wide.rows + line))
            if position == len(names) + 1:
                return pc.ascii_trim(written, string.ascii_letters + " :@")
            return pc.ascii_trim(written, string.digits + " :.-")

        return Stretch(wide.rows * len(across), cells)

    headers = [*names, last, VALUE, "flag"]
    return [
        table_of_stretches(source.name, headers, lines * len(across), lambda: map(melted, spooled(path, source.budget)))
    ]
