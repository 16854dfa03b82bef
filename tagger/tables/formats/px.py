"""PC-Axis files: statements that describe a cube, and then its figures."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.primitives.arrays import literal, strings
from tagger.tables.delimited.blocks import blocks
from tagger.tables.delimited.dialect import Dialect
from tagger.tables.formats.cubes import VALUE, Dimension, cube_table
from tagger.tables.kinds import damaged
from tagger.tables.limits import MEGABYTE
from tagger.tables.source import Source
from tagger.tables.spool import Spool
from tagger.tables.table import Table

_STATEMENT = re.compile(r'([^"=;]*(?:"[^"\n]*"[^"=;]*)*)=([^";]*(?:"[^"\n]*"[^";]*)*);')
_PX_DATA = re.compile(rb"(?:^|[;\r\n])\s{0,9}DATA ?=")
_PX_KEY = re.compile(rb'\s*"(?![.-]+")')
_PX_ITEM = re.compile(r'(?:"[^"]*"\s*)+')


def read_px(source: Source) -> list[Table]:
    """In the file's main language."""
    size = MEGABYTE // 16
    while not (start := _PX_DATA.search(head := source.read(size))):
        if size > source.size:
            raise damaged("PX")
        source.budget.check_line(size)
        size *= 4
    keywords = _keywords(head[: start.end()].decode(errors="replace"))
    names = [*_items(keywords.get("STUB", "")), *_items(keywords.get("HEADING", ""))]
    dimensions = [
        (name, _items(keywords.get(f'VALUES("{name}")') or keywords.get(f'TIMEVAL("{name}")', ""))) for name in names
    ]
    keyed = [labels for name, labels in dimensions if f'KEYS("{name}")' in keywords]
    figures = source.part(source.name, source.path, source.start + start.end(), source.end)
    if keyed:
        return [_keyed_px(figures, dimensions, len(keyed), keywords)]
    spool = Spool(source.budget)
    for words in _px_words(figures):
        spool.add(len(words), {VALUE: words})
    if not dimensions or spool.rows != math.prod(len(labels) for _, labels in dimensions):
        raise damaged("PX")
    return [cube_table(source, source.name, dimensions, spool.rows, spool.stretches)]


def _keywords(text: str) -> dict[str, str]:
    keywords, place = {}, 0
    while place < len(text):
        if found := _STATEMENT.match(text, place):
            keywords[re.sub(r'"\s*"', "", found[1].strip())] = found[2]
        # Notes are often written with a stray quote, so reading goes on at the next statement.
        place = found.end() if found else text.find(";", place) + 1 or len(text)
    return keywords


def _items(listed: str) -> list[str]:
    """Quoted texts with no comma between them are one, broken over lines."""
    return ["".join(item.split('"')[1::2]) for item in _PX_ITEM.findall(listed)]


def _px_words(figures: Source) -> Iterator[pa.StringArray]:
    rest = b""
    for chunk in figures.chunks(MEGABYTE):
        words = (text := (rest + chunk).translate(bytes.maketrans(b";,\0\x1a", b"    "))).split()
        rest = b"" if text[-1:].isspace() else words.pop()
        figures.budget.check_line(len(rest))
        yield _px_figures(words)
    yield _px_figures(rest.split())


def _px_figures(words: list[bytes]) -> pa.StringArray:
    """Dots stand for a figure that is missing, and so do other signs."""
    cells = strings(b" ".join(words).decode("ascii", "replace").split(" ") if words else ())
    return pc.if_else(pc.match_substring_regex(cells, r"^[-+]?\.?\d[ -~]*$"), cells, literal(""))


def _keyed_px(figures: Source, dimensions: Sequence[Dimension], keys: int, keywords: dict[str, str]) -> Table:
    """A sparse cube has only some of its rows, each of which starts with its labels or codes."""
    places = []
    for name, labels in dimensions[:keys]:
        coded = "CODES" in keywords.get(f'KEYS("{name}")', "")
        written = _items(keywords.get(f'CODES("{name}")', "")) if coded else labels
        places.append({key.encode(): place for place, key in enumerate(written)})
    sizes = [len(labels) for _, labels in dimensions]
    width, spool, rows = math.prod(sizes[keys:]), Spool(figures.budget), []
    try:
        for block, _ in blocks(figures, Dialect(quote="\x1e"), MEGABYTE):
            words: list[bytes] = []
            for line in block.splitlines():
                *named, rest = re.split(rb'(?<=") *,', line, maxsplit=keys) if _PX_KEY.match(line) else [line]
                if named:
                    found = [known[key.strip().strip(b'"')] for known, key in zip(places, named, strict=True)]
                    rows.append(np.ravel_multi_index(found, sizes[:keys]))
                words += rest.replace(b";", b" ").replace(b",", b" ").split()
            spool.add(len(words), {VALUE: _px_figures(words)})
    except (LookupError, ValueError) as error:
        raise damaged("PX") from error
    if spool.rows != len(rows) * width:
        raise damaged("PX")
    numbers = np.add.outer(np.array(rows, np.int64) * width, np.arange(width)).ravel()
    return cube_table(figures, figures.name, dimensions, spool.rows, spool.stretches, numbers)
