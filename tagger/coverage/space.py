"""Accumulators for the reach of latitudes and longitudes, or of points and shapes."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.coverage.boxes import enclose
from tagger.coverage.extent import Box, Extent
from tagger.coverage.points import DEGREES, ZERO, Points, Range
from tagger.coverage.spread import Spread
from tagger.primitives.arrays import to_arrow, to_numpy
from tagger.primitives.degrees import HEX_WKB, MARKED_PAIR, plain_numbers, read_degrees, read_pairs
from tagger.primitives.numbers import NumberFormat
from tagger.primitives.texts import Texts

_NUMERALS_ONLY = bytes(byte if chr(byte) in "0123456789.-" else ord(" ") for byte in range(256))
_NUMBER = r"-?\d+(?:\.\d+)?(?:[eE]-?\d+)?"
_VERTEX = re.compile(rf"[(\[,]\s*({_NUMBER})[ ,]\s*({_NUMBER})")
_SHAPE = re.compile(r"line|polygon|multi|collection|point ?[zm]|\{", re.IGNORECASE)
# Outlines can run to megabytes each. Past this much text in a column, only the first and third vertex of each count.
_OUTLINE_BYTES = 2_000_000
_MARKED_UP = re.compile(
    r"\s*(?:srid=|\{|(?:multi)?(?:point|linestring|polygon)[ zm]*\(|geometrycollection)", re.IGNORECASE
)
_PAIR = re.compile(r"[-−]?\d{1,3}\.\d+°?[,; ]\s*[-−]?\d{1,3}\.\d+°? ?[)\]]?\s*$")
_WRITTEN_PAIR = re.compile(rf"{MARKED_PAIR}|\(?[-−]?\d{{1,3}},\d{{3,}}°?[,;/ ]+[-−]?\d{{1,3}},\d{{3,}}°?\)?")
_WKB = re.compile(HEX_WKB)
_LETTER_O = re.compile(r"(?<![A-Za-z])O(?![A-Za-z])")


class DegreeAccumulator:
    """For a column with no partner."""

    def __init__(self, negative: bool = False) -> None:
        self._negative = negative
        self._spread = Spread(DEGREES)

    def add(self, cells: pa.StringArray) -> None:
        degrees = _signed(cells, self._negative)
        self._spread.add(degrees[(np.abs(degrees) > ZERO) & (np.abs(degrees) <= 180)])

    def result(self) -> Extent | None:
        bounds = self._spread.bounds()
        return bounds and Extent(degrees=bounds)


class PairAccumulator:
    """For a column of latitudes with one of longitudes. A mistaken row shows only in the two together."""

    def __init__(self, negative: Sequence[bool], longitudes: Sequence[str]) -> None:
        self._negative = negative
        self._examples = longitudes
        self._points = Points()

    def add(self, latitudes: pa.StringArray, longitudes: pa.StringArray) -> None:
        self._points.add(np.array(list(map(_signed, (latitudes, longitudes), self._negative))))

    def results(self) -> tuple[Extent, ...]:
        if not (ranges := self._points.ranges()):
            return ()
        return Extent(degrees=ranges[0]), Extent(degrees=_east_or_west(*ranges, self._examples))


class GeometryAccumulator:
    """WKT, WKB and GeoJSON put longitude first. A bare pair puts latitude first, unless its header says otherwise."""

    def __init__(self, examples: Sequence[str], longitude_first: bool = False) -> None:
        self._examples = examples
        self._outline_bytes = 0
        self._points = Points()
        # Round the shapes that span over half the globe, whose corners alone would seem to lie across the antimeridian.
        self._wide: Box | None = None
        self._longitude_first = True
        self._wkb = any(map(_WKB.fullmatch, examples))
        # None for shapes, which need what has been seen so far.
        self._read_points: Callable[[pa.StringArray], np.ndarray] | None
        if self._wkb:
            self._read_points = None
        elif any(example.startswith("{") and "latitude" in example for example in examples):
            self._read_points = _named_members
        elif any(map(_MARKED_UP.match, examples)):
            shapes = any(_SHAPE.search(example[:40]) for example in examples)
            self._read_points = None if shapes else _last_two_numbers
        else:
            written = any(map(_WRITTEN_PAIR.fullmatch, examples))
            self._read_points = read_pairs if written else _bare_pairs
            self._longitude_first = longitude_first and not (written and re.search("[NS]", "".join(examples)))

    def read(self, cells: pa.StringArray) -> np.ndarray:
        """A row for each axis, in the order written."""
        return (self._read_points or (self._corners_of_wkb if self._wkb else self._vertices))(cells)

    def add(self, cells: pa.StringArray) -> None:
        self._points.add(self.read(cells))

    def result(self) -> Extent | None:
        box = enclose([box for box in (self._box_of_points(), self._wide) if box])
        return box and Extent(bbox=box)

    def _box_of_points(self) -> Box | None:
        if not (ranges := self._points.ranges()):
            return None
        first, second = ranges if self._longitude_first else ranges[::-1]
        for across, up in ((first, second), (second, first)):
            if max(map(abs, up)) <= 90 and max(map(abs, across)) <= 180:
                west, east = _east_or_west(up, across, self._examples)
                return west, up[0], east, up[1]
        return None

    def _vertices(self, cells: pa.StringArray) -> np.ndarray:
        self._outline_bytes += cells.nbytes
        if self._outline_bytes > _OUTLINE_BYTES:
            return _first_vertices(cells)
        shapes = cells.to_pylist()
        pairs = np.array(_VERTEX.findall("|".join(shapes)), dtype=float).reshape(-1, 2).T
        if not pairs.size or np.abs(pairs).max() > 360 or np.ptp(pairs[0]) <= 180:
            return pairs
        outlines = [np.array(found, dtype=float) for shape in shapes if (found := _VERTEX.findall(shape))]
        return self._corners(np.array([[*each.min(axis=0), *each.max(axis=0)] for each in outlines]).reshape(-1, 4))

    def _corners_of_wkb(self, cells: pa.StringArray) -> np.ndarray:
        import shapely

        written = pc.replace_substring_regex(cells, r"^\s*(?:\\x|0x)?", "").to_pylist()
        return self._corners(shapely.bounds(shapely.from_wkb(written, on_invalid="ignore")))

    def _corners(self, boxes: np.ndarray) -> np.ndarray:
        wide = (boxes[:, 2] - boxes[:, 0] > 180) & (np.abs(boxes) <= [180.001, 90.001] * 2).all(axis=1)
        self._wide = enclose([*map(tuple, boxes[wide].tolist()), *filter(None, [self._wide])])
        return np.vstack([boxes[~wide, :2], boxes[~wide, 2:]]).T


def ends_in_pair(text: str) -> bool:
    return "." in text and bool(_PAIR.search(text[-60:]))


def is_rare_geometry(text: str) -> bool:
    """Whether this is WKB, or a pair with minutes, letters or decimal commas."""
    return len(text) > 8 and bool(_WKB.fullmatch(text) or (len(text) < 60 and _WRITTEN_PAIR.fullmatch(text)))


def _signed(cells: pa.StringArray, negative: bool) -> np.ndarray:
    degrees = read_degrees(cells)
    return -degrees if negative else degrees


def _east_or_west(latitudes: Range, longitudes: Range, examples: Sequence[str]) -> Range:
    """O is read as oeste or ouest. It is Ost or oost where that puts the points in northern Europe, not at sea."""
    (south, _), (west, east) = latitudes, longitudes
    northern = south > 45.5 and west > -32 and east < (-2 if south > 49.4 else -5.5)
    return (-east, -west) if northern and any(map(_LETTER_O.search, examples)) else longitudes


def _first_vertices(cells: pa.StringArray) -> np.ndarray:
    """The first and the third, which are opposite corners where the shape is a box."""
    vertex = rf"(?P<x>{_NUMBER})[ ,]\s*(?P<y>{_NUMBER})"
    passed = rf"{_NUMBER}[ ,]\s*{_NUMBER}\]?,\s*\[?"
    starts = pc.utf8_slice_codeunits(cells, 0, 200)
    layouts = (rf"[(\[]\s*{vertex}", rf"[(\[]\s*(?:{passed}){{2}}{vertex}[,)\]]")
    found = pa.concat_arrays([pc.extract_regex(starts, layout).drop_null() for layout in layouts])
    return np.array([to_numpy(part.cast(pa.float64())) for part in found.flatten()])


def _named_members(cells: pa.StringArray) -> np.ndarray:
    found = (pc.extract_regex(cells, rf"{name}\W+?(?P<n>{_NUMBER})").field(0) for name in ("longitude", "latitude"))
    return np.array(list(map(read_degrees, found)))


def _bare_pairs(cells: pa.StringArray) -> np.ndarray:
    pairs = _last_two_numbers(pc.replace_substring(cells, "−", "-") if Texts(cells).holding("é").any() else cells)
    # An address with no coordinates may still end in two whole numbers.
    return pairs[:, (pairs != np.floor(pairs)).any(axis=0)]


def _last_two_numbers(cells: pa.StringArray) -> np.ndarray:
    texts = Texts(cells)
    numerals = pa.py_buffer(texts.bytes.tobytes().translate(_NUMERALS_ONLY))
    blanked = pa.StringArray.from_buffers(len(cells), pa.py_buffer(texts.offsets.astype(np.int32)), numerals)
    numbers = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(blanked), max_splits=2, reverse=True)
    offsets = to_numpy(numbers.offsets)
    ends = offsets[1:][np.diff(offsets) >= 2]
    written = numbers.values.take(to_arrow(np.concatenate([ends - 2, ends - 1])))
    degrees = plain_numbers(written)
    return (NumberFormat().parse(written) if degrees is None else degrees).reshape(2, -1)
