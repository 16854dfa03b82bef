"""Reads a JSON document of any size with ijson, keeping only a window of each long array in memory."""

import codecs
import json
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import ijson

from tagger.errors import FileError
from tagger.messages import Message
from tagger.tables.limits import MEGABYTE
from tagger.tables.source import Source

WINDOW = MEGABYTE
DEEPEST = 20

# What programs write although JSON does not allow it, each with a quick test for it and what it becomes.
_LIBERTIES = (
    (("NaN", "Infinity"), re.compile(r"(?<=[:,\[])(\s*)-?(?:NaN|Infinity)(?=\s*(?:[,}\]]|\Z))"), r"\1null"),
    (("//", "```"), re.compile(r"(\n)[ \t]*(?://|```)[^\r\n]*"), r"\1"),
    # Half a character, which no other format can hold.
    (("\\ud", "\\uD"), re.compile(r"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f].."), lambda found: found[1] or "?"),
)
# Line breaks and tabs inside strings are one more, and as spaces they do no harm outside.
_SPACED = bytes.maketrans(bytes(range(32)), b" " * 32)
# The text up to the last object that another follows, in an array or on the next line.
_UP_TO_RECORD = re.compile(r".*\}(?=\s*,\s*\{|\r?\n\{)", re.DOTALL)
_decode = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False).decode

Batches = Iterable[list[Any]]
# Given an array's name and its items, returns what stands for it in the document.
Gather = Callable[[str, Batches], Any]


class JsonStream:
    """Numbers are given as text, with the digits that they were written with."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._budget = source.budget
        self._events = chain.from_iterable(self._parsed())
        self._read = 0
        # Where the item that is being read began, inside an array.
        self._item_start: int | None = None
        # What must come before a further item, while one is awaited: a comma in an array, or a new line.
        self._separator = ""
        # The members of the outermost object that have been read so far.
        self.top: dict[str, Any] = {}

    def document(self, gather: Gather) -> Any:
        """Several values in a row, as in JSON Lines, count as an array."""
        if self._source.size <= min(4 * WINDOW, self._budget.limits.line_bytes):
            with suppress(ValueError):
                document = _decode("".join(self._texts()))
                self.top = document if isinstance(document, dict) else {}
                return document
        document = self._outline(*next(self._events), gather, "", 0)
        if next(self._events, None):
            # From the start again, since a long list in the first value was taken for a table of its own.
            return gather("", JsonStream(self._source)._batches("\n"))
        return document

    def _outline(self, event: str, value: Any, gather: Gather, name: str, depth: int) -> Any:
        if event == "start_map" and depth < DEEPEST:
            members = {} if depth else self.top
            while (key := next(self._events)[1]) is not None:
                members[key] = self._outline(*next(self._events), gather, key, depth + 1)
            return members
        if event != "start_array":
            return _value(event, value, self._events)
        start, batches = self._read, self._batches(",")
        first = next(batches)
        if (second := next(batches, None)) is not None:
            return gather(name, chain([first, second], batches))
        self._budget.keep(self._read - start)
        return first

    def _batches(self, separator: str) -> Iterator[list[Any]]:
        batch: list[Any] = []
        events, full = self._events, self._read + WINDOW
        self._item_start, self._separator = self._read, separator
        for event, value in events:
            if event == "end_array":
                break
            self._separator = ""
            batch += value if event == "items" else [_value(event, value, events)]
            self._item_start, self._separator = self._read, separator
            if self._read > full:
                yield batch
                batch, full = [], self._read + WINDOW
        self._item_start, self._separator = None, ""
        yield batch

    def _parsed(self) -> Iterator[list[tuple[str, Any]]]:
        """The events of each piece. One that is whole items skips ijson, as `json` reads it several times as fast."""
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, multiple_values=True)
        sent, after_object = 0, False
        try:
            for text in self._pieces():
                data = text.encode()
                if after_object and (items := _whole_items(data, self._separator)):
                    events.append(("items", items))
                    after_object = data.endswith(b"}")
                else:
                    after_object = _send(parser, events, data.translate(_SPACED))
                sent += 1
                self._read += len(data)
                if self._item_start is None:
                    self._budget.keep(len(data))
                else:
                    self._budget.check_line(self._read - self._item_start)
                yield events
                events.clear()
            parser.close()
        except (ijson.JSONError, ValueError, ArithmeticError) as error:
            raise self._invalid(sent) from error
        yield events

    def _pieces(self) -> Iterator[str]:
        """The texts, cut after a record where they seem to have one."""
        rest = ""
        for text in self._texts():
            cut = found.end() if (found := _UP_TO_RECORD.match(text)) else len(text)
            yield rest + text[:cut]
            rest = text[cut:]
        if rest:
            yield rest

    def _texts(self) -> Iterator[str]:
        """The file in pieces, none empty, that end between words."""
        rest = "\n"
        for chunk in codecs.iterdecode(self._source.chunks(max(1, WINDOW // 16)), "utf-8", "replace"):
            rest += chunk
            if (cut := chunk.rfind("\n")) < 0:
                cut = chunk.rfind(",")
            if cut >= 0:
                cut += len(rest) - len(chunk)
                yield _regular(rest[:cut])
                rest = rest[cut:]
            self._budget.check_line(len(rest))
        yield _regular(rest)

    def _invalid(self, good: int) -> FileError:
        """ijson does not say where it stopped, so the piece after the `good` ones is given again a line at a time."""
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, multiple_values=True)
        line, recent = 0, ""
        try:
            for number, text in enumerate(self._pieces()):
                for part in filter(None, re.split(r"(?=\n)", text) if number == good else [text]):
                    line, recent = line + part.count("\n"), recent.rstrip()[-1:] + part
                    parser.send(part.encode().translate(_SPACED))
                    events.clear()
        except (ijson.JSONError, ValueError, ArithmeticError):
            if re.search(r",\s*[}\]]", recent):
                message = Message(
                    "This JSON is not valid at line {line:,}: there is a comma after the last item.", line=line
                )
            else:
                message = Message("This JSON is not valid at line {line:,}.", line=line)
            return FileError("damaged", message)
        with suppress(ijson.JSONError):
            parser.close()
        return FileError("damaged", Message("This JSON is not valid: the file stops in the middle."))


def _send(parser: Generator[None, bytes, None], events: list[tuple[str, Any]], data: bytes) -> bool:
    """Whether the last byte closes an object, so that the parser is not left inside a string."""
    if len(data) > 1:
        parser.send(data[:-1])
    before = len(events)
    parser.send(data[-1:])
    return len(events) > before and events[-1][0] == "end_map"


def _whole_items(data: bytes, separator: str) -> list[Any]:
    """Empty unless the data is nothing but items, each after the separator."""
    with suppress(ValueError):
        if separator == "," and (text := data.translate(_SPACED).lstrip()).startswith(b",") and text.endswith(b"}"):
            return _decode(f"[{text[1:].decode()}]")
        if separator == "\n":
            return [_decode(line.translate(_SPACED).decode()) for line in data.splitlines() if line]
    return []


def _regular(text: str) -> str:
    for signs, pattern, replacement in _LIBERTIES:
        # Looking for one character is many times quicker than looking for a word.
        if any(sign[0] in text and sign in text for sign in signs):
            text = pattern.sub(replacement, text)
    return text


def _value(event: str, value: Any, events: Iterator[tuple[str, Any]]) -> Any:
    """The value that starts with this event. ijson's own builder would keep a path for each, however deep."""
    if event == "start_map":
        members: dict[str, Any] = {}
        for event, key in events:
            if event == "end_map":
                return members
            event, value = next(events)
            if event == "string":
                members[key] = value
            else:
                members[key] = str(value) if event == "number" else _value(event, value, events)
    if event == "start_array":
        items: list[Any] = []
        for event, value in events:
            if event == "end_array":
                return items
            items.append(str(value) if event == "number" else _value(event, value, events))
    return str(value) if event == "number" else value
