"""Sheets saved as markup and named .xls: Excel 2003's XML, and HTML that is a table and nothing else."""

import csv
import re
from collections.abc import Callable, Mapping
from contextlib import suppress

from lxml import etree

from tagger.tables.budget import Budget
from tagger.tables.delimited.dialect import Dialect
from tagger.tables.formats.delimited import read_delimited
from tagger.tables.formats.markup import CHUNK_BYTES, Element, done, elements, local
from tagger.tables.formats.native import read_sheets
from tagger.tables.kinds import MAP_SERVICE, WEB_PAGE, not_a_table
from tagger.tables.source import Source
from tagger.tables.table import Table

# An export may have a title and a few notes round its table.
MOST_PROSE = 400

_SPREADSHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"
_OFFICE = re.compile(rb"urn:schemas-microsoft-com:office:excel|Excel\.Sheet|application/vnd\.ms-excel")
_SERVICE = re.compile(rb"ArcGIS REST Services Directory|/rest/static/main\.css|<title>GeoServer")
_NOT_DATA = re.compile(
    rb"(?i)<(?:title|h\d)[^<>]*>\s*(?:(?:[45]\d\d|index of /|log ?in\b|sign ?in\b)"
    rb"|[^<]{0,60}(?:(?<!of )(?<!standard )\berror\b|not found|forbidden|denied|unavailable))"
)
_FURNITURE = {"nav", "header", "footer", "iframe", "frameset", "button", "select", "textarea"}


def read_excel_xml(source: Source) -> list[Table]:
    path, sheets, start, last = source.budget.scratch_file(), [], 0, 0
    with path.open("w", encoding="utf-8", newline="") as file:
        write = csv.writer(file).writerow
        for element in elements(source, ["{*}Row", "{*}Worksheet"]):
            if local(element.tag) == "Row":
                number = _number(element, "Index", last + 1)
                if number > last + 1:
                    write([])
                source.budget.unpack(write(_excel_cells(element, source)))
                last = number
            else:
                hidden = "Hidden" in element.findtext("{*}WorksheetOptions/{*}Visible", "")
                sheets.append((None if hidden else element.get(f"{_SPREADSHEET}Name", "Sheet"), start, file.tell()))
                source.budget.check_sheets(len(sheets))
                start, last = file.tell(), 0
            done(element)
    return read_sheets(source, path, sheets)


def _number(element: Element, name: str, default: int) -> int:
    text = element.get(_SPREADSHEET + name) or element.get(name) or ""
    return int(text) if text.isdecimal() and len(text) < 10 else default


def _excel_cells(row: Element, source: Source) -> list[str]:
    cells: list[str] = []
    place = 0
    for cell in row.iterchildren("{*}Cell"):
        place = _number(cell, "Index", place + 1)
        if (data := next(cell.iterchildren("{*}Data"), None)) is not None:
            source.budget.check_columns(place)
            text, kind = "".join(data.itertext()), data.get(f"{_SPREADSHEET}Type")
            if kind == "DateTime":
                text = text[:19].removeprefix("1899-12-31T").removesuffix("T00:00:00").replace("T", " ")
            elif kind == "Number" and len(text) > 15:
                with suppress(ValueError):
                    text = f"{float(text):.15g}"
            cells += [""] * (place - 1 - len(cells)) + [text]
        place += _number(cell, "MergeAcross", 0)
    return cells


def read_html(source: Source) -> list[Table]:
    head = source.read(CHUNK_BYTES)
    if _SERVICE.search(head):
        raise not_a_table(MAP_SERVICE, "map-service")
    path = source.budget.scratch_file()
    with path.open("w", encoding="utf-8", newline="") as file:
        page = _Page(source.budget, csv.writer(file).writerow, exported=bool(_OFFICE.search(head)))
        page.require(not _NOT_DATA.search(head))
        parser = etree.HTMLParser(target=page, encoding="utf-8", no_network=True)
        for chunk in source.chunks(CHUNK_BYTES):
            parser.feed(chunk)
        parser.close()
    # A few details, or a list of downloads, may be laid out as a table too.
    page.require(
        page.full_rows >= (2 if page.headed else 6) and (page.links < page.full_rows / 2 or page.full_rows > 200)
    )
    if not (tables := read_delimited(source.part(source.name, path), Dialect())):
        raise not_a_table(WEB_PAGE, "web-page")
    return tables


class _Page:
    """Takes the parser's events and writes the rows. It stops at the first sign that the page is meant to be read."""

    def __init__(self, budget: Budget, write: Callable[[list[str]], int], exported: bool) -> None:
        self._budget, self._write, self._exported = budget, write, exported
        self.full_rows = self.links = 0
        self.headed = False
        self._depth = self._prose = self._size = 0
        self._silent = False
        self._row: list[str] = []
        self._cell: list[str] | None = None
        self._span = 1
        # For each column, how many more rows a cell from above covers.
        self._covered: dict[int, int] = {}

    def require(self, like_an_export: bool) -> None:
        if not like_an_export and not self._exported:
            raise not_a_table(WEB_PAGE, "web-page")

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in ("td", "th"):
            while self._covered.get(len(self._row)):
                self._row.append("")
            self._cell, self._span = [], _span(attributes, "colspan") if attributes else 1
            if attributes and (rows := _span(attributes, "rowspan")) > 1:
                self._covered.update(dict.fromkeys(range(len(self._row), len(self._row) + self._span), rows))
            self.headed |= tag == "th" and not self.full_rows and bool(self._row)
        elif tag == "table":
            self._depth += 1
            self._covered = {}
            self.require(self._depth <= 2)
            self._write([])
        elif tag in ("script", "style", "xml"):
            self._silent = True
        elif tag == "a" and "href" in attributes:
            self.links += 1
            self.require(self._depth > 0)
        elif tag in ("br", "p", "div"):
            self.data(" ")
        else:
            self.require(tag not in _FURNITURE and (tag != "input" or attributes.get("type") == "hidden"))

    def end(self, tag: str) -> None:
        if tag in ("td", "th") and self._cell is not None:
            self._row += [" ".join("".join(self._cell).split())] + [""] * (self._span - 1)
            self._budget.check_columns(len(self._row))
            self._cell = None
        elif tag == "tr":
            self.full_rows += len(self._row) - self._row.count("") > 1
            self._budget.unpack(self._write(self._row))
            self._row, self._size = [], 0
            self._covered = {place: rows - 1 for place, rows in self._covered.items() if rows > 1}
        self._depth -= tag == "table"
        self._silent = False

    def data(self, text: str) -> None:
        if self._silent:
            return
        if self._cell is None:
            self._prose += len(text.strip())
            self.require(self._prose <= MOST_PROSE)
        else:
            self._cell.append(text)
            self._size += len(text)
            self._budget.check_line(self._size)

    def close(self) -> None:
        pass


def _span(attributes: Mapping[str, str], name: str) -> int:
    text = attributes.get(name, "")
    return max(1, int(text)) if text.isdecimal() and len(text) < 4 else 1
