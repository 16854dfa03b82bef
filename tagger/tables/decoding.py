"""Text in any encoding, as UTF-8."""

import codecs
import re
from dataclasses import replace
from typing import Any

from tagger.tables.limits import MEGABYTE
from tagger.tables.source import Source

SAMPLE_BYTES = 4096
_ASCII = bytes(range(128))
# chardet knows many more, which no spreadsheet saves and which it then sees in a few accented words.
_SAVED = """
cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp850 cp852 cp874 cp932 cp949 gb18030 iso8859-2 koi8-r mac-roman
utf-8 utf-16 utf-16-be utf-16-le utf-32
""".split()  # noqa: SIM905
_SIGNS, _LETTERS = "£€°²µ§©®«»ºª–—‘’“”…•\xa0".encode("cp1252"), set(range(0xC0, 0x100))
_CODE_PAGE = re.compile(
    r"(?i)(?:windows|cp|ansi|oem|ibm|iso)?[ _-]?"
    r"(?:(125[0-8]|437|85[02]|866|874|93[26]|949|950)|8859[_-]?([1-9]|1[3-6]))"
)
# PX and XML name their encoding.
_STATED = re.compile(rb"""(?:^\s*<\?xml[^>]*encoding|<meta[^>]*charset|\nCODEPAGE) ?= ?["']?([\w-]+)""", re.IGNORECASE)


def as_utf8(source: Source) -> Source:
    sample = _telling_lines(source)
    stated = sample and _STATED.search(source.read(SAMPLE_BYTES))
    encoding = encoding_of(sample, stated[1].decode() if stated else "")
    if encoding == "utf-8":
        return replace(source, start=source.start + 3) if source.read(3) == codecs.BOM_UTF8 else source
    path = source.budget.scratch_file()
    with path.open("wb") as file:
        for text in codecs.iterdecode(source.chunks(MEGABYTE), encoding, "replace"):
            source.budget.unpack(file.write(text.encode(errors="replace")))
    return replace(source.part(source.name, path), encoding=source.encoding and encoding)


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


def encoding_of(sample: bytes, stated: str = "") -> str:
    """Python's name for it. Bytes show whether they are UTF-8; beyond that, what a file states is believed."""
    # Loading chardet takes longer than tagging a small file. The sample may end in the middle of a character.
    text = codecs.utf_8_decode(sample, "replace")[0]
    invalid = text.count("\ufffd") - sample.count("\ufffd".encode())
    if b"\0" not in sample[:64] and 10 * invalid <= len(text) - len(text.encode("ascii", "ignore")):
        return "utf-8"
    # ISO 8859-1 is read as its superset, since a euro sign or a curly quote may come after the sample.
    if known := _CODE_PAGE.fullmatch(stated):
        return f"cp{known[1]}" if known[1] else f"iso8859-{known[2]}" if known[2] != "1" else "cp1252"
    # A pound sign and an accent or two tell a detector nothing, and are nearly always Western.
    if len(rare := set(sample.translate(None, _ASCII[1:] + _SIGNS))) < 3 and rare <= _LETTERS:
        return "cp1252"
    import chardet

    # ckanext-xloader installs chardet 5, which takes no options.
    options: dict[str, Any] = {"include_encodings": _SAVED} if int(chardet.__version__.split(".")[0]) > 6 else {}
    name = codecs.lookup(chardet.detect(sample, **options)["encoding"] or "cp1252").name
    return "cp1252" if name == "iso8859-1" else name
