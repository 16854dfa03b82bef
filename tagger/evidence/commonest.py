"""The shapes of values, such as "Aa 99" for "Ward 12", and the words in them."""

import numpy as np

from tagger.evidence.bags import Bag, heaviest, split
from tagger.evidence.sample import Sample
from tagger.evidence.words import Words, span_hashes, spans
from tagger.primitives.texts import SYMBOL_OF_BYTE

_SHAPES, LONGEST_SHAPE = 3, 12
_WORDS, _LONGEST_WORD = 12, 24

_SHAPE_OF_BYTE = SYMBOL_OF_BYTE.copy()
_SHAPE_OF_BYTE[128:] = ord("a")
_SHAPE_OF_BYTE[:32] = ord(" ")


def value_shapes(sample: Sample) -> list[Bag]:
    """Runs of letters are cut short, but each digit counts."""
    symbols = sample.values.translated(_SHAPE_OF_BYTE)
    offsets = sample.values.offsets
    repeated = np.zeros(len(symbols) + 1, bool)
    repeated[1:-1] = (symbols[1:] == symbols[:-1]) & (symbols[1:] != ord("9"))
    repeated[offsets] = False
    kept = np.flatnonzero(~repeated[:-1])
    bounds = np.searchsorted(kept, offsets)
    shapes, starts, lengths = symbols[kept], bounds[:-1], np.minimum(np.diff(bounds), LONGEST_SHAPE)
    chosen = heaviest(sample.column, span_hashes(shapes, starts, lengths), sample.weights, _SHAPES)
    return split(spans(shapes, starts[chosen], lengths[chosen], "ascii"), sample.column[chosen], len(sample))


def value_words(sample: Sample, words: Words) -> list[Bag]:
    usable = np.flatnonzero(words.lengths <= _LONGEST_WORD)
    value = words.text[usable]
    chosen = usable[heaviest(sample.column[value], words.hashes[usable], sample.weights[value], _WORDS)]
    return split(words.spelt(chosen), sample.column[words.text[chosen]], len(sample))
