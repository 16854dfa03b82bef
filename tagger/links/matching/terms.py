"""Texts as sparse rows of the terms that they hold."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count

import numpy as np
from scipy.sparse import csr_array


def term_matrix(documents: Iterable[Iterable[Hashable]]) -> csr_array:
    """One row a document, with a 1 for each of its terms."""
    codes: defaultdict[Hashable, int] = defaultdict(count().__next__)
    columns: list[int] = []
    ends = [0]
    for terms in documents:
        columns.extend(map(codes.__getitem__, terms))
        ends.append(len(columns))
    shape = (len(ends) - 1, max(len(codes), 1))
    matrix = csr_array((np.ones(len(columns), np.float32), np.array(columns, np.int32), np.array(ends)), shape=shape)
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix


def by_rarity(matrix: csr_array) -> csr_array:
    """Rows of length 1 in which rare terms weigh most, so that the product of two rows is their cosine."""
    holders = np.bincount(matrix.indices, minlength=matrix.shape[1])
    weighted = matrix.copy()
    weighted.data = np.log1p(matrix.shape[0] / holders[matrix.indices]).astype(np.float32)
    weighted.data /= np.repeat(np.sqrt(weighted.power(2).sum(axis=1)), np.diff(matrix.indptr))
    return weighted


def row_products(matrix: csr_array, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return matrix[left].multiply(matrix[right]).sum(axis=1)


def trigrams(text: str) -> list[str]:
    padded = f" {text} "
    return [padded[start : start + 3] for start in range(len(text))]
