"""A column's sketch, and how much of one column two sketches say is in another."""

import struct
from bisect import bisect_right
from functools import cached_property

import msgspec

SAMPLE_SIZE = 256
# Fewer values than this agree by chance.
FEWEST_VALUES = 5
# Real keys have a few repeats, such as "vacant" or "deleted".
_KEY_UNIQUENESS = 0.8
# How often a bitmap may hold a whole sample of values that were never put in it.
_CHANCE = 1e-6
_FIRST_FEW = 8


class Sketch(msgspec.Struct, frozen=True, dict=True):
    filled: int
    # Exact up to `SAMPLE_SIZE`, and an estimate beyond.
    distinct: int
    # The smallest hashes, in rising order. Every column picks the same values, so samples can be compared.
    sample: bytes
    # A bit for every value, and the share of bits set. Kept for a column that outgrows the sample and is key-like.
    bitmap: bytes = b""
    bits_set: float = 1.0
    # The commonest form of a value, such as "a99999999", and the two characters that most begin with.
    shape: str = ""
    prefix: str = ""
    # For whole numbers: the lowest, the middle one and the highest, among the sampled rows.
    numbers: tuple[int, int, int] | None = None
    # Goes up by one from row to row.
    counter: bool = False

    @property
    def key_like(self) -> bool:
        return self.distinct >= _KEY_UNIQUENESS * self.filled

    @cached_property
    def hashes(self) -> tuple[int, ...]:
        return struct.unpack(f"<{len(self.sample) // 4}I", self.sample)

    @cached_property
    def members(self) -> frozenset[int]:
        return frozenset(self.hashes)

    @cached_property
    def first_few(self) -> tuple[int, ...]:
        return struct.unpack_from(f"<{min(len(self.sample) // 4, _FIRST_FEW)}I", self.sample)


def read_sketch(packed: bytes) -> Sketch:
    return msgspec.msgpack.decode(packed, type=Sketch)


def containment(part: Sketch, whole: Sketch) -> float:
    """The share of the different values of `part` that are in `whole`, or 0 if the sketches cannot tell."""
    # Most pairs have nothing in common. A column largely in another fails this less than once in 10,000 times.
    if whole.distinct <= SAMPLE_SIZE and whole.members.isdisjoint(part.first_few):
        return 0.0
    hashes = part.hashes
    if whole.distinct > SAMPLE_SIZE:
        if whole.bits_set ** len(hashes) < _CHANCE:
            return _share_in_bitmap(hashes, whole)
        hashes = hashes[: bisect_right(hashes, whole.hashes[-1])]
    if len(hashes) < FEWEST_VALUES:
        return 0.0
    return len(whole.members.intersection(hashes)) / len(hashes)


def _share_in_bitmap(hashes: tuple[int, ...], whole: Sketch) -> float:
    bitmap, size = whole.bitmap, len(whole.bitmap)
    found = sum(bitmap[(each >> 3) % size] >> (each & 7) & 1 for each in hashes) / len(hashes)
    # A value that is absent still lands on a set bit now and then.
    return max(0.0, (found - whole.bits_set) / (1 - whole.bits_set))
