"""JSON, JSON Lines and GeoJSON: finds the lists of records in a document."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tagger.errors import FileError
from tagger.tables.budget import Budget
from tagger.tables.cells import value_as_text
from tagger.tables.delimited.blocks import blocks, parse
from tagger.tables.delimited.dialect import Dialect
from tagger.tables.formats.delimited import BLOCK_BYTES, read_delimited
from tagger.tables.formats.json_columns import record_columns
from tagger.tables.formats.json_stream import JsonStream
from tagger.tables.kinds import not_a_table
from tagger.tables.source import Source
from tagger.tables.spool import Spool, append_batch, spooled_table
from tagger.tables.table import Table

DEEPEST = 4
# Members that describe the records, in the answers of CKAN, Socrata, ArcGIS and the like.
_COLUMN_LISTS = ("columns", "fields")
_ABOUT = (*_COLUMN_LISTS, "meta", "metadata", "links", "_links", "schema", "crs", "bbox", "index", "error", "errors")
_MAP_SERVICE = {"currentVersion", "serviceDescription", "capabilities", "tilejson"}


@dataclass(frozen=True)
class _Rows:
    """An array of arrays, written as CSV, in which a header has still to be found."""

    path: Path
    width: int


def read_json(source: Source) -> list[Table]:
    stream = JsonStream(source)
    try:
        document = stream.document(lambda batches: _gather(batches, source.budget))
        if stream.peek():
            document = _gather(chain([[document]], stream.batches(until="")), source.budget)
        tables = list(_tables(document, source, ()))
    except RecursionError as error:
        raise FileError("too-large", "This JSON is nested too deeply to be a table.") from error
    if isinstance(document, dict) and len(document.keys() & _MAP_SERVICE) > 1:
        raise not_a_table("a map service", "map-service")
    if not tables:
        raise FileError("not-a-table", "This JSON holds no list of records.")
    return tables


def _gather(batches: Iterable[list[Any]], budget: Budget) -> Spool | _Rows | list[Any]:
    """Whichever the start has more of, objects or arrays, are the rows."""
    batches = iter(batches)
    # The first batch may be no more than an object that describes what follows.
    first = list(chain.from_iterable(islice(batches, 2)))
    objects, arrays = (sum(isinstance(item, kind) for item in first) for kind in (dict, list))
    batches = chain([first], batches)
    if not objects and not arrays:
        return _values(batches, budget)
    if objects <= arrays and all(_is_page(item) for item in first if isinstance(item, list)):
        pages = (item for batch in batches for item in batch if isinstance(item, list))
        return _gather(pages, budget)
    if objects > arrays:
        spool = Spool(budget)
        for batch in batches:
            if records := [item for item in batch if isinstance(item, dict)]:
                spool.add(record_columns(records, budget))
        return spool
    path, width = budget.scratch_file(), 0
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        for batch in batches:
            rows = [item for item in batch if isinstance(item, list)]
            width = max([width, *map(len, rows)])
            csv.writer(file).writerows(map(value_as_text, row) for row in rows)
    return _Rows(path, width)


def _is_page(items: list[Any]) -> bool:
    """An array of objects inside an array is a page of records, not a row."""
    return bool(items) and all(isinstance(item, dict) for item in items)


def _values(batches: Iterable[list[Any]], budget: Budget) -> list[Any]:
    """Plain values may be one column of a table, and are kept until the others are known."""
    values: list[Any] = []
    for batch in batches:
        values += batch
        budget.keep(8 * len(batch))
    return values


def _tables(value: Any, source: Source, path: tuple[str, ...], names: Any = None) -> Iterator[Table]:
    if isinstance(value, dict):
        if records := _records_by_key(value, whole=not path):
            value = records
        elif len(path) < DEEPEST:
            yield from _member_tables(value, source, path)
    if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        source.budget.open_members(1)
        value = _gather([value], source.budget)
    if isinstance(value, Spool) and value.places:
        yield value.table(source.name)
    elif isinstance(value, _Rows):
        yield from _row_tables(value, source, names)


def _member_tables(members: dict[str, Any], source: Source, path: tuple[str, ...]) -> Iterator[Table]:
    names = _column_names(members)
    found = {}
    for key, member in members.items():
        if key not in _ABOUT and (tables := list(_tables(member, source, (*path, key), names))):
            found[key] = tables
    for key, tables in found.items():
        for table in tables:
            yield table if len(found) == 1 else replace(table, name=_joined(source.name, key, table.name))


def _joined(outer: str, key: str, inner: str) -> str:
    return "/".join(filter(None, [outer, key.encode(errors="replace").decode(), inner.removeprefix(outer).strip("/")]))


def _column_names(members: dict[str, Any]) -> list[str] | None:
    for key in _COLUMN_LISTS:
        if isinstance(listed := members.get(key), list):
            return [value_as_text(c.get("name") or c.get("id") if isinstance(c, dict) else c) for c in listed]
    inner = (members.get(key) for key in ("meta", "view", "schema"))
    return next((_column_names(member) for member in inner if isinstance(member, dict)), None)


def _records_by_key(members: dict[str, Any], whole: bool) -> list[dict[str, Any]] | None:
    """The records of an object that is itself a table: one feature, columns by name, or records by their ids."""
    values = list(members.values())
    if members.get("type") == "Feature":
        return [members]
    if len(values) < 2:
        return None
    if all(isinstance(value, list) and len(value) == len(values[0]) > 1 for value in values):
        flat = not any(isinstance(item, dict | list) for value in values for item in value)
        return [dict(zip(members, row, strict=True)) for row in zip(*values, strict=True)] if flat else None
    if not all(isinstance(value, dict) and value for value in values):
        return None
    if any(isinstance(item, Spool | _Rows) for value in values for item in value.values()):
        return None
    if whole and all(key.isdigit() for key in values[0]):
        return [{name: column.get(key) for name, column in members.items()} for key in values[0]]
    alike = sum(2 * len(value.keys() & values[0].keys()) > len(values[0]) for value in values)
    plain = any(not isinstance(item, dict | list) for item in values[0].values())
    return values if plain and alike > 0.8 * len(values) else None


def _row_tables(rows: _Rows, source: Source, names: list[str] | None) -> list[Table]:
    part = source.part(source.name, rows.path)
    if not names or len(names) != rows.width:
        return read_delimited(part, Dialect())
    source.budget.check_columns(rows.width)
    path, count = source.budget.scratch_file(), 0
    for block, _ in blocks(part, Dialect(), BLOCK_BYTES):
        for batch in parse(block, Dialect(), rows.width):
            append_batch(path, batch)
            count += len(batch)
    return [spooled_table(source.name, names, count, path, source.budget)]
