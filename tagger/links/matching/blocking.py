"""The few pairs worth comparing, found through an index of the records' rarest keys."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

import numpy as np
from scipy.sparse import csr_array, hstack

from tagger.links.matching.comparisons import Records
from tagger.links.matching.terms import by_rarity, row_products, term_matrix

# A record looks up its keys, rarest first, until it has met this many others. So the work is linear in the records.
LOOKUPS = 400
# It keeps this many of them, and any more that are nearly as close as the closest: a cluster of copies.
NEIGHBOURS = 6
_NEARLY = 0.85
_TOO_FAR = 0.2
_SHORT_WORDS = 4
_MAX_WORDS = 60
_COMBINED_FIELDS = 6
_ROWS_AT_ONCE = 5_000
# Thai, Lao, Japanese and Chinese put no spaces between words, so each two characters stand for one.
_UNSPACED_COUPLE = re.compile(r"(?=([\u0e00-\u0eff\u3040-\u9fff]{2}))")


def near_pairs(records: Records, fields: Sequence[str], first_right: int | None) -> tuple[np.ndarray, ...]:
    """Left rows, right rows and their closeness from 0 to 1.

    Rows from `first_right` on are the second file. With None, there is one file and left < right.
    """
    words = _scaled_to_unit(hstack([_field_keys(records, field) for field in fields], format="csr"))
    keys = hstack([words, *_combined_keys(records, fields)], format="csr")
    if first_right is None:
        ours, theirs = _neighbours(keys, keys, same_file=True)
    else:
        lefts, rights = keys[:first_right], keys[first_right:]
        forward, backward = _neighbours(lefts, rights), _neighbours(rights, lefts)
        ours, theirs = np.r_[forward[0], backward[1]], np.r_[forward[1], backward[0]] + first_right
    pairs = np.unique((np.minimum(ours, theirs) * len(records) + np.maximum(ours, theirs))[ours != theirs])
    left, right = np.divmod(pairs, len(records))
    batches = (slice(start, start + 10 * _ROWS_AT_ONCE) for start in range(0, len(pairs), 10 * _ROWS_AT_ONCE))
    return left, right, np.concatenate([[], *(row_products(words, left[each], right[each]) for each in batches)])


def _keys(value: str) -> list[str]:
    words = value.split(maxsplit=_MAX_WORDS)[:_MAX_WORDS]
    if not value.isascii():
        words += _UNSPACED_COUPLE.findall(value)[:_MAX_WORDS]
    if len(words) <= _SHORT_WORDS:
        # A slip in a short value leaves no word intact, but seldom touches both ends of one.
        return [f"={value}", *words, *(f"<{word[:4]}" for word in words), *(f">{word[-4:]}" for word in words)]
    return [f"={value}", *words, *map(" ".join, pairwise(words[: 2 * _SHORT_WORDS]))]


def _field_keys(records: Records, field: str) -> csr_array:
    values, positions = records.field(field)
    # The row after the last value is empty, and is where position -1 leads.
    keys = by_rarity(term_matrix(_keys(value) if value else () for value in [*values, ""])[positions])
    return keys * np.float32(_entropy(positions))


def _entropy(positions: np.ndarray) -> float:
    """A field of few values, such as a year, says less about which record this is."""
    filled = positions[positions >= 0]
    shares = np.bincount(filled) / max(len(filled), 1)
    return 0.1 - float(shares @ np.log(shares))


def _scaled_to_unit(matrix: csr_array) -> csr_array:
    matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(matrix.indptr))
    return matrix


def _combined_keys(records: Records, fields: Sequence[str]) -> Iterator[csr_array]:
    """In a large file every first name and every town is common, but the two together are not."""
    columns = sorted((records.field(field)[1] for field in fields), key=_entropy, reverse=True)
    groups = [*combinations(columns[:_COMBINED_FIELDS], 2), columns]
    for group in groups:
        codes = np.zeros(len(records), int)
        for positions in group:
            codes = np.unique(codes * (len(records) + 1) + positions + 1, return_inverse=True)[1]
        filled = np.array(group) >= 0
        rows = np.flatnonzero(filled.any(axis=0) if group is columns else filled.all(axis=0))
        weights = np.full(len(rows), 0.5 / np.sqrt(len(groups)), np.float32)
        yield csr_array((weights, (rows, codes[rows])), shape=(len(records), codes.max(initial=0) + 1))


def _neighbours(askers: csr_array, others: csr_array, same_file: bool = False) -> tuple[np.ndarray, np.ndarray]:
    index = others.T.tocsr()
    holders = np.diff(index.indptr)
    found = [np.zeros((2, 0), int)]
    for start in range(0, askers.shape[0], _ROWS_AT_ONCE):
        batch = askers[start : start + _ROWS_AT_ONCE].tocoo()
        shared = np.flatnonzero(holders[batch.col] > same_file)
        shared = shared[np.argsort(batch.row[shared].astype(int) * (others.shape[0] + 1) + holders[batch.col[shared]])]
        rows, keys = batch.row[shared], batch.col[shared]
        spent = _running_total(holders[keys], rows)
        affordable = spent <= LOOKUPS
        probes = csr_array((batch.data[shared][affordable], (rows[affordable], keys[affordable])), shape=batch.shape)
        found.append(_closest(probes @ index, start, same_file))
        crowded = ~affordable & (spent == holders[keys])
        found.append(_some_holders(index, start + rows[crowded], keys[crowded]))
    ours, theirs = np.concatenate(found, axis=1)
    return ours, theirs


def _running_total(amounts: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Starting again at each row; `rows` is sorted."""
    totals = np.cumsum(amounts, dtype=int)
    return totals - (totals - amounts)[np.searchsorted(rows, np.arange(rows.max(initial=0) + 1))[rows]]


def _closest(scores: csr_array, start: int, same_file: bool) -> np.ndarray:
    met = scores.tocoo()
    score = np.where(same_file & (met.row + start == met.col), 0, met.data)
    best = np.full(scores.shape[0], 1e-9, score.dtype)
    np.maximum.at(best, met.row, score)
    share = score / best[met.row]
    near = np.flatnonzero(share >= _TOO_FAR)
    near = near[np.argsort(2.0 * met.row[near] - share[near], kind="stable")]
    rank = _running_total(np.ones(len(near), int), met.row[near])
    # Only a close neighbour is a copy; a crowd of equally distant ones is no better than a few of them.
    near = near[(rank <= NEIGHBOURS) | ((share[near] >= _NEARLY) & (score[near] >= 0.3))]
    return np.array([met.row[near] + start, met.col[near]])


def _some_holders(index: csr_array, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Where even a record's rarest key is common, as with a thousand copies, it meets a few who hold that key."""
    holders = np.diff(index.indptr)[keys, None]
    places = index.indptr[keys, None] + (rows[:, None] + np.arange(1, NEIGHBOURS + 1)) % holders
    return np.array([np.repeat(rows, NEIGHBOURS), index.indices[places].ravel()])
