"""The words of many cells, found and hashed as arrays of bytes."""

from functools import cache

import numpy as np
import pyarrow.compute as pc

from tagger.primitives.arrays import strings, to_arrow
from tagger.primitives.texts import SYMBOL_OF_BYTE, Texts
from tagger.text import fold

_IS_LETTER = np.isin(SYMBOL_OF_BYTE, [ord(symbol) for symbol in "Aaé"])
_LOWER_LETTER = (np.frombuffer(bytes(range(256)).lower(), np.uint8) * _IS_LETTER).astype(np.uint8)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], dtype=np.uint64)
_SHORTEST_START = 3
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Words:
    """Runs of letters, in lower case and without accents. "St. Étienne 2" has the words "st" and "etienne"."""

    def __init__(self, texts: Texts) -> None:
        folded = _without_accents(texts)
        self._letters = folded.translated(_LOWER_LETTER)
        inside = self._letters != 0
        boundary = np.zeros(len(inside) + 1, bool)
        boundary[folded.offsets] = True
        outside = np.concatenate(([True], ~inside, [True]))
        self._starts = np.flatnonzero(inside & (outside[:-2] | boundary[:-1]))
        self.lengths = np.flatnonzero(inside & (outside[2:] | boundary[1:])) + 1 - self._starts
        self._firsts = np.searchsorted(self._starts, folded.offsets)
        # For each text, how many words it has; for each word, which text it is in and where among its words.
        self.counts = np.diff(self._firsts)
        self.text = np.repeat(np.arange(len(texts)), self.counts)
        self.place = np.arange(len(self.text)) - self._firsts[self.text]
        self.hashes = span_hashes(self._letters, self._starts, self.lengths)

    def per_text(self, of_words: np.ndarray) -> np.ndarray:
        """A sum for each text."""
        return np.bincount(self.text, of_words, len(self.counts))

    def text_hashes(self) -> np.ndarray:
        """One hash for each text, of its words in order."""
        running = np.concatenate((np.zeros(1, np.uint64), np.cumsum(_mixed(self.hashes + self.place.view(np.uint64)))))
        return np.diff(running[self._firsts])

    def ending_in(self, chosen: np.ndarray, endings: tuple[str, ...]) -> np.ndarray:
        """Which of these words are compounds with one of the endings, judged by their last eight letters."""
        found = np.zeros(len(chosen), bool)
        padded = np.concatenate((np.zeros(8, np.uint8), self._letters))
        lengths = self.lengths[chosen]
        tails = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))[self._starts[chosen] + lengths]
        for size, known in _tails(endings).items():
            cut = tails >> np.uint64(64 - 8 * size)
            found |= (known.take(np.searchsorted(known, cut), mode="clip") == cut) & (lengths >= size + _SHORTEST_START)
        return found

    def spelt(self, chosen: np.ndarray) -> list[str]:
        return spans(self._letters, self._starts[chosen], self.lengths[chosen], "utf-8")


@cache
def _tails(endings: tuple[str, ...]) -> dict[int, np.ndarray]:
    """By length, the last bytes of each ending as a number."""
    tails = [ending.encode()[-8:] for ending in endings]
    return {
        size: np.sort(np.array([int.from_bytes(tail, "little") for tail in tails if len(tail) == size], np.uint64))
        for size in set(map(len, tails))
    }


def span_hashes(data: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Hashes of each span's length and first and last eight bytes, so that a long span costs no more than a short."""
    padded = np.concatenate((data, np.zeros(8, np.uint8)))
    eights: np.ndarray = np.ndarray(len(data) + 1, "<u8", padded, strides=(1,))
    head = eights[starts] & _FIRST_BYTES[np.minimum(lengths, 8)]
    tail = eights[starts + np.maximum(lengths - 8, 0)] * (lengths > 8)
    return _mixed(_mixed(head) + tail + lengths.astype(np.uint64))


def spans(data: np.ndarray, starts: np.ndarray, lengths: np.ndarray, encoding: str) -> list[str]:
    """Spans of bytes that hold no line break, as strings."""
    ends = np.cumsum(lengths + 1)
    sources = np.arange(lengths.sum() + len(lengths)) + np.repeat(starts - (ends - lengths - 1), lengths + 1)
    joined = data.take(sources, mode="clip")
    joined[ends - 1] = ord("\n")
    return joined.tobytes().decode(encoding).split("\n")[:-1]


def _mixed(numbers: np.ndarray) -> np.ndarray:
    numbers = numbers * _ODD
    return (numbers ^ (numbers >> np.uint64(29))) * _ODD


def _without_accents(texts: Texts) -> Texts:
    accented = texts.holding("é")
    if not accented.any():
        return texts
    folded = strings(map(fold, texts.where(accented).to_pylist()))
    spaced = pc.replace_substring_regex(folded, r"[\x{80}-\x{bf}\x{2000}-\x{2bff}\x{fffd}]", " ")
    return Texts(pc.replace_with_mask(texts.array, to_arrow(accented), spaced))
