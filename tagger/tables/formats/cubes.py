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

from tagger.tables.cells import value_as_text
from tagger.tables.delimited.blocks import blocks, parse, rows_of
from tagger.tables.delimited.dialect import Dialect
from tagger.tables.kinds import damaged
from tagger.tables.limits import MEGABYTE
from tagger.tables.sampling import Stretch, cells_at, table_of_stretches
from tagger.tables.source import Source
from tagger.tables.spool import Spool, append_rows, spooled
from tagger.tables.table import Table

# A dimension's name, and the labels of its categories.
Dimension = tuple[str, Sequence[str]]
VALUE = "value"

_STATEMENT = re.compile(r'([^"=;]*(?:"[^"\n]*"[^"=;]*)*)=([^";]*(?:"[^"\n]*"[^";]*)*);')
_PX_DATA = re.compile(rb"(?:^|[;\r\n])\s{0,9}DATA ?=")
_PX_KEY = re.compile(rb'\s*"(?![.-]+")')
_PX_ITEM = re.compile(r'(?:"[^"]*"\s*)+')


def _cube(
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
    labels = [pa.array([label.replace("\0", "") for label in found], pa.string()) for _, found in dimensions]
    steps = [math.prod(map(len, labels[place + 1 :])) for place in range(len(labels))]

    def labelled(stretch: Stretch, first: int) -> Stretch:
        def cells(position: int, rows: np.ndarray) -> pa.StringArray:
            source.budget.seconds_left()
            if position == len(labels):
                return stretch.cells(0, rows)
            places = first + rows if numbers is None else numbers[first + rows]
            return labels[position].take(places // steps[position] % len(labels[position]))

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
    dimensions = [_dimension(key, described[key]) for key in dataset.get("id") or described["id"]]
    size = math.prod(len(labels) for _, labels in dimensions)
    if isinstance(values, dict):
        numbers = np.array(list(values), np.int64)
        values = list(values.values())
    if len(values) != size if numbers is None else ((numbers < 0) | (numbers >= size)).any():
        raise ValueError("the values do not fit the dimensions")
    cells = pa.array([value if isinstance(value, str) else value_as_text(value) for value in values], pa.string())
    cells = pc.replace_substring(cells, "\0", "")
    if numbers is not None:
        cells, numbers = cells.take(numbers.argsort()), np.sort(numbers)
    whole = Stretch(len(cells), lambda _, rows: cells_at(cells, rows))
    return _cube(source, name, dimensions, whole.rows, lambda: iter([whole]), numbers)


def _dimension(key: str, described: dict[str, Any]) -> Dimension:
    labels = described["category"].get("label") or {}
    index = described["category"].get("index") or list(labels)
    codes = sorted(index, key=lambda code: int(index[code])) if isinstance(index, dict) else index
    return value_as_text(described.get("label") or key), [value_as_text(labels.get(code) or code) for code in codes]


def read_px(source: Source) -> list[Table]:
    """PC-Axis, in the file's main language."""
    size = MEGABYTE // 16
    while not (start := _PX_DATA.search(head := source.read(size))):
        if size > source.size:
            raise damaged("PX")
        source.budget.check_line(size)
        size *= 4
    keywords = _keywords(head[: start.end()].decode(errors="replace"))
    names = [*_items(keywords.get("STUB", "")), *_items(keywords.get("HEADING", ""))]
    dimensions = [
        (name, _items(keywords.get(f'VALUES("{name}")') or keywords.get(f'TIMEVAL("{name}")', ""))) for name in names
    ]
    keyed = [labels for name, labels in dimensions if f'KEYS("{name}")' in keywords]
    figures = source.part(source.name, source.path, source.start + start.end(), source.end)
    if keyed:
        return [_keyed_px(figures, dimensions, len(keyed), keywords)]
    spool = Spool(source.budget)
    for words in _px_words(figures):
        spool.add(len(words), {VALUE: words})
    if not dimensions or spool.rows != math.prod(len(labels) for _, labels in dimensions):
        raise damaged("PX")
    return [_cube(source, source.name, dimensions, spool.rows, spool.stretches)]


def _keywords(text: str) -> dict[str, str]:
    keywords, place = {}, 0
    while place < len(text):
        if found := _STATEMENT.match(text, place):
            keywords[re.sub(r'"\s*"', "", found[1].strip())] = found[2]
        # Notes are often written with a stray quote, so reading goes on at the next statement.
        place = found.end() if found else text.find(";", place) + 1 or len(text)
    return keywords


def _items(listed: str) -> list[str]:
    """Quoted texts with no comma between them are one, broken over lines."""
    return ["".join(item.split('"')[1::2]) for item in _PX_ITEM.findall(listed)]


def _px_words(figures: Source) -> Iterator[pa.StringArray]:
    rest = b""
    for chunk in figures.chunks(MEGABYTE):
        words = (text := (rest + chunk).translate(bytes.maketrans(b";,\0\x1a", b"    "))).split()
        rest = b"" if text[-1:].isspace() else words.pop()
        figures.budget.check_line(len(rest))
        yield _px_figures(words)
    yield _px_figures(rest.split())


def _px_figures(words: list[bytes]) -> pa.StringArray:
    """Dots stand for a figure that is missing, and so do other signs."""
    cells = pa.array(words, pa.binary())
    cells = pc.if_else(pc.match_substring_regex(cells, r"^[-+]?\.?\d[ -~]*$"), cells, b"")
    return cells.cast(pa.string())


def _keyed_px(figures: Source, dimensions: list[Dimension], keys: int, keywords: dict[str, str]) -> Table:
    """A sparse cube has only some of its rows, each of which starts with its labels or codes."""
    places = []
    for name, labels in dimensions[:keys]:
        coded = "CODES" in keywords.get(f'KEYS("{name}")', "")
        written = _items(keywords.get(f'CODES("{name}")', "")) if coded else labels
        places.append({key.encode(): place for place, key in enumerate(written)})
    sizes = [len(labels) for _, labels in dimensions]
    width, spool, rows = math.prod(sizes[keys:]), Spool(figures.budget), []
    try:
        for block, _ in blocks(figures, Dialect(quote="\x1e"), MEGABYTE):
            words = []
            for line in block.splitlines():
                *named, rest = re.split(rb'(?<=") *,', line, maxsplit=keys) if _PX_KEY.match(line) else [line]
                if named:
                    found = [known[key.strip().strip(b'"')] for known, key in zip(places, named, strict=True)]
                    rows.append(np.ravel_multi_index(found, sizes[:keys]))
                words += rest.replace(b";", b" ").replace(b",", b" ").split()
            spool.add(len(words), {VALUE: _px_figures(words)})
    except (LookupError, ValueError) as error:
        raise damaged("PX") from error
    if spool.rows != len(rows) * width:
        raise damaged("PX")
    numbers = np.add.outer(np.array(rows, np.int64) * width, np.arange(width)).ravel()
    return _cube(figures, figures.name, dimensions, spool.rows, spool.stretches, numbers)


def read_eurostat(source: Source) -> list[Table]:
    """Its first column holds every dimension but one, which runs across the page. Letters after a figure are flags."""
    dialect = Dialect("\t")
    block, _ = next(blocks(source, dialect, MEGABYTE // 4))
    corner, *across = (cell.strip() for cell in next(rows_of(block, dialect)))
    down, _, last = corner.partition("\\")
    names, periods = down.split(","), pa.array(across, pa.string())
    source.budget.check_columns(max(len(across), len(names)) + 1)
    path, lines = source.budget.scratch_file(), 0
    for block, _ in blocks(source, dialect, 2 * MEGABYTE):
        for batch in parse(block, dialect, len(across) + 1):
            batch = batch.filter(
                pc.and_(
                    pc.not_equal(batch.column(0), ""), pc.not_equal(pc.ascii_trim_whitespace(batch.column(0)), corner)
                )
            )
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
                return pc.struct_field(pc.extract_regex(wide.cells(0, every), key), 0).fill_null("").take(line)
            if position == len(names):
                return periods.take(column)
            written = figures().take(column * wide.rows + line)
            if position == len(names) + 1:
                return pc.ascii_trim(written, string.ascii_letters + " :@")
            return pc.ascii_trim(written, string.digits + " :.-")

        return Stretch(wide.rows * len(across), cells)

    headers = [*names, last, VALUE, "flag"]
    return [
        table_of_stretches(source.name, headers, lines * len(across), lambda: map(melted, spooled(path, source.budget)))
    ]
