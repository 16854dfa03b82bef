"""Files of records, and of the pairs that match."""

from pathlib import Path

from tagger.errors import AutotagError
from tagger.links.matching.linkage import RecordFile, field_name, record_numbers
from tagger.tables.records import read_records


def read_record_files(left: Path, right: Path | None) -> tuple[RecordFile, RecordFile | None]:
    """A file named twice is one file, or every record would match itself."""
    return _read_record_file(left), _read_record_file(right) if right and not right.samefile(left) else None


def _read_record_file(path: Path) -> RecordFile:
    """The first column is the id."""
    (id_name, ids), *columns = read_records(path).items()
    if not columns:
        raise AutotagError(f"{path} needs a column to compare, after its ids.")
    if "" in ids:
        raise AutotagError(f"{path}: record {ids.index('') + 1} has no id in the first column, {id_name!r}.")
    fields = tuple(field_name(name) for name, _ in columns)
    rows = [dict(zip(fields, row, strict=True)) for row in zip(*(cells for _, cells in columns), strict=True)]
    return RecordFile(str(path), fields, ids, rows)


def read_matches(path: Path, left: RecordFile, right: RecordFile | None) -> tuple[set[tuple[int, int]], int]:
    """Pairs of record numbers, and how many more pairs name a record that the files do not hold."""
    columns = read_records(path, required=("left", "right"))
    numbers = record_numbers(left, right)
    listed = zip(columns["left"], columns["right"], strict=True)
    pairs = [(numbers.get((0, ours), -1), numbers.get((bool(right), theirs), -1)) for ours, theirs in listed]
    matches = {(min(pair), max(pair)) for pair in pairs if -1 not in pair and pair[0] != pair[1]}
    if not matches:
        other = right or left
        written, known = (*columns["left"][:1], *columns["right"][:1]), (*left.ids[:1], *other.ids[:1])
        raise AutotagError(
            f"No row of {path} pairs an id of {left.name} with an id of {other.name}: "
            f"its first pair is {written}, and their first ids are {known}."
        )
    return matches, sum(-1 in pair for pair in pairs)
