"""Reads a JSON document of any size, a record at a time."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from tagger.errors import FileError
from tagger.tables.limits import MEGABYTE
from tagger.tables.source import Source

WINDOW = MEGABYTE
DEEPEST = 20

# Numbers stay as they were written.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
# Between values: space, commas, comments and the fences that come with text copied from a page.
_GAP = re.compile(r"(?:[\s,\x1e]++|(?://|```)[^\r\n]*+)*+")
_COMMA = re.compile(r"\s*,\s*")
_TOO_LONG = object()


def _skip(text: str, place: int) -> int:
    gap = _GAP.match(text, place)
    return gap.end() if gap else place


class JsonStream:
    def __init__(self, source: Source) -> None:
        self._budget = source.budget
        self._chunks = codecs.iterdecode(source.chunks(WINDOW), "utf-8", "replace")
        self._text = ""
        self._place = 0
        self._lines = 0
        self._ended = False

    def peek(self) -> str:
        """The first character of what comes next, or "" at the end."""
        while True:
            end = _skip(self._text, self._place)
            if end < len(self._text) - 2 or self._ended:
                self._place = end
                return self._text[end : end + 1]
            self._read_more()

    def document(self, gather: Callable[[Iterator[list[Any]]], Any], depth: int = 0) -> Any:
        """The next value. A long array in it is passed to `gather` in batches, and replaced by what that returns."""
        opening = self.peek()
        if len(self._text) - self._place < WINDOW // 2:
            self._read_more()
        if opening not in "[{" or depth > DEEPEST:
            return self._record(keep=True)
        if (value := self._decode(keep=depth > 0)) is not _TOO_LONG:
            return value
        self._place += 1
        if opening == "[":
            return gather(self.batches(until="]"))
        members = {}
        while self.peek() != "}":
            key = self._record(keep=True)
            if not isinstance(key, str) or self.peek() != ":":
                raise self._invalid("Expecting a name and ':'", self._place)
            self._place += 1
            members[key] = self.document(gather, depth + 1)
        self._place += 1
        return members

    def batches(self, until: str) -> Iterator[list[Any]]:
        """The values up to a closing bracket, or up to "" for the end of the file."""
        while self.peek() != until:
            yield [self._record(), *self._records_in_window()]
        self._place += 1

    def _records_in_window(self) -> list[Any]:
        """The records that lie wholly in the text that has been read."""
        text, start = self._text, self._place
        if len(text) - start > self._budget.limits.line_bytes:
            return []
        # In an array, the records up to the last "}," are most often valid together, and then one call reads them.
        if (comma := _COMMA.match(text, start)) and (end := text.rfind("},", start)) > 0:
            with suppress(ValueError):
                records = _DECODER.decode(f"[{text[comma.end() : end + 1]}]")
                self._place = end + 1
                return records
        records = []
        with suppress(ValueError):
            while True:
                record, end = _DECODER.raw_decode(text, _skip(text, self._place))
                # A number at the end of the window may go on after it.
                if end > len(text) - 64:
                    break
                records.append(record)
                self._place = end
        return records

    def _record(self, keep: bool = False) -> Any:
        while (value := self._decode(keep)) is _TOO_LONG:
            self._read_more()
        return value

    def _decode(self, keep: bool) -> Any:
        try:
            value, end = _DECODER.raw_decode(self._text, self._place)
        except json.JSONDecodeError as error:
            if self._ended or not (error.pos > len(self._text) - 64 or error.msg.startswith("Unterminated")):
                raise self._invalid(error.msg, error.pos) from error
            return _TOO_LONG
        if isinstance(value, str) and end > len(self._text) - 64 and not self._ended:
            return _TOO_LONG
        (self._budget.keep if keep else self._budget.check_line)(end - self._place)
        self._place = end
        return value

    def _read_more(self) -> None:
        pending = len(self._text) - self._place
        self._budget.check_line(pending if pending > 2 * WINDOW else 0)
        self._lines += self._text.count("\n", 0, self._place)
        # Doubling keeps the repeated attempts on one long record linear.
        more = [next(self._chunks, None) for _ in range(1 + pending // WINDOW)]
        self._ended = more[-1] is None
        self._text, self._place = "".join([self._text[self._place :], *filter(None, more)]), 0

    def _invalid(self, problem: str, place: int) -> FileError:
        line = self._lines + self._text.count("\n", 0, place) + 1
        if self._text[:place].rstrip().endswith(",") and self._text[place : place + 1] in ("]", "}"):
            problem = "there is a comma after the last item"
        elif self._ended and not self._text[place:].strip():
            problem = "the file stops in the middle"
        return FileError("damaged", f"This JSON is not valid at line {line:,}: {problem.removesuffix(' at')}.")
