"""Label files: one row for each column of each table, saying what its tag is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tagger.errors import AutotagError
from tagger.formats import check_version
from tagger.tables.records import read_records, write_csv

VERSION = 1
# Marks a column that could be read two ways. It is neither learnt from nor scored.
UNSURE = "?"
REQUIRED = ("table", "index", "tag")
FIELDS = ("table", "sheet", "index", "header", "tag", "source", "language")


@dataclass(frozen=True)
class Label:
    # The table's file, relative to the label file, and the column's place in it, from 0.
    table: str
    index: int
    header: str
    tag: str
    # Who published the table. Cross-validation never splits a source.
    source: str = ""
    language: str = ""
    # Which of the file's tables, if not the first.
    sheet: str = ""
    extra: Mapping[str, str] = field(default_factory=dict)


def read_label_rows(path: Path) -> list[Label]:
    records = read_records(path, required=REQUIRED)
    names = [name.lower() if name.lower() in (*FIELDS, "version") else name for name in records]
    rows = enumerate(zip(*records.values(), strict=True), 1)
    return [_label(dict(zip(names, cells, strict=True)), f"{path}, label {number}") for number, cells in rows]


def read_labels(path: Path) -> list[Label]:
    """One label for each column."""
    labels: dict[tuple[str, str, int], Label] = {}
    for label in read_label_rows(path):
        earlier = labels.setdefault((label.table, label.sheet, label.index), label)
        if earlier.tag != label.tag:
            raise AutotagError(
                f"{path}: column {label.index} of {label.table} is labelled both {earlier.tag!r} and {label.tag!r}."
            )
    return list(labels.values())


def write_labels(labels: Iterable[Label], path: Path) -> None:
    labels = list(labels)
    extras = list(dict.fromkeys(name for label in labels for name in label.extra))
    rows = (
        [*(str(getattr(label, name)) for name in FIELDS), *(label.extra.get(name, "") for name in extras), str(VERSION)]
        for label in labels
    )
    write_csv(path, [*FIELDS, *extras, "version"], rows)


def _label(row: dict[str, str], where: str) -> Label:
    version = _whole(row.pop("version", "") or "1", "version", where)
    check_version(where, version, VERSION)
    table, sheet, index, header, tag, source, language = (row.pop(name, "") for name in FIELDS)
    if not table:
        raise AutotagError(f"{where}: it names no table.")
    return Label(table, _whole(index, "index", where), header, tag.lower() or UNSURE, source, language, sheet, row)


def _whole(text: str, what: str, where: str) -> int:
    # Spreadsheets may save a whole number with decimals.
    digits, _, decimals = text.replace(",", ".").partition(".")
    if not digits.isdecimal() or len(digits) > 9 or decimals.strip("0"):
        raise AutotagError(f"{where}: the {what} must be a whole number from 0, not {text!r}.")
    return int(digits)
