"""Which columns of a table could hold positions, and which of them go together."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.coverage.candidates import DIGIT, NUMBERS, Accumulator, Candidate
from tagger.coverage.extent import Extent
from tagger.coverage.hints import hints
from tagger.coverage.space import (
    DegreeAccumulator,
    GeometryAccumulator,
    PairAccumulator,
    ends_in_pair,
    is_rare_geometry,
)
from tagger.evidence.observation import ColumnObservation
from tagger.primitives.arrays import literal, strings
from tagger.primitives.degrees import read_degrees

_FINE_DEGREES = re.compile(r"[-+−]?(?:[1-3]\d\d|\d?\d)?[.,]\d{4,}$")
_ANGLE = re.compile(r"[A-ZÖØ]? ?[-+−–(]? ?\d{1,3}(?!\d)")
_DEGREE_MARKS = re.compile(
    r"(?:\d ?[°º˚] ?\d.*|\d[.,]\d{3,} ?°? ?)(?P<after>[NSEWO])$|^(?P<before>[NSEWO]) ?\d+(?: ?[°º˚] ?\d|[.,]\d{4})"
)
_GRID_UNITS = re.compile(r"-?[1-9]\d{4,7}(?:[.,]\d+)?$")
_AXES = ("latitude", "longitude")
_PLAINLY_NAMED = re.compile(r"(?:latit|longit)|(?:lat|lon)$")
# Where the languages are spoken in which one word means both width and latitude.
_EUROPE = (45, 72)


class PositionColumns:
    """`positions`, `evident` (see `Extent`) and the extents are by position in the table."""

    def __init__(self, columns: Sequence[Candidate], observed: Sequence[ColumnObservation]) -> None:
        self.evident: dict[int, str] = {}
        self._alone = {column.position: made for column in columns if (made := self._geometry(column))}
        self._pairs: dict[tuple[int, int], PairAccumulator] = {}
        angles = [column for column in columns if column.position not in self._alone and _are_angles(column)]
        # The columns of angles whose next column gives each row's hemisphere.
        self._lettered = {
            each.position for each in angles if any(map(_are_hemispheres, observed[each.position + 1 :][:1]))
        }
        self._pair(angles)
        self._grid = next((pair for pair in pairwise(columns) if _are_grid(*pair)), ())
        self.evident.update(zip((each.position for each in self._grid), ("easting", "northing"), strict=False))
        self.positions = {*self._alone, *(each.position for each in angles), *(at + 1 for at in self._lettered)}

    def add(self, cells: Mapping[int, pa.StringArray]) -> None:
        joined = {at: pc.binary_join_element_wise(cells[at], cells[at + 1], literal("")) for at in self._lettered}
        cells = {**cells, **joined}
        for position, accumulator in self._alone.items():
            accumulator.add(cells[position])
        for (latitude, longitude), pair in self._pairs.items():
            pair.add(cells[latitude], cells[longitude])

    def extents(self) -> dict[int, Extent]:
        found = {position: extent for position, each in self._alone.items() if (extent := each.result())}
        for positions, pair in self._pairs.items():
            found.update(zip(positions, pair.results(), strict=False))
        return {each.position: Extent() for each in self._grid} | found

    def _geometry(self, column: Candidate) -> Accumulator | None:
        if column.primitive not in ("geometry", "string"):
            return None
        likely = column.primitive == "geometry" or column.header.says("coordinates", "latitude")
        if likely and column.mostly(lambda text: is_rare_geometry(text) or (len(text) < 45 and ends_in_pair(text))):
            self.evident[column.position] = "geometry"
        elif column.primitive == "string" and not any(map(ends_in_pair, column.examples[:5])):
            return None
        return GeometryAccumulator(column.examples, column.header.longitude_first)

    def _pair(self, angles: list[Candidate]) -> None:
        """Each column of latitudes goes with the first free one of longitudes."""
        angles = sorted(angles, key=lambda column: not column.header.says(*_AXES))
        latitudes, longitudes, unnamed = ([each for each in angles if _axis(each) == axis] for axis in (*_AXES, None))
        pairs = list(zip(latitudes, longitudes, strict=False))
        for up, across in pairs:
            if self._is_evident(up) and self._is_evident(across):
                self.evident.update({up.position: "latitude", across.position: "longitude"})
        if not pairs and len(unnamed) == 2:
            pairs = [(unnamed[0], unnamed[1])]
        # "West" beside "east" heads the side of a box, not a hemisphere.
        sides = len(latitudes) > 1 or len(longitudes) > 1
        negative = {each.position for each in angles if not sides and _is_unsigned(each)} - self._lettered
        for up, across in pairs:
            key = up.position, across.position
            self._pairs[key] = PairAccumulator([position in negative for position in key], across.examples)
        for position in {each.position for each in angles}.difference(*self._pairs):
            self._alone[position] = DegreeAccumulator(position in negative)

    def _is_evident(self, column: Candidate) -> bool:
        if column.mostly(_DEGREE_MARKS.search):
            return True
        marked = "°" in column.examples[0] or column.position in self._lettered
        if not (marked or column.header.says(*_AXES, "south", "west")):
            return False
        degrees = read_degrees(strings(column.examples))
        return bool((np.abs(degrees) <= 360).mean() > 0.7 and (degrees % 1 > 0).any())


def _are_grid(across: Candidate, up: Candidate) -> bool:
    """Neighbours whose headers differ only in an x and a y, over metres or feet."""
    x, y = across.header.text, up.header.text
    twins = "x" in x and x != "max" and x.replace("x", "y") == y
    return twins and across.mostly(_GRID_UNITS.match) and up.mostly(_GRID_UNITS.match)


def _are_angles(column: Candidate) -> bool:
    if column.primitive not in ("string", *NUMBERS):
        return False
    if not (column.header.axis or column.header.says("coordinates")):
        return column.mostly(_FINE_DEGREES.match) or column.mostly(_DEGREE_MARKS.search)
    if column.header.says("measure") and column.header.says("latitude") and not _may_be_latitudes(column):
        return False
    # Whole numbers under "N" or "Long stay" must not be paired with a real coordinate.
    whole = all(text.isdecimal() for text in column.examples)
    return column.mostly(_ANGLE.match) and (not whole or bool(_PLAINLY_NAMED.match(column.header.text)))


def _may_be_latitudes(column: Candidate) -> bool:
    """For a header such as "Breite", which means width too."""
    if any("°" in text for text in column.examples) or column.mostly(_FINE_DEGREES.match):
        return True
    degrees = read_degrees(strings(column.examples))
    return bool(((degrees > _EUROPE[0]) & (degrees < _EUROPE[1])).mean() > 0.7)


def _axis(column: Candidate) -> str | None:
    if found := _DEGREE_MARKS.search(column.examples[0]):
        return "latitude" if (found["after"] or found["before"]) in "NS" else "longitude"
    return column.header.axis


def _are_hemispheres(column: ColumnObservation) -> bool:
    letters = set(column.examples)
    header = hints(column.header)
    # The side of a street or the way that a sign faces has the same letters.
    named = header.axis or re.search(r"hem|^[nsewo]\W?[nsewo]$", header.text)
    return bool(letters and named) and (letters <= set("NS") or letters <= set("EWO"))


def _is_unsigned(column: Candidate) -> bool:
    """Whether the header gives the hemisphere that the values leave out."""
    return column.header.negative and not any(
        re.search("[-−–A-Z]", text) for text in column.examples if DIGIT.search(text)
    )
