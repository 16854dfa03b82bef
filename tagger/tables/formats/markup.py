"""Reads XML an element at a time. Its document type is cut off first, so there is no entity to expand or follow."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from lxml import etree

from tagger.errors import FileError
from tagger.messages import Message
from tagger.tables.formats.json_columns import plain_columns
from tagger.tables.geometry import shape_cells
from tagger.tables.limits import MEGABYTE
from tagger.tables.source import Source
from tagger.tables.spool import Spool
from tagger.tables.table import Table

CHUNK_BYTES = MEGABYTE // 8
BATCH_CELLS = 50_000

Element = Any

_BEFORE_ROOT = re.compile(rb"\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>", re.DOTALL)
_ROOT = re.compile(rb"<(?:[^\s<>:/!?]+:)?([^\s<>:/!?]+)")


def from_root(source: Source) -> tuple[str, Source]:
    """The name of the root element, and the document from there on."""
    head, place = source.read(MEGABYTE), 0
    while found := _BEFORE_ROOT.match(head, place):
        if found[0].startswith(b"<!DOCTYPE") and b"<!ENTITY" in found[0] and b"rdf:RDF" not in head:
            raise FileError("entities", Message("This XML declares entities, which are not expanded."))
        place = found.end()
    if not (root := _ROOT.match(head, place)):
        raise invalid(source, head.count(b"\n", 0, place) + 1)
    return root[1].decode(errors="replace"), replace(source, start=source.start + place)


@lru_cache(maxsize=10_000)
def local(tag: str) -> str:
    """A name without its namespace. Access and .NET write a space in a name as _x0020_."""
    name = tag.rpartition("}")[2].rpartition(":")[2]
    return re.sub(r"_x((?![dD][89a-fA-F])[0-9a-fA-F]{4})_", lambda found: chr(int(found[1], 16)), name)


def _parser(**options: Any) -> Any:
    # Recovery is for prefixes that are never declared, as in ArcGIS's KML. Other faults are looked for afterwards.
    return etree.XMLPullParser(
        resolve_entities=False,
        no_network=True,
        recover=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        **options,
    )


def opening(source: Source) -> Element:
    """The root, with as much below it as the start of the document holds."""
    parser = _parser(events=["start"])
    parser.feed(source.read(2 * MEGABYTE))
    if source.size <= 2 * MEGABYTE:
        _check(parser, source, closing=True)
    for _, root in parser.read_events():
        return root
    raise invalid(source, 1)


def elements(source: Source, tags: Collection[str]) -> Iterator[Element]:
    """Each of these as it ends. The caller says when it has `done` with one."""
    parser, unbroken = _parser(events=["end"], tag=tags), 0
    for chunk in source.chunks(CHUNK_BYTES):
        parser.feed(chunk)
        _check(parser, source)
        unbroken += len(chunk)
        for _, element in parser.read_events():
            unbroken = 0
            yield element
        source.budget.check_line(unbroken)
    _check(parser, source, closing=True)
    yield from (element for _, element in parser.read_events())


def done(element: Element) -> None:
    """Frees an element and what came before it in its parent."""
    element.clear()
    while (before := element.getprevious()) is not None:
        element.getparent().remove(before)


def _check(parser: Any, source: Source, closing: bool = False) -> None:
    try:
        if closing:
            parser.close()
        faults = [fault.line for fault in parser.feed_error_log.filter_from_fatals()]
    except etree.XMLSyntaxError as error:
        faults = [error.lineno]
    if faults:
        raise invalid(source, faults[0])


def invalid(source: Source, line: int) -> FileError:
    line += replace(source, start=0).read(source.start).count(b"\n")
    return FileError("damaged", Message("This XML is not valid at line {line:,}, or stops there.", line=line))


class Records:
    """Gathers records, and their shapes if they have any, into a table."""

    def __init__(self, source: Source) -> None:
        self.count = 0
        self._budget = source.budget
        self._spool = Spool(source.budget)
        self._records: list[dict[str, Any]] = []
        self._shapes: list[np.ndarray] = []
        self._size = 0

    def add(self, record: dict[str, Any], vertices: np.ndarray | None = None) -> None:
        self.count += 1
        self._records.append(record)
        self._size += 1 + len(record)
        if vertices is not None:
            self._shapes.append(vertices)
            self._size += len(vertices) // 8
        if self._size > BATCH_CELLS:
            self._flush()

    def _flush(self) -> None:
        columns = plain_columns(self._records, self._budget)
        if any(map(len, self._shapes)):
            columns[None] = shape_cells(np.concatenate(self._shapes), list(map(len, self._shapes)))
        self._spool.add(len(self._records), columns)
        self._records, self._shapes, self._size = [], [], 0

    def tables(self, name: str) -> list[Table]:
        self._flush()
        return [self._spool.table(name)] if self._spool.places else []
