"""Sentences kept as a template and its values, so that each reader gets them in their own language."""

from collections.abc import Callable
from functools import lru_cache
from string import Formatter
from typing import Any

import msgspec

Translate = Callable[[str], str]


class Message(str):
    """The English sentence, which remembers how it was made: `Message("column {header}", header=Quote("Ward"))`.

    A value is text, a number, another message, or a tuple of those, which is shown as a list.
    """

    template: str
    values: dict[str, Any]
    _stored = b""

    def __new__(cls, template: str, /, **values: Any) -> "Message":
        message = super().__new__(cls, _ENGLISH.fill(template, values) if values else template)
        message.template, message.values = template, values
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.template,), self.values

    def stored(self) -> bytes:
        """In the store a message is one string of bytes, by which it is known again without being opened."""
        self._stored = self._stored or msgspec.msgpack.encode(packed(self))
        return self._stored


class Quote(str):
    """A publisher's own words, which are shown in quotation marks and never translated."""


class PeriodCode(str):
    """Such as "2024-03", "2024-Q1" or "2011–2012". A reader gets its months and days in their own language."""


class Wording:
    """Puts messages into words. A subclass may write quotes, dates and numbers as its language does."""

    def __init__(self, translate: Translate = str) -> None:
        self.translate = translate

    def __call__(self, text: str) -> str:
        if not isinstance(text, Message):
            return text
        template = self.translate(text.template)
        return self.fill(template, text.values) if text.values else template

    def fill(self, template: str, values: dict[str, Any]) -> str:
        text = ""
        for literal, name, format_spec, _ in _fields(template):
            text += literal if name is None else literal + self._value(values[name], format_spec)
        return text

    def _value(self, value: Any, format_spec: str) -> str:
        if isinstance(value, tuple):
            return ", ".join([self._value(each, format_spec) for each in value])
        if isinstance(value, Quote):
            return self.quoted(value)
        if isinstance(value, PeriodCode):
            return self.period_code(value)
        return self(value) if isinstance(value, str) else self.number(value, format_spec)

    def quoted(self, text: str) -> str:
        return f"“{text}”"

    def period_code(self, code: str) -> str:
        return code

    def number(self, value: float, format_spec: str) -> str:
        return format(value, format_spec)


_ENGLISH = Wording()


@lru_cache(maxsize=4096)
def _fields(template: str) -> list[Any]:
    return list(Formatter().parse(template))


def packed(value: Any) -> Any:
    """A message as plain data, for storing."""
    if isinstance(value, Message):
        return {"t": value.template, "v": {name: packed(each) for name, each in value.values.items()}}
    if isinstance(value, Quote):
        return {"q": str(value)}
    if isinstance(value, PeriodCode):
        return {"p": str(value)}
    return [packed(each) for each in value] if isinstance(value, tuple) else value


def unpacked(data: Any) -> Any:
    """From what `packed` or `Message.stored` gave."""
    if isinstance(data, bytes):
        return _from_store(data)
    if isinstance(data, dict):
        if "q" in data:
            return Quote(data["q"])
        if "p" in data:
            return PeriodCode(data["p"])
        return Message(data["t"], **{name: unpacked(each) for name, each in data["v"].items()})
    return tuple(map(unpacked, data)) if isinstance(data, list) else data


@lru_cache(maxsize=4096)
def _from_store(content: bytes) -> Message:
    """Most reasons recur, and wording them is most of the cost of loading a result."""
    message = unpacked(msgspec.msgpack.decode(content))
    message._stored = content
    return message
