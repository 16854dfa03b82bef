"""The formats in an XLSX file that change what a number says: leading zeros, per cent and currency."""

import posixpath
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

# A column's format is judged from the start of its sheet.
SHEET_BYTES = 100_000
_BUILT_IN = {"5": "$0", "6": "$0", "7": "$0", "8": "$0", "9": "0%", "10": "0.00%"}
_NUMBER_CELL = re.compile(r'<(?:\w+:)?c r="([A-Z]+)(\d+)"(?: s="(\d+)")?(?: t="n")?(?: s="(\d+)")?>')


@dataclass(frozen=True)
class NumberFormat:
    place: int
    first_row: int
    # A currency sign, "%", or a run of zeros.
    mark: str

    def text(self, number: float) -> str:
        if self.mark == "%":
            return f"{number * 100:.12g}%"
        return f"{number:.15g}".zfill(len(self.mark)) if self.mark[0] == "0" else f"{self.mark}{number:.15g}"


def column_formats(path: Path) -> dict[str, list[NumberFormat]]:
    """By sheet name. calamine does not report formats, and a workbook reads well enough without them."""
    try:
        with zipfile.ZipFile(path) as book:
            if not any(marks := _marks(_xml(book, "xl/styles.xml"))):
                return {}
            parts = {link.get("Id"): link.get("Target", "") for link in _xml(book, "xl/_rels/workbook.xml.rels")}
            formats = {}
            for sheet in _xml(book, "xl/workbook.xml").iterfind("{*}sheets/*"):
                part = next(parts[value] for key, value in sheet.items() if key.endswith("}id"))
                with book.open(posixpath.join("/xl", part).lstrip("/")) as file:
                    formats[sheet.attrib["name"]] = _formats(file.read(SHEET_BYTES).decode(errors="replace"), marks)
            return formats
    except (LookupError, StopIteration, ElementTree.ParseError):
        return {}


def _xml(book: zipfile.ZipFile, name: str) -> ElementTree.Element:
    # A workbook's parts have no document type, and without one there are no entities.
    text = book.read(name).decode("utf-8-sig", "replace")
    return ElementTree.fromstring("" if "<!DOCTYPE" in text else text)


def _marks(styles: ElementTree.Element) -> list[str]:
    own = {code.get("numFmtId", ""): code.get("formatCode", "") for code in styles.iterfind("{*}numFmts/*")}
    codes = _BUILT_IN | own
    return [_mark(codes.get(style.get("numFmtId", ""), "")) for style in styles.iterfind("{*}cellXfs/*")]


def _mark(code: str) -> str:
    # [$€-407] is a sign and a locale, [$-407] only a locale, and _€ a space as wide as the sign.
    code = re.sub(r"\[\$|_.", "", code.partition(";")[0])
    if re.fullmatch("0{2,20}", code):
        return code
    if "%" in re.sub(r'"[^"]*"|\\.', "", code):
        return "%"
    return sign[0] if (sign := re.search("[$£€¥₹]", code)) else ""


def _formats(sheet: str, marks: list[str]) -> list[NumberFormat]:
    columns = defaultdict(list)
    for letters, row, style, later_style in _NUMBER_CELL.findall(sheet):
        columns[letters].append((marks[int(style or later_style or 0)], int(row) - 1))
    formats = []
    for letters, cells in columns.items():
        mark = cells[len(cells) // 2][0]
        rows = [row for other, row in cells if other == mark]
        # A year may head the column, in a format of its own.
        if mark and len(rows) >= 0.9 * (len(cells) - 1):
            place = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1
            formats.append(NumberFormat(place, rows[0], mark))
    return formats
