"""Sketching a whole column in one pass and bounded memory. No value can be read back from a sketch."""

import re
import string
from collections import Counter

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.evidence.observation import ColumnObservation
from tagger.links.containment import FEWEST_VALUES, SAMPLE_SIZE, Sketch

_MOST_BITS = 2**19
_MOST_SEEN = 2**14
_BITS_A_VALUE = 16
_LONGEST_KEY = 80
_EXAMPLES = 32
_KEY_TYPES = frozenset({"string", "integer", "float", "postcode", "url", "vat-number", "isbn"})

_WHOLE = re.compile(r"\d{1,18}(\.0+)?", re.ASCII)
_WITH_POINT = re.compile(r"\d+\.0+")
_SEPARATORS = re.compile("[ ./-]")
_SHAPES = bytes.maketrans(f"{string.digits}{string.ascii_lowercase}".encode(), b"9" * 10 + b"a" * 26)
_PADDING = pc.TrimOptions("0 \t\u00a0")
# Odd multipliers, one for each place in a value. Stored sketches depend on them.
_MULTIPLIERS = np.cumprod(np.full(256, 0x9E3779B97F4A7C15, np.uint64))


class Accumulator:
    """Values are compared without regard to case, spaces or leading zeros, which spreadsheets drop."""

    def __init__(self, examples: list[str], decimal_point: bool, repetitive: bool, punctuated: bool = False) -> None:
        self._examples, self._decimal_point, self._repetitive = examples, decimal_point, repetitive
        self._punctuated = punctuated
        self._filled = 0
        self._smallest = np.empty(0, np.uint32)
        # Every distinct hash, until the bits take less room. A table may have thousands of columns.
        self._seen = self._smallest
        self._bits: np.ndarray | None = None

    def add(self, cells: pa.StringArray) -> None:
        if not len(cells):
            return
        offsets = _offsets(cells)
        self._filled += int(np.count_nonzero(offsets[1:] != offsets[:-1]))
        if self._repetitive:
            cells = cells.unique()
        if self._decimal_point:
            cells = pc.replace_substring_regex(cells, r"\.0+\s*$", "")
        if self._punctuated:
            cells = pc.replace_substring_regex(cells, _SEPARATORS.pattern, "")
        hashes = _hashes(pc.utf8_ltrim(pc.utf8_lower(cells), options=_PADDING))
        if self._bits is not None:
            self._bits[hashes % _MOST_BITS] = True
            hashes = hashes[hashes < self._smallest[-1]]
        merged = np.sort(np.concatenate([self._seen, hashes]))
        merged = np.concatenate([merged[:1], merged[1:][merged[1:] != merged[:-1]]])
        if self._bits is None and len(merged) > _MOST_SEEN:
            self._bits = _bits_of(merged)
        self._smallest = merged[:SAMPLE_SIZE]
        self._seen = merged if self._bits is None else self._smallest

    def result(self) -> bytes | None:
        bits = _bits_of(self._seen) if self._bits is None and len(self._seen) > SAMPLE_SIZE else self._bits
        distinct = self._distinct(bits)
        if distinct < FEWEST_VALUES:
            return None
        sketch = Sketch(self._filled, distinct, self._smallest.astype("<u4").tobytes(), **_form(self._examples))
        if bits is not None and sketch.key_like:
            size = min(_MOST_BITS, 1 << (distinct * _BITS_A_VALUE).bit_length())
            folded = bits.reshape(-1, size).any(axis=0)
            bitmap = np.packbits(folded, bitorder="little").tobytes()
            sketch = msgspec.structs.replace(sketch, bitmap=bitmap, bits_set=float(folded.mean()))
        return msgspec.msgpack.encode(sketch)

    def _distinct(self, bits: np.ndarray | None) -> int:
        if bits is None:
            return len(self._smallest)
        # Counting the empty bits is the closer estimate for as long as there are some.
        empty = 1 - np.count_nonzero(bits) / _MOST_BITS
        estimate = -_MOST_BITS * np.log(empty) if empty > 0.001 else SAMPLE_SIZE * 2**32 / (int(self._smallest[-1]) + 1)
        return min(max(round(estimate), SAMPLE_SIZE + 1), self._filled)


def _bits_of(hashes: np.ndarray) -> np.ndarray:
    bits = np.zeros(_MOST_BITS, bool)
    bits[hashes % _MOST_BITS] = True
    return bits


def sketch_accumulator(observed: ColumnObservation, sample: pa.StringArray) -> Accumulator | None:
    """None for a column that no tag could make a key of: flags, decimals, dates and prose."""
    if observed.distinct < FEWEST_VALUES or observed.primitive not in _KEY_TYPES:
        return None
    if observed.filled < len(sample):
        sample = sample.filter(pc.binary_length(sample).cast(pa.bool_()))
    # The first rows and the last show a counter, and the range of a sorted column.
    ends = [sample] if len(sample) <= _EXAMPLES else [sample[: _EXAMPLES // 2], sample[-_EXAMPLES // 2 :]]
    examples = [value for end in ends for cell in end.to_pylist() if (value := cell.strip().lower())]
    # Some programs write whole numbers as 12.0.
    decimal_point = observed.primitive in ("integer", "float") and all(map(_WITH_POINT.fullmatch, examples))
    if (observed.primitive == "float" and not decimal_point) or sum(map(len, examples)) >= _LONGEST_KEY * len(examples):
        return None
    # One publisher writes a register number with its dots and dashes, and another without.
    punctuated = not decimal_point and observed.evidence.get("check_digits") in (("organisation",), ("either",))
    if punctuated:
        examples = [_SEPARATORS.sub("", value) for value in examples]
    return Accumulator(examples, decimal_point, 2 * observed.distinct < observed.filled, punctuated)


def _offsets(values: pa.StringArray) -> np.ndarray:
    return np.frombuffer(values.buffers()[1], np.int32, len(values) + 1, 4 * values.offset)


def _hashes(values: pa.StringArray) -> np.ndarray:
    """A 32-bit hash of each value that is not blank, the same on every machine."""
    if not (text_buffer := values.buffers()[2]):
        return np.empty(0, np.uint32)
    offsets = _offsets(values)
    text = np.frombuffer(text_buffer, np.uint8)[offsets[0] : offsets[-1]]
    offsets = offsets - offsets[0]
    if not (visible := text > ord(" ")).all():
        text, offsets = text[visible], offsets - np.searchsorted(np.flatnonzero(~visible), offsets)
    lengths = offsets[1:] - offsets[:-1]
    places = np.arange(len(text), dtype=np.uint8) - offsets[:-1].astype(np.uint8).repeat(lengths)
    sums = np.add.reduceat(_MULTIPLIERS.take(places) * text, offsets[:-1][lengths > 0])
    sums = (sums ^ sums >> 31) * 0xBF58476D1CE4E5B9
    sums = (sums ^ sums >> 29) * 0x94D049BB133111EB
    return (sums >> 32).astype(np.uint32)


def _form(examples: list[str]) -> dict:
    numbers = [int(value.partition(".")[0]) for value in examples if _WHOLE.fullmatch(value)]
    if 2 * len(numbers) > len(examples):
        steps = Counter(map(int.__sub__, numbers[1:], numbers))
        ordered = sorted(numbers)
        low, middle, high = ordered[0], ordered[len(ordered) // 2], ordered[-1]
        return {
            "shape": "9" * len(str(middle)),
            "numbers": (low, middle, high),
            "counter": steps[1] > 0.8 * len(numbers),
        }
    shapes = [value.encode().translate(_SHAPES, b" ") for value in examples]
    shape = Counter(shapes).most_common(1)[0][0].decode()
    prefix, count = Counter(value[:2] for value in examples).most_common(1)[0]
    return {"shape": shape, "prefix": prefix if count > 0.7 * len(examples) else ""}
