"""Finds where rows end, and repairs quotes so that one stray mark cannot swallow the rows after it."""

import re
from functools import cache

import numpy as np

from tagger.tables.delimited.dialect import Dialect

# A quoted cell that runs over several lines and has not closed within this many bytes was never meant to be one.
LONGEST_OPEN_CELL = 4 * 1024 * 1024


def whole_rows(data: bytes, dialect: Dialect, last: bool) -> tuple[bytes, int]:
    """The complete rows at the start of `data`, properly quoted, and how many bytes of it they took."""
    end = len(data) if last else _line_start(data, len(data))
    quote = dialect.quote.encode()
    if quote not in data:
        return data[:end], end
    text = np.frombuffer(data, np.uint8, end)
    quotes = np.flatnonzero(text == quote[0])
    edges = _edges(dialect)
    before, after = text.take(quotes[::2] - 1), text.take(quotes[1::2] + 1, mode="clip")
    if data.startswith(quote):
        before[:1] = quote[0]
    if edges.take(before).all() and edges.take(after).all():
        count = len(quotes)
        if not count % 2:
            return data[:end], end
        if not last and end - quotes[-1] < LONGEST_OPEN_CELL:
            while count % 2:
                end = _line_start(data, quotes[count - 1])
                count = int(quotes.searchsorted(end))
            return data[:end], end
    return _mended(data[:end], dialect, last)


def _line_start(data: bytes, place: int) -> int:
    """A line that ends with CR LF is never split between the two."""
    feed = data.rfind(b"\n", 0, place)
    return max(feed, data.rfind(b"\r", feed + 1, place - (place == len(data)))) + 1


@cache
def _edges(dialect: Dialect) -> np.ndarray:
    return np.isin(np.arange(256), list(f"{dialect.delimiter}{dialect.quote}\r\n".encode()))


@cache
def _cell_pattern(dialect: Dialect) -> re.Pattern[bytes]:
    quote, edge = dialect.quote, re.escape(dialect.delimiter) + r"\r\n"
    pad = "" if dialect.delimiter == " " else " *"
    close = rf"{quote}{pad}(?![^{edge}])"
    inside = rf"[^{quote}]*(?:{quote}{quote}[^{quote}]*)*"
    return re.compile(
        rf"(?<![^{edge}])(?:{pad}{quote}(?P<proper>{inside}){close}"
        rf"|{pad}{quote}(?P<open>{inside})\Z"
        rf"|{pad}{quote}(?P<loose>(?:(?![{edge}]{quote})[^\r\n]){{0,2000}}?){close}"
        rf"|(?P<bare>[^{edge}{quote}]*{quote}[^{edge}]*))".encode()
    )


def _mended(data: bytes, dialect: Dialect, last: bool) -> tuple[bytes, int]:
    quote, pattern = dialect.quote.encode(), _cell_pattern(dialect)
    repaired, done, rows_end = bytearray(), 0, (0, 0)
    while match := pattern.search(data, done):
        between = data[done : match.start()]
        if line := max(between.rfind(b"\n"), between.rfind(b"\r")) + 1:
            rows_end = len(repaired) + line, done + line
        repaired += between
        done = match.end()
        if (cell := match["proper"]) is None:
            if match["open"] is not None:
                if not last and done - match.start() < LONGEST_OPEN_CELL:
                    return bytes(repaired[: rows_end[0]]), rows_end[1]
                done = match.start("open")
                continue
            loose = match["loose"]
            cell = match["bare"] if loose is None else loose.replace(b"\\" + quote, quote).replace(quote * 2, quote)
            cell = cell.replace(quote, quote * 2)
        repaired += quote + cell + quote
    return bytes(repaired + data[done:]), len(data)
