"""Ways to say how alike two values are, from 0 to 1. To add one, write it and list it in `COMPARATORS`.

A comparator is given a field's different cleaned values once. It returns a function that compares many pairs of them,
by position, and gives NaN where it has no opinion.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
from rapidfuzz.distance import JaroWinkler, Levenshtein
from rapidfuzz.process import cpdist

from tagger.links.matching.terms import by_rarity, row_products, term_matrix, trigrams

Compare = Callable[[np.ndarray, np.ndarray], np.ndarray]
Comparator = Callable[[Sequence[str]], Compare]
Split = Callable[[str], Iterable[str]]

# The comparators that look at spelling cost the square of the length, so they read only the start of a long text.
MAX_CHARACTERS = 300
MAX_WORDS = 8
_DECIMAL = re.compile(r"-?\d{1,30}(\.\d+)?")


def exact(values: Sequence[str]) -> Compare:
    return lambda left, right: (left == right).astype(float)


def levenshtein(values: Sequence[str]) -> Compare:
    starts = np.array([value[:MAX_CHARACTERS] for value in values], object)
    return lambda left, right: cpdist(starts[left], starts[right], scorer=Levenshtein.normalized_similarity)


def numeric(values: Sequence[str]) -> Compare:
    """The smaller number as a share of the larger."""
    numbers = np.array([float(value) if _DECIMAL.fullmatch(value) else np.nan for value in values])

    def compare(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        larger = np.maximum(np.abs(numbers[left]), np.abs(numbers[right]))
        return np.maximum(1 - np.abs(numbers[left] - numbers[right]) / np.where(larger == 0, 1, larger), 0)

    return compare


def same_numbers(values: Sequence[str]) -> Compare:
    """Whether two texts mention the same numbers, which tells one year's edition from the next."""
    codes = {frozenset[int](): 0}
    mentioned = np.array(
        [codes.setdefault(frozenset(map(int, re.findall(r"\d{1,30}", value))), len(codes)) for value in values]
    )
    return lambda left, right: np.where(mentioned[left] | mentioned[right], mentioned[left] == mentioned[right], np.nan)


def shared_terms(split: Split, size_of_pair: Callable, values: Sequence[str]) -> Compare:
    terms = term_matrix(map(split, values))
    sizes = np.diff(terms.indptr)
    return lambda left, right: row_products(terms, left, right) / size_of_pair(sizes[left], sizes[right])


def rare_terms(split: Split, values: Sequence[str]) -> Compare:
    return partial(row_products, by_rarity(term_matrix(map(split, values))))


def closest_words(word_similarity: Callable[[np.ndarray, np.ndarray], np.ndarray], values: Sequence[str]) -> Compare:
    """The mean, over the words of both values, of how close each comes to a word of the other."""
    codes: dict[str, int] = {}
    grid = np.full((len(values), MAX_WORDS), -1)
    for row, value in zip(grid, values, strict=True):
        first = value[:MAX_CHARACTERS].split()[:MAX_WORDS]
        row[: len(first)] = [codes.setdefault(word, len(codes)) for word in first]
    grid = grid[:, : (grid >= 0).sum(axis=1).max(initial=1)]
    words = np.array(list(codes), object)

    def compare(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        ours, theirs = grid[left][:, :, None], grid[right][:, None, :]
        present = (ours >= 0) & (theirs >= 0)
        couples, places = np.unique((ours * len(words) + theirs)[present], return_inverse=True)
        closeness = np.zeros(present.shape, np.float32)
        closeness[present] = word_similarity(words[couples // len(words)], words[couples % len(words)])[places]
        total = closeness.max(axis=1).sum(axis=1) + closeness.max(axis=2).sum(axis=1)
        return total / ((ours >= 0).sum(axis=(1, 2)) + (theirs >= 0).sum(axis=(1, 2)))

    return compare


def _name_parts(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """An initial stands for any name that it begins; other parts must be spelt nearly alike."""
    spelling = cpdist(ours, theirs, scorer=Levenshtein.normalized_similarity, score_cutoff=0.6)
    our_start, their_start = ours.astype("U2"), theirs.astype("U2")
    initial = (our_start == their_start.astype("U1")) | (their_start == our_start.astype("U1"))
    return np.maximum(spelling, 0.85 * initial)


def _trigrams_of_start(value: str) -> list[str]:
    return trigrams(value[:MAX_CHARACTERS])


def _mean(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    return (ours + theirs) / 2


# These judge a pair by its two values alone, so the answer does not change as a catalogue grows.
PAIRWISE: dict[str, Comparator] = {
    "exact": exact,
    "levenshtein": levenshtein,
    "jaro-winkler": partial(closest_words, partial(cpdist, scorer=JaroWinkler.similarity)),
    "dice": partial(shared_terms, str.split, _mean),
    "trigrams": partial(shared_terms, _trigrams_of_start, _mean),
    "contains": partial(shared_terms, str.split, np.minimum),
    "numeric": numeric,
    "same-numbers": same_numbers,
    "person-name": partial(closest_words, _name_parts),
}
COMPARATORS: dict[str, Comparator] = PAIRWISE | {
    "rare-words": partial(rare_terms, str.split),
    "rare-trigrams": partial(rare_terms, _trigrams_of_start),
}
