"""Writes each sheet of a workbook as CSV, with cells much as a spreadsheet would save them."""

import csv
import datetime
import errno
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import python_calamine

from tagger.errors import FileError
from tagger.messages import Message
from tagger.tables.budget import Budget, past_limit
from tagger.tables.isolated.number_formats import NumberFormat, column_formats
from tagger.tables.kinds import DOCUMENT, SLIDES, damaged_workbook, encrypted, not_a_table

CELL_BYTES = 32
# This spares calamine a pass over each sheet. Its last release for Python 3.10 lacks the option.
_UNMERGED = {"load_merged_cells": False} if sys.version_info >= (3, 11) else {}
# A hidden sheet has no name here, so that nothing of it leaves this process.
Sheets = Iterator[tuple[str | None, Iterable[Sequence[Any]]]]


def convert(path: Path, output: Path, budget: Budget) -> list[tuple[str | None, int, int]]:
    """Each sheet's name, and where it starts and ends in the output."""
    # calamine is much the quickest. The others open Excel 2 to 4, and files that bend the standard.
    with path.open("rb") as file:
        zipped = file.read(2) == b"PK"
    for reader in (_calamine, _openpyxl if zipped else _xlrd):
        try:
            return _write(reader(path, budget), output, column_formats(path) if zipped else {}, budget)
        except python_calamine.PasswordError as error:
            raise encrypted() from error
        except (FileError, MemoryError):
            raise
        # A panic in calamine is not an Exception.
        except BaseException as error:
            if "encrypted" in str(error):
                raise encrypted() from error
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
    raise damaged_workbook() if zipped else _other_compound_file(path)


def _other_compound_file(path: Path) -> FileError:
    with path.open("rb") as file:
        content = file.read(2**26)
    if "EncryptedPackage".encode("utf-16-le") in content:
        return encrypted()
    for stream, what in (("WordDocument", DOCUMENT), ("PowerPoint Document", SLIDES)):
        if stream.encode("utf-16-le") in content:
            return not_a_table(what, "document")
    return damaged_workbook()


def _calamine(path: Path, budget: Budget) -> Sheets:
    # Given a path, calamine would trust its extension.
    with path.open("rb") as file:
        book = python_calamine.CalamineWorkbook.from_filelike(file)
    budget.check_sheets(len(book.sheet_names))
    for about in book.sheets_metadata:
        if about.visible != python_calamine.SheetVisibleEnum.Visible:
            yield None, []
        elif about.typ == python_calamine.SheetTypeEnum.WorkSheet:
            yield about.name, _rows(book.get_sheet_by_name(about.name, **_UNMERGED), budget)
        else:
            yield about.name, []


def _rows(sheet: python_calamine.CalamineSheet, budget: Budget) -> Iterable[Sequence[Any]]:
    if not sheet.start:
        return []
    budget.check_columns(sheet.start[1] + sheet.width)
    # One stray cell in a far corner makes a sheet of billions of empty ones.
    if (sheet.start[0] + sheet.height) * sheet.width * CELL_BYTES > budget.limits.memory_bytes:
        raise past_limit(
            Message("A sheet spans {rows:,} rows and {columns:,} columns", rows=sheet.height, columns=sheet.width)
        )
    margin: list[Any] = [""] * sheet.start[1]
    return map(margin.__add__, sheet.iter_rows()) if margin else sheet.iter_rows()


def _openpyxl(path: Path, budget: Budget) -> Sheets:
    import openpyxl

    with path.open("rb") as file:
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        budget.check_sheets(len(book.worksheets))
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            yield (sheet.title, sheet.iter_rows(values_only=True)) if sheet.sheet_state == "visible" else (None, [])


def _xlrd(path: Path, budget: Budget) -> Sheets:
    import xlrd

    book = xlrd.open_workbook(path, ignore_workbook_corruption=True)
    budget.check_sheets(book.nsheets)

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        return "" if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    for sheet in book.sheets():
        yield (None, []) if sheet.visibility else (sheet.name, (list(map(value, row)) for row in sheet.get_rows()))


def _duration(span: datetime.timedelta) -> str:
    minutes, seconds = divmod(round(span.total_seconds()), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


_AS_TEXT: dict[type, Callable[[Any], str]] = {
    # A spreadsheet shows 15 digits, and no point after a whole number.
    float: "%.15g".__mod__,
    bool: lambda flag: "TRUE" if flag else "FALSE",
    datetime.datetime: lambda moment: moment.isoformat(" ", "seconds").removesuffix(" 00:00:00"),
    datetime.timedelta: _duration,
    type(None): lambda _: "",
}


def _write(
    sheets: Sheets, output: Path, formats: dict[str, list[NumberFormat]], budget: Budget
) -> list[tuple[str | None, int, int]]:
    spans = []
    with output.open("w", encoding="utf-8", errors="replace", newline="") as file:
        write = csv.writer(file).writerow
        for name, rows in sheets:
            start, gap = file.tell(), False
            for number, row in enumerate(rows):
                after_gap, gap = gap, row.count("") == len(row)
                if gap and after_gap:
                    continue
                cells = [cell if type(cell) is str else _AS_TEXT.get(type(cell), str)(cell) for cell in row]
                for shown in formats.get(name or "", ()):
                    if number >= shown.first_row and shown.place < len(row) and type(row[shown.place]) in (int, float):
                        cells[shown.place] = shown.text(row[shown.place])
                budget.unpack(write(cells))
            spans.append((name, start, file.tell()))
    return spans
