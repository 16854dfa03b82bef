"""Results as text for a terminal. Plain padding, since laying out a rich table takes longer than tagging one."""

import re
from collections.abc import Iterator, Sequence

from click import style
from rich.cells import cell_len, set_cell_size

from tagger.tagging.results import Claim, Coverage, TaggedColumn, TaggedTable, percent

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
_WIDEST_HEADER = 40


def printable(text: str) -> str:
    """One line of a user's text, with nothing in it that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def table_lines(table: TaggedTable, *, explain: bool) -> Iterator[str]:
    size = f"{table.rows:,} {'row' if table.rows == 1 else 'rows'}{' (cut short)' if table.truncated else ''}"
    yield f"  {printable(table.name)}: {size}" if table.name else f"  {size}"
    rows = [("#", "Column", "Type", "Tag", "Confidence"), *map(_cells, table.columns)]
    widths = [max(map(cell_len, cells)) for cells in zip(*rows, strict=True)]
    lines = ["    " + "  ".join(map(set_cell_size, row, widths)).rstrip() for row in rows]
    yield style(lines[0], dim=True)
    for line, column in zip(lines[1:], table.columns, strict=True):
        yield line
        if explain and column.tags and column.tags[0].reasons:
            yield style(" " * (widths[0] + 8) + printable("; ".join(column.tags[0].reasons)), dim=True)
    if table.personal:
        yield style("    This table seems to describe identifiable people.", fg="yellow")


def summary_lines(
    tags: Sequence[Claim],
    topics: Sequence[Claim],
    coverage: Coverage,
    subjects: Sequence[Claim] = (),
    language: str = "en",
) -> Iterator[str]:
    for name, claims in (("Tags", tags), ("Subjects", subjects), ("Topics", topics)):
        if claims:
            yield f"  {name}: " + ", ".join(f"{printable(claim.id)} {_confidence(claim)}" for claim in claims)
    if coverage.start:
        yield f"  Time: {coverage.time_in_words()}"
    if coverage.place:
        yield f"  Place: {coverage.place.label(language)}"
    if coverage.bbox:
        yield "  Area: longitude {0:g} to {2:g}, latitude {1:g} to {3:g}".format(*coverage.bbox)


def _cells(column: TaggedColumn) -> tuple[str, ...]:
    header = printable(column.header or "(no header)")
    if cell_len(header) > _WIDEST_HEADER:
        header = set_cell_size(header, _WIDEST_HEADER - 1) + "…"
    if not column.tags:
        return str(column.index), header, column.primitive, "", ""
    claim = column.tags[0]
    low, high = map(percent, claim.interval or (0, 0))
    interval = f" ({low} to {high})" if low != high else ""
    return str(column.index), header, column.primitive, printable(claim.id), _confidence(claim) + interval


def _confidence(claim: Claim) -> str:
    return "confirmed" if claim.origin == "curator" else percent(claim.probability)
