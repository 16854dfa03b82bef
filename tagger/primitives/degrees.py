"""Latitudes and longitudes as people write them: with a decimal comma, with minutes, or with a hemisphere."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.primitives.arrays import strings, to_arrow, to_numpy
from tagger.primitives.texts import Texts, flags, trimmed

# Besides the English: oeste or ouest, øst, väst, leste and zuid. German and Dutch write O for east.
_LETTER = "[NSEWOÖØVLZnsewo]"
_NEGATIVE_LETTERS, _LATITUDE_LETTERS = "SWOVZswo", "NSZns"
_FRACTION = r"(?:[.,]\d+)?"
_DEGREE_SIGN = "(?:[°º˚]|deg)"
_MINUTE_SIGN = "['′’‘´`]"
_SECOND_SIGN = rf"(?:[\"″”“]|{_MINUTE_SIGN}{{2}})"


def _angle(name: str, letter_first: bool) -> str:
    letter = f"(?P<{name}letter>{_LETTER})"
    seconds = rf"(?:{_MINUTE_SIGN} ?|[-: m] ?)(?P<{name}seconds>[0-6]?\d{_FRACTION}) ?{_SECOND_SIGN}?"
    minutes = rf"(?P<{name}minutes>[0-6]?\d{_FRACTION}) ?(?:{seconds}|{_MINUTE_SIGN})?"
    figures = (
        rf"(?P<{name}sign>[-−–+])? ?(?:(?P<{name}whole>\d{{1,3}})(?: ?{_DEGREE_SIGN} ?|[-: d] ?){minutes}"
        rf"|(?P<{name}decimal>\d{{1,3}}{_FRACTION}) ?{_DEGREE_SIGN}?)"
    )
    return f"{letter} ?{figures}" if letter_first else f"{figures} ?{letter}?"


_ANGLES = tuple(f"^{_angle('a', first)}$" for first in (False, True))
_PAIRS = tuple(
    rf"^[(\[]? ?{_angle('a', first)}(?: ?[,;/|] *| +){_angle('b', first)} ?[)\]]?$" for first in (False, True)
)
_MARKED = rf"-?\d{{1,3}}(?:[.,]\d{{2,}}| ?{_DEGREE_SIGN}| \d\d? \d)[\d ,.°º˚'′’´\"″”]*"
# Two angles that their letters or their minutes show to be a position.
MARKED_PAIR = (
    rf"\(?(?:{_MARKED}[NSZ][ ,;/]*{_MARKED}{_LETTER}|{_MARKED}[EWO][ ,;/]*{_MARKED}[NS]"
    rf"|[NSZ] ?{_MARKED}[;/ ]*{_LETTER} ?{_MARKED}|[EWO] ?{_MARKED}[;/ ]*[NS] ?{_MARKED}"
    rf"|(?:-?\d{{1,3}} ?{_DEGREE_SIGN} ?\d[\d ,.]*{_MINUTE_SIGN}[\d ,;.'′’\"″”]*){{2}})\)?"
)
# The byte order and the kind of shape, as PostGIS and GDAL write them.
HEX_WKB = r"(?:\\x|0x)?(?i:(?:01(?:0[1-7]00|e[9a-f]03)00[02468ace]0|00[02468ace]000000[1-7])[\da-f]{32,})"
_HAS_MARK = re.compile(r"[^\d\s.,+-]|\d[ -]\d")


def read_degrees(cells: pa.StringArray) -> np.ndarray:
    """Each cell as signed degrees, or NaN. A comma is always the decimal mark, so "44,567" is not thousands."""
    degrees = plain_numbers(cells)
    if degrees is not None:
        return degrees
    texts = trimmed(cells)
    if pc.or_(pc.ends_with(texts.array, "-"), pc.ends_with(texts.array, ")")).true_count:
        # A spreadsheet's format for money may have been put on the column.
        texts = Texts(pc.replace_substring_regex(texts.array, r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$", r"-\1\2"))
    degrees = np.full(len(texts), np.nan)
    # Setting aside cells with no digit, such as "NULL", nearly always leaves plain numbers.
    pending = texts.holding("9").copy()
    bare = pending & ~texts.holding("Aaé :/")
    if (numbers := plain_numbers(pc.replace_substring(texts.where(bare), ",", "."))) is not None:
        degrees[bare] = numbers
        pending &= ~bare
    for layout in _ANGLES:
        if pending.any():
            places, parts = _extract(texts, pending, layout)
            degrees[places] = _signed_degrees(parts, "a")
            pending[places] = False
    return degrees


def read_pairs(cells: pa.StringArray) -> np.ndarray:
    """The two angles of each cell, as two rows. Where letters tell them apart, latitude is put first."""
    texts = trimmed(cells)
    pairs = np.full((2, len(texts)), np.nan)
    pending = texts.holding("9").copy()
    for layout in _PAIRS:
        if pending.any():
            places, parts = _extract(texts, pending, layout)
            found = np.array([_signed_degrees(parts, name) for name in "ab"])
            pairs[:, places] = np.where(_is_one_of(parts.field("bletter"), _LATITUDE_LETTERS), found[::-1], found)
            pending[places] = False
    return pairs


def is_marked(text: str) -> bool:
    """Whether an angle is more than a bare number."""
    return bool(_HAS_MARK.search(text))


def plain_numbers(cells: pa.StringArray) -> np.ndarray | None:
    """The cells as floats, with NaN for the empty ones. None if Arrow cannot read them all."""
    # A failed cast costs as much for each bad cell as a good one does for hundreds, so the first few are tried alone.
    filled = to_numpy(pc.binary_length(cells)) > 0
    written = cells if filled.all() else cells.filter(to_arrow(filled))
    try:
        written[:8].cast(pa.float64())
        read = to_numpy(written.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None
    if written is cells:
        return read
    numbers = np.full(len(cells), np.nan)
    numbers[filled] = read
    return numbers


def _extract(texts: Texts, chosen: np.ndarray, layout: str) -> tuple[np.ndarray, pa.StructArray]:
    parts = pc.extract_regex(texts.where(chosen), layout)
    return np.flatnonzero(chosen)[flags(parts.is_valid())], parts.drop_null()


def _signed_degrees(parts: pa.StructArray, name: str) -> np.ndarray:
    def number(part: str) -> np.ndarray:
        written = pc.replace_substring(parts.field(name + part), ",", ".")
        return to_numpy(pc.ascii_lpad(written, 1, "0").cast(pa.float64()))

    size = number("whole") + number("decimal") + number("minutes") / 60 + number("seconds") / 3600
    negative = _is_one_of(parts.field(f"{name}sign"), "-−–") | _is_one_of(
        parts.field(f"{name}letter"), _NEGATIVE_LETTERS
    )
    return np.where(negative, -size, size).round(7)


def _is_one_of(part: pa.StringArray, characters: str) -> np.ndarray:
    return flags(pc.is_in(part, strings(characters)))
