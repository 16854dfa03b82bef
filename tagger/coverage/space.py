"""Accumulators for the reach of a column of latitudes or longitudes, or of points and shapes."""

import re
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.coverage.extent import Extent
from tagger.coverage.spread import Scale, Spread
from tagger.primitives.numbers import NumberFormat, number_format
from tagger.primitives.texts import Texts

_DEGREES = Scale(
    -180, 180, step=0.1, wide_gap=2, placeholders=frozenset({-180, -99, -90, -1, 1, 90, 99, 180}), near=0.5
)
# Closer to zero than this is a failed geocode, even after a change of projection.
_ZERO = 1e-4
_NUMERALS_ONLY = bytes(byte if chr(byte) in "0123456789.-" else ord(" ") for byte in range(256))
_NUMBER = r"-?\d+(?:\.\d+)?"
_VERTEX = re.compile(rf"[(\[,]\s*({_NUMBER})[ ,]\s*({_NUMBER})")
_SHAPE = re.compile(r"line|polygon|multi|collection|point ?[zm]|\{", re.IGNORECASE)
# Outlines can run to megabytes each. Past this much text in a column, only the first vertex of each counts.
_OUTLINE_BYTES = 2_000_000
_MARKED_UP = re.compile(
    r"\s*(?:srid=|\{|(?:multi)?(?:point|linestring|polygon)[ zm]*\(|geometrycollection)", re.IGNORECASE
)
_PAIR = re.compile(r"-?\d{1,3}\.\d+°?[,; ]\s*-?\d{1,3}\.\d+°? ?[)\]]?\s*$")


class DegreeAccumulator:
    def __init__(self, sample: pa.StringArray) -> None:
        self._sample = sample
        self._spread = Spread(_DEGREES)

    def add(self, cells: pa.StringArray) -> None:
        degrees = _plain_numbers(cells)
        if degrees is None:
            # Dropping cells with no digit, such as "" and "NULL", nearly always leaves plain numbers.
            cells = cells.filter(pc.and_(pc.greater_equal(cells, " "), pc.less(cells, ":")))
            degrees = _plain_numbers(pc.replace_substring(pc.ascii_trim_whitespace(cells), ",", "."))
        if degrees is None:
            degrees = self._format.parse(cells)
        self._spread.add(degrees[np.abs(degrees) > _ZERO])

    def result(self) -> Extent | None:
        bounds = self._spread.bounds()
        return bounds and Extent(degrees=bounds)

    @cached_property
    def _format(self) -> NumberFormat:
        return number_format(self._sample)


class GeometryAccumulator:
    """WKT and GeoJSON put longitude first. A bare pair, alone or after an address, puts latitude first."""

    def __init__(self, examples: tuple[str, ...]) -> None:
        self._bare = not any(map(_MARKED_UP.match, examples))
        self._shapes = not self._bare and any(_SHAPE.search(example[:40]) for example in examples)
        self._outline_bytes = 0
        self._spreads = Spread(_DEGREES), Spread(_DEGREES)

    def add(self, cells: pa.StringArray) -> None:
        pairs = self._vertices(cells) if self._shapes else _last_two_numbers(cells)
        first, second = np.abs(pairs)
        real = (np.maximum(first, second) > _ZERO) & (first * second != 0) & (np.maximum(first, second) <= 180)
        if self._bare:
            # An address with no coordinates may still end in two whole numbers.
            real &= (first != np.floor(first)) | (second != np.floor(second))
        for spread, degrees in zip(self._spreads, pairs, strict=True):
            spread.add(degrees[real])

    def result(self) -> Extent | None:
        first, second = (spread.bounds() for spread in self._spreads)
        if not first or not second:
            return None
        for across, up in ((second, first), (first, second)) if self._bare else ((first, second), (second, first)):
            if max(map(abs, up)) <= 90:
                return Extent(bbox=(across[0], up[0], across[1], up[1]))
        return None

    def _vertices(self, cells: pa.StringArray) -> np.ndarray:
        self._outline_bytes += cells.nbytes
        if self._outline_bytes > _OUTLINE_BYTES:
            starts = pc.utf8_slice_codeunits(cells, 0, 200).to_pylist()
            pairs = [found.groups() for start in starts if (found := _VERTEX.search(start))]
        else:
            pairs = _VERTEX.findall("|".join(cells.to_pylist()))
        return np.array(pairs, dtype=float).reshape(-1, 2).T


def ends_in_pair(text: str) -> bool:
    return "." in text and bool(_PAIR.search(text[-60:]))


def _plain_numbers(cells: pa.StringArray) -> np.ndarray | None:
    # A failed cast costs as much for each bad cell as a good one does for hundreds, so empty cells go first.
    if len(cells) and not Texts(cells).lengths.all():
        cells = cells.filter(pc.not_equal(cells, ""))
    try:
        return cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None


def _last_two_numbers(cells: pa.StringArray) -> np.ndarray:
    texts = Texts(cells)
    numerals = pa.py_buffer(texts.bytes.tobytes().translate(_NUMERALS_ONLY))
    blanked = pa.StringArray.from_buffers(len(cells), pa.py_buffer(texts.offsets.astype(np.int32)), numerals)
    numbers = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(blanked), max_splits=2, reverse=True)
    offsets = numbers.offsets.to_numpy()
    ends = offsets[1:][np.diff(offsets) >= 2]
    written = numbers.values.take(np.concatenate([ends - 2, ends - 1]))
    degrees = _plain_numbers(written)
    return (NumberFormat().parse(written) if degrees is None else degrees).reshape(2, -1)
