"""Many cells at once, matched against patterns without a Python loop."""

import string
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.primitives.arrays import strings, to_arrow, to_numpy
from tagger.primitives.scripts import western

# In a set of symbols "9" stands for any digit, "A" and "a" for any ASCII letter of that case,
# and "é" for anything beyond ASCII.
SYMBOLS = "9Aaé .,-/:@%()$+"
# Digits from Arabic to Khmer and in full width, and the signs for "year".
_FOREIGN = (
    r"[\x{660}-\x{669}\x{6f0}-\x{6f9}\x{966}-\x{96f}\x{9e6}-\x{9ef}\x{a66}-\x{a6f}\x{ae6}-\x{aef}\x{b66}-\x{b6f}"
    r"\x{be6}-\x{bef}\x{c66}-\x{c6f}\x{ce6}-\x{cef}\x{d66}-\x{d6f}\x{e50}-\x{e59}\x{ed0}-\x{ed9}\x{f20}-\x{f29}"
    r"\x{1040}-\x{1049}\x{17e0}-\x{17e9}\x{ff10}-\x{ff19}年년]"
)
# In UTF-8 each of those starts with one of these bytes, which no Latin letter, dash or quotation mark has.
_LEADS = b"\xd9\xdb\xe0\xe1\xe5\xeb\xef"
_LONGEST_FIGURE = 60


def _symbol_of_bytes() -> np.ndarray:
    symbols = np.arange(256, dtype=np.uint8)
    for symbol, members in (("9", string.digits), ("A", string.ascii_uppercase), ("a", string.ascii_lowercase)):
        symbols[list(members.encode())] = ord(symbol)
    symbols[128:] = ord("é")
    return symbols


@cache
def _bits(symbols: str) -> int:
    return sum(1 << SYMBOLS.index(symbol) for symbol in symbols if symbol in SYMBOLS)


SYMBOL_OF_BYTE = _symbol_of_bytes()
# The low byte of each one's bit, and the high byte.
_BITS_OF_BYTE = np.array([_bits(chr(symbol)) for symbol in SYMBOL_OF_BYTE], "<u2").view(np.uint8).reshape(-1, 2).T


@dataclass(frozen=True, eq=False)
class Pattern:
    """A regular expression (RE2) for a whole cell, with cheap tests that spare most cells from it."""

    regex: str
    # A cell must hold a symbol from each of these sets, and none from `without`. By default, a digit.
    needs: tuple[str, ...] = ("9",)
    without: str = ""
    shortest: int = 1
    longest: int = 40
    # A wider pattern that a cell must match too.
    within: "Pattern | None" = None
    # A further test of each cell that matches, such as its check digit.
    check: Callable[[str], bool] | None = None

    @cached_property
    def options(self) -> pc.MatchSubstringOptions:
        return pc.MatchSubstringOptions(f"^(?:{self.regex})$")


class Texts:
    """Strings with no nulls, and what has been worked out about them."""

    def __init__(self, array: pa.StringArray) -> None:
        self.array = array
        self._matched: dict[Pattern, np.ndarray] = {}
        self._held: dict[str, np.ndarray] = {}
        _, offsets, data = array.buffers()
        bounds = np.frombuffer(offsets, np.int32, len(array) + 1, 4 * array.offset) if len(array) else np.zeros(1, int)
        self.bytes = np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]
        self.offsets = bounds - bounds[0]
        self.lengths = bounds[1:] - bounds[:-1]

    def __len__(self) -> int:
        return len(self.array)

    def holding(self, symbols: str) -> np.ndarray:
        if symbols not in self._held:
            self._held[symbols] = self._symbols & _bits(symbols) != 0
        return self._held[symbols]

    def matching(self, pattern: Pattern) -> np.ndarray:
        if pattern not in self._matched:
            self._matched[pattern] = self._match(pattern)
        return self._matched[pattern]

    def where(self, chosen: np.ndarray) -> pa.StringArray:
        return pc.call_function("array_take", [self.array, to_arrow(chosen.nonzero()[0])])

    def translated(self, table: np.ndarray, end: bytes = b"") -> np.ndarray:
        """Each byte's item of the table. NumPy's `take` would first widen every byte to eight."""
        return np.frombuffer((self.bytes.tobytes() + end).translate(table.tobytes()), np.uint8)

    @cached_property
    def _symbols(self) -> np.ndarray:
        low, high = (np.bitwise_or.reduceat(self.translated(table, end=b" "), self.offsets) for table in _BITS_OF_BYTE)
        return (high.astype(np.uint16) << 8 | low)[:-1] * (self.lengths > 0)

    def _fitting(self, needs: tuple[str, ...], without: str) -> np.ndarray:
        found = ~self.holding(without)
        for symbols in needs:
            found &= self.holding(symbols)
        return found

    def _match(self, pattern: Pattern) -> np.ndarray:
        found = (self.lengths >= pattern.shortest) & (self.lengths <= pattern.longest)
        found &= self._fitting(pattern.needs, pattern.without)
        if pattern.within:
            found &= self.matching(pattern.within)
        if found.any():
            found[found] = flags(pc.call_function("match_substring_regex", [self.where(found)], pattern.options))
        if pattern.check and found.any():
            found[found] = [pattern.check(text) for text in self.where(found).to_pylist()]
        return found


def flags(array: pa.BooleanArray) -> np.ndarray:
    return to_numpy(array)


def in_western_figures(cells: pa.StringArray) -> pa.StringArray:
    """The cells, each as `western` gives it, and with a plain minus."""
    data = Texts(cells).bytes.tobytes()
    if b"\xe2" in data and "−".encode() in data:
        cells = pc.replace_substring(cells, "−", "-")
    if not any(lead in data for lead in _LEADS):
        return cells
    short = to_arrow(to_numpy(pc.utf8_length(cells)) <= _LONGEST_FIGURE)
    foreign = pc.and_(pc.match_substring_regex(cells, _FOREIGN), short)
    if not foreign.true_count:
        return cells
    encoded = cells.filter(foreign).dictionary_encode()
    rewritten = strings(map(western, encoded.dictionary.to_pylist()))
    return pc.replace_with_mask(cells, foreign, rewritten.take(encoded.indices))


def trimmed(cells: pa.StringArray) -> Texts:
    return Texts(in_western_figures(pc.utf8_trim_whitespace(cells)))
