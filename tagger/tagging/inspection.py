"""From files on disk to observed and tagged tables, many at a time."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from tagger.coverage.extent import Extent
from tagger.coverage.measuring import Measurer
from tagger.coverage.places.locating import evident_areas, no_finer_than_towns
from tagger.coverage.places.sampling import take_clues
from tagger.coverage.summary import table_coverage
from tagger.errors import FileError
from tagger.evidence.observation import ColumnObservation
from tagger.evidence.observer import observe
from tagger.messages import Message
from tagger.tables.limits import DEFAULT_LIMITS, MEGABYTE, Limits
from tagger.tables.outcomes import Skipped
from tagger.tables.reading import open_tables
from tagger.tables.table import Table, Tables
from tagger.tagging.columns import tag_columns
from tagger.tagging.datatypes import datatype_accumulator
from tagger.tagging.evident import with_evident_tags
from tagger.tagging.model import Model
from tagger.tagging.personal import describes_people
from tagger.tagging.records import ObservedTable
from tagger.tagging.results import TaggedColumn

log = logging.getLogger(__name__)
# Tracebacks are for a portal's log. A command sets up none, and prints only the reason.
log.addHandler(logging.NullHandler())

# Small files share the fixed cost of each stage; these bound what is open at once.
GROUP_FILES = 256
GROUP_BYTES = 16 * MEGABYTE


@dataclass(frozen=True)
class LocalFile:
    path: Path
    # Names a table that has no name of its own.
    name: str = ""
    truncated: bool = False


@dataclass(frozen=True)
class Inspected:
    observed: tuple[ObservedTable, ...]
    tagged: tuple[tuple[TaggedColumn, ...], ...]
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True)
class Inspector:
    model: Model
    limits: Limits = DEFAULT_LIMITS
    engine: str = "exact"
    explain: bool = True
    seed: int = 0
    # Makes the accumulator that sketches a column for joins, where joins are wanted.
    sketcher: Callable[[ColumnObservation, pa.StringArray], Any] | None = None
    # Check every cell for the datatypes that RDF gives.
    datatypes: bool = False

    def files(self, files: Iterable[LocalFile]) -> Iterator[Inspected | FileError]:
        """One outcome for each file, in order. No file's failure touches another."""
        for group in _groups(files):
            yield from self._isolated(group)

    def tables(self, tables: Sequence[Table]) -> Inspected:
        observed = observe(tables)
        tagged = self._tag(observed)
        measurers = [
            Measurer(table, () if table.truncated else seen) for table, seen in zip(tables, observed, strict=True)
        ]
        measured = tuple(map(self._measure, measurers, tables, observed, tagged))
        tagged = self._with_evident(measured, tagged)
        placed = tuple(map(_with_clues, measured, tables, tagged))
        tagged = self._with_evident(placed, tagged)
        return Inspected(tuple(map(_without_fine_places, placed, tagged)), tagged)

    def again(self, tables: Sequence[ObservedTable]) -> Inspected:
        """Tag what was observed before, without the file."""
        tagged = self._with_evident(tables, self._tag([table.columns for table in tables]))
        observed = []
        for table, columns in zip(tables, tagged, strict=True):
            personal = self._personal_indexes(table.columns, columns)
            sketches = {index: sketch for index, sketch in table.sketches.items() if index not in personal}
            observed.append(_without_fine_places(replace(table, sketches=sketches), columns))
        return Inspected(tuple(observed), tagged)

    def _isolated(self, group: list[LocalFile]) -> list[Inspected | FileError]:
        try:
            return self._together(group)
        except Exception as error:
            if len(group) > 1:
                return [outcome for file in group for outcome in self._isolated([file])]
            if isinstance(error, FileError):
                return [error]
            log.warning("Could not tag %s", group[0].path, exc_info=True)
            # The cause may pass, as a lack of memory does.
            message = Message("The tagger could not read this file ({cause}).", cause=type(error).__name__)
            return [FileError("unexpected", message, 3600)]

    def _together(self, group: list[LocalFile]) -> list[Inspected | FileError]:
        opened: list[Tables | FileError] = []
        with ExitStack() as stack:
            for file in group:
                try:
                    reading = open_tables(file.path, name=file.name, limits=self.limits, truncated=file.truncated)
                    opened.append(stack.enter_context(reading))
                except FileError as error:
                    # Its traceback would hold this frame, and so every table of the group, in a cycle.
                    opened.append(error.with_traceback(None))
            whole = self.tables([table for tables in opened if not isinstance(tables, FileError) for table in tables])
        observed, tagged = iter(whole.observed), iter(whole.tagged)
        return [
            tables
            if isinstance(tables, FileError)
            else Inspected(tuple(next(observed) for _ in tables), tuple(next(tagged) for _ in tables), tables.skipped)
            for tables in opened
        ]

    def _tag(self, observed: Sequence[Sequence[ColumnObservation]]) -> tuple[tuple[TaggedColumn, ...], ...]:
        return tuple(tag_columns(self.model, observed, engine=self.engine, explain=self.explain, seed=self.seed))

    def _with_evident(
        self, tables: Sequence[ObservedTable], tagged: Sequence[Sequence[TaggedColumn]]
    ) -> tuple[tuple[TaggedColumn, ...], ...]:
        pairs = zip(tagged, tables, strict=True)
        return tuple(with_evident_tags(columns, table.extents, self.model.vocabulary) for columns, table in pairs)

    def _measure(
        self,
        measurer: Measurer,
        table: Table,
        observed: tuple[ColumnObservation, ...],
        tagged: tuple[TaggedColumn, ...],
    ) -> ObservedTable:
        """Count rows, and take extents and sketches, in one pass over the whole table."""
        sketches = {}
        if self.sketcher:
            sketches = _accumulators(table, observed, self.sketcher, self._personal_indexes(observed, tagged))
        typed = self.datatypes and table.dialect and not table.truncated
        datatypes = _accumulators(table, observed, datatype_accumulator, set()) if typed else {}
        positions, rows = sorted({*measurer.positions, *sketches, *datatypes}), 0
        for batch in table.scan(positions):
            rows += batch.num_rows
            measurer.add(dict(zip(positions, batch.columns, strict=False)))
            for position, cells in zip(positions, batch.columns, strict=False):
                for accumulators in (sketches, datatypes):
                    if position in accumulators:
                        accumulators[position].add(cells)
        dialect = table.dialect() if table.dialect else None
        # Another reader would meet rows or cells that we did not.
        if dialect and not (dialect.filtered or dialect.repaired or dialect.multiline):
            dialect = replace(dialect, datatypes=_readings(table, datatypes))
        return ObservedTable(
            table.name,
            rows,
            table.truncated,
            observed,
            measurer.extents(),
            _readings(table, sketches),
            dialect=dialect,
        )

    def _personal_indexes(self, observed: Sequence[ColumnObservation], tagged: Sequence[TaggedColumn]) -> set[int]:
        if not describes_people(tagged, observed):
            return set()
        return {column.index for column in tagged if self.model.vocabulary.any_personal(c.id for c in column.tags)}


def _with_clues(observed: ObservedTable, table: Table, columns: Sequence[TaggedColumn]) -> ObservedTable:
    clues = take_clues(table, columns)
    areas = {index: Extent(evident="area") for index in evident_areas(columns, clues)}
    return replace(observed, clues=clues, extents=areas | observed.extents)


def _without_fine_places(table: ObservedTable, columns: Sequence[TaggedColumn]) -> ObservedTable:
    """Of a table of people, keep no point, postcode or corner of a box."""
    boxed = {index: each for index, each in table.extents.items() if each.bbox or each.degrees}
    if not (table.clues or boxed) or not describes_people(columns, table.columns):
        return table
    clues = no_finer_than_towns(columns, table.clues, table_coverage(columns, table.extents).bbox)
    unboxed = {index: replace(each, bbox=None, degrees=None) for index, each in boxed.items()}
    return replace(table, clues=clues, extents=table.extents | unboxed)


def _accumulators(
    table: Table, observed: Sequence[ColumnObservation], make: Callable, skipped: set[int]
) -> dict[int, Any]:
    made = ((at, make(column, table.sample[at])) for at, column in enumerate(observed) if column.index not in skipped)
    return {position: accumulator for position, accumulator in made if accumulator is not None}


def _readings(table: Table, accumulators: dict[int, Any]) -> dict[int, Any]:
    results = ((table.indexes[position], accumulator.result()) for position, accumulator in accumulators.items())
    return {index: result for index, result in results if result is not None}


def _groups(files: Iterable[LocalFile]) -> Iterator[list[LocalFile]]:
    group: list[LocalFile] = []
    size = 0
    for file in files:
        group.append(file)
        # The reader says what is wrong with a path.
        with suppress(OSError, ValueError):
            size += file.path.stat().st_size
        if len(group) == GROUP_FILES or size >= GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group
