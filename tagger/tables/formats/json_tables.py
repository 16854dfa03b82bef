"""JSON, JSON Lines and GeoJSON: finds the lists of records in a document."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tagger.errors import FileError
from tagger.garbage import collecting_rarely
from tagger.messages import Message
from tagger.tables.budget import Budget
from tagger.tables.cells import value_as_text
from tagger.tables.delimited.blocks import blocks, parse
from tagger.tables.delimited.dialect import Dialect
from tagger.tables.formats.cubes import read_json_stat
from tagger.tables.formats.delimited import BLOCK_BYTES, read_delimited
from tagger.tables.formats.json_columns import record_columns, stated_system
from tagger.tables.formats.json_stream import Batches, JsonStream
from tagger.tables.formats.topology import as_arcs, read_topology
from tagger.tables.kinds import MAP_SERVICE, not_a_table
from tagger.tables.limits import MEGABYTE
from tagger.tables.sampling import table_of_stretches
from tagger.tables.source import Source
from tagger.tables.spool import Spool, append_rows, spooled
from tagger.tables.table import Table

DEEPEST = 4
# Members that describe the records, in the answers of CKAN, Socrata, ArcGIS and the like.
_COLUMN_LISTS = ("columns", "fields")
_ABOUT = (*_COLUMN_LISTS, "meta", "metadata", "links", "_links", "schema", "crs", "bbox", "index", "error", "errors")
_MAP_SERVICE = {"currentVersion", "serviceDescription", "capabilities", "tilejson", "tiles", "folders"}
_EXCUSES = {"error", "errors", "status", "message"}


@dataclass(frozen=True)
class _Rows:
    """An array of arrays, written as CSV, in which a header has still to be found."""

    path: Path
    width: int


@collecting_rarely()
def read_json(source: Source) -> list[Table]:
    try:
        document, system = _document(source)
        only = document[0] if isinstance(document, list) and len(document) == 1 else document
        tables = _known_kind(only, source) if isinstance(only, dict) else []
        tables = tables or list(_tables(document, source, (), system))
    except RecursionError as error:
        raise FileError("too-large", Message("This JSON is nested too deeply to be a table.")) from error
    if not tables:
        # A server may answer so in place of the file.
        excuse = isinstance(document, dict) and document.keys() & _EXCUSES
        raise FileError("message" if excuse else "not-a-table", Message("This JSON holds no list of records."))
    return tables


def _document(source: Source, system: str | None = None) -> tuple[Any, str | None]:
    """With the coordinate system of its shapes. If that is stated only after a long list of them, it is read twice."""
    stream, used = JsonStream(source), set()

    def gather(name: str, batches: Batches) -> Any:
        if name in ("arcs", "geometries"):
            return _topology_part(name, batches, source.budget)
        used.add(assumed := system or stated_system(stream.top))
        return _gather(batches, source.budget, assumed)

    document = stream.document(gather)
    stated = stated_system(stream.top)
    return _document(source, stated) if stated and not system and used - {stated} else (document, stated)


def _topology_part(name: str, batches: Batches, budget: Budget) -> list[Any]:
    """Arcs and the shapes that use them come in either order, so both are kept."""
    items: list[Any] = []
    for batch in batches:
        arcs = name == "arcs" and all(isinstance(item, list) for item in batch)
        items += as_arcs(batch) if arcs else batch
        budget.keep(MEGABYTE // 4 if arcs else MEGABYTE)
    return items


def _known_kind(document: dict[str, Any], source: Source) -> list[Table]:
    if len(document.keys() & _MAP_SERVICE) > 1:
        raise not_a_table(MAP_SERVICE, "map-service")
    if isinstance(data := document.get("data", document), dict) and "dataSets" in data:
        raise FileError("not-a-table", Message("This is SDMX-JSON. Only SDMX-CSV and SDMX-ML are read."))
    if document.get("type") == "Topology":
        return read_topology(document, source)
    return read_json_stat(document, source)


def _gather(batches: Batches, budget: Budget, system: str | None) -> Spool | _Rows | list[Any]:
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
        return _gather(pages, budget, system)
    if objects > arrays:
        spool = Spool(budget)
        for batch in batches:
            if records := [item for item in batch if isinstance(item, dict)]:
                spool.add(len(records), record_columns(records, budget, system))
        return spool
    path, width = budget.scratch_file(), 0
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        for batch in batches:
            rows = [item for item in batch if isinstance(item, list)]
            width = max([width, *map(len, rows)])
            budget.unpack(sum(map(csv.writer(file).writerow, (map(value_as_text, row) for row in rows))))
    return _Rows(path, width)


def _is_page(items: list[Any]) -> bool:
    """An array of objects inside an array is a page of records, not a row."""
    return bool(items) and all(isinstance(item, dict) for item in items)


def _values(batches: Batches, budget: Budget) -> list[Any]:
    """Plain values may be one column of a table, and are kept until the others are known."""
    values: list[Any] = []
    for batch in batches:
        values += batch
        budget.keep(8 * len(batch))
    return values


def _tables(
    value: Any, source: Source, path: tuple[str, ...], system: str | None, names: Any = None
) -> Iterator[Table]:
    if isinstance(value, dict):
        if records := _records_by_key(value, whole=not path):
            value = records
        elif len(path) < DEEPEST:
            yield from _member_tables(value, source, path, system)
    if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        source.budget.open_list()
        value = _gather([value], source.budget, system)
    if isinstance(value, Spool) and value.places:
        yield value.table(source.name)
    elif isinstance(value, _Rows):
        yield from _row_tables(value, source, names)


def _member_tables(
    members: dict[str, Any], source: Source, path: tuple[str, ...], system: str | None
) -> Iterator[Table]:
    names, system = _column_names(members), stated_system(members) or system
    found = {}
    for key, member in members.items():
        if key not in _ABOUT and (tables := list(_tables(member, source, (*path, key), system, names))):
            found[key] = tables
    for key, tables in found.items():
        for table in tables:
            yield table if len(found) == 1 else replace(table, name=_joined(source.name, key, table.name))


def _joined(outer: str, key: str, inner: str) -> str:
    return "/".join(filter(None, [outer, key, inner.removeprefix(outer).strip("/")]))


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
            append_rows(path, len(batch), dict(enumerate(batch.columns)), source.budget)
            count += len(batch)
    return [table_of_stretches(source.name, names, count, lambda: spooled(path, source.budget))]
