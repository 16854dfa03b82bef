"""Text in any encoding, as UTF-8."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tagger.tables.limits import MEGABYTE
from tagger.tables.source import Source

SAMPLE_BYTES = 4096
_ASCII = bytes(range(128))
_ESCAPED = re.compile("[\udc80-\udcff]")
# How much likelier an encoding is on a portal than chardet assumes. It knows many that no spreadsheet saves.
_PRIOR = (
    ("windows-1252|iso-8859-1$", 2.5),
    ("windows|utf|macroman|cp9[345]|shift|gb|big5|euc|koi8|tis|cp874", 1.0),
    ("", 0.1),
)


def as_utf8(source: Source) -> Source:
    encoding = _encoding(_telling_lines(source))
    if encoding == "utf-8":
        return replace(source, start=source.start + 3) if source.read(3) == codecs.BOM_UTF8 else source
    path = source.budget.scratch_file()
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(codecs.iterdecode(source.chunks(MEGABYTE), encoding, "replace"))
    return replace(source.part(source.name, path), encoding=source.encoding and codecs.lookup(encoding).name)


def _telling_lines(source: Source) -> bytes:
    """The first lines that are not ASCII, however late they come."""
    start = source.read(SAMPLE_BYTES)
    if b"\0" in start[:64] or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return start
    for number, chunk in enumerate(source.chunks(MEGABYTE)):
        if not chunk.isascii():
            first = len(chunk) - len(chunk.lstrip(_ASCII))
            lines = source.read(4 * SAMPLE_BYTES, number * MEGABYTE + max(0, first - 200)).splitlines(keepends=True)
            return b"".join(line for line in lines if not line.isascii())[:SAMPLE_BYTES]
    return b""


def _encoding(sample: bytes) -> str:
    # Loading chardet takes longer than tagging a small file. The sample may end in the middle of a character.
    if b"\0" not in sample[:64] and not _ESCAPED.search(codecs.utf_8_decode(sample, "surrogateescape")[0]):
        return "utf-8"
    import chardet

    name = max(chardet.detect_all(sample, ignore_threshold=True), key=_plausibility)["encoding"] or "utf-8"
    # A euro sign or a curly quote may come after the sample.
    return "cp1252" if name == "ISO-8859-1" else name


def _plausibility(guess: Mapping[str, Any]) -> float:
    name = (guess["encoding"] or "").lower()
    odds = guess["confidence"] / (1.001 - guess["confidence"])
    return odds * next(prior for names, prior in _PRIOR if re.match(names, name))
