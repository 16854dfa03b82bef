"""Matching one file of records against another, or against itself."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from tagger.errors import AutotagError
from tagger.links.matching.blocking import near_pairs
from tagger.links.matching.comparisons import Comparisons, Record, Records
from tagger.links.matching.matcher import Matcher, weights


@dataclass(frozen=True)
class RecordFile:
    """Rows that share an id are versions of one record."""

    name: str
    fields: tuple[str, ...]
    ids: Sequence[str]
    rows: Sequence[Record]


@dataclass(frozen=True)
class Candidates:
    """Pairs of records, closest first. Records are numbered through both files, and `ids` names them."""

    comparisons: Comparisons
    left: np.ndarray
    right: np.ndarray
    closeness: np.ndarray
    ids: Sequence[str] = ()
    two_files: bool = False

    def __len__(self) -> int:
        return len(self.left)

    def take(self, pairs: np.ndarray) -> "Candidates":
        taken = self.comparisons.take(pairs), self.left[pairs], self.right[pairs], self.closeness[pairs]
        return Candidates(*taken, self.ids, self.two_files)

    def id_pairs(self) -> list[tuple[str, str]]:
        return [(self.ids[a], self.ids[b]) for a, b in zip(self.left.tolist(), self.right.tolist(), strict=True)]

    def believed(self, matcher: Matcher, margins: np.ndarray | None = None) -> np.ndarray:
        """The places of the pairs that match."""
        margins = matcher.margins(self.comparisons) if margins is None else margins
        above = np.flatnonzero(margins > 0)
        return self._one_each(above[np.argsort(-margins[above], kind="stable")]) if matcher.one_to_one else above

    def _one_each(self, ranked: np.ndarray) -> np.ndarray:
        """As if taking pairs best first while both records are free, but all the uncontested ones at once."""
        chosen = [ranked[:0]]
        while len(ranked):
            left, right, ranks = self.left[ranked], self.right[ranked], np.arange(len(ranked))
            first = np.full(len(self.ids), len(ranked))
            np.minimum.at(first, left, ranks)
            np.minimum.at(first, right, ranks)
            won = (first[left] == ranks) & (first[right] == ranks)
            chosen.append(ranked[won])
            first[left[won]] = first[right[won]] = -1
            ranked = ranked[(first[left] >= 0) & (first[right] >= 0)]
        return np.concatenate(chosen)


def field_name(header: str) -> str:
    """Columns pair by name, whatever its case and spacing."""
    return " ".join(header.casefold().split())


def shared_fields(left: RecordFile, right: RecordFile | None) -> list[str]:
    fields = [field for field in left.fields if field in (right or left).fields]
    if not fields:
        raise AutotagError(f"{left.name} and {(right or left).name} have no column name in common, after their ids.")
    return fields


def record_numbers(left: RecordFile, right: RecordFile | None) -> dict[tuple[int, str], int]:
    """By file, 0 or 1, and id."""
    names = dict.fromkeys((side, name) for side, file in enumerate((left, right)) if file for name in file.ids)
    return {name: number for number, name in enumerate(names)}


def find_candidates(left: RecordFile, right: RecordFile | None) -> Candidates:
    files = [left, right] if right else [left]
    records = Records([row for file in files for row in file.rows])
    numbers = record_numbers(left, right)
    owners = np.array([numbers[side, name] for side, file in enumerate(files) for name in file.ids], int)
    ours, theirs, closeness = near_pairs(records, shared_fields(left, right), len(left.rows) if right else None)
    order = np.argsort(-closeness, kind="stable")
    ours, theirs, closeness = ours[order], theirs[order], closeness[order]
    ours, theirs = np.where(owners[ours] < owners[theirs], [ours, theirs], [theirs, ours])
    # Of several versions of a record, the closest stands for it.
    kept = np.sort(np.unique(owners[ours] * len(numbers) + owners[theirs], return_index=True)[1])
    kept = kept[owners[ours[kept]] != owners[theirs[kept]]]
    ours, theirs, ids = ours[kept], theirs[kept], [name for _, name in numbers]
    return Candidates(
        Comparisons(records, ours, theirs), owners[ours], owners[theirs], closeness[kept], ids, bool(right)
    )


def match_records(matcher: Matcher, left: RecordFile, right: RecordFile | None = None) -> list[tuple[str, str]]:
    """The ids of the matching pairs, in the order of the left file."""
    named = tuple(replace(each, field=field_name(each.field)) for each in matcher.properties)
    matcher = replace(matcher, properties=named)
    for file in (left, right or left):
        if absent := [field for field in matcher.fields if field not in file.fields]:
            raise AutotagError(f"{file.name} has no column {absent[0]!r}, which the matcher compares.")
    candidates = _within_reach(matcher, find_candidates(left, right))
    matches = candidates.take(candidates.believed(matcher))
    return matches.take(np.lexsort((matches.right, matches.left))).id_pairs()


def _within_reach(matcher: Matcher, candidates: Candidates) -> Candidates:
    """Weigh the weightiest properties first, dropping each pair once the rest could not lift it to the threshold."""
    tables = {each: weights(each.low, each.high, each.cutoff) for each in matcher.properties}
    hope = np.full(len(candidates), sum(tables[each].max() for each in matcher.properties) - matcher.bar + 1e-3)
    for each in sorted(matcher.properties, key=lambda each: -np.ptp(tables[each])):
        hope += each.evidence(candidates.comparisons) - tables[each].max()
        candidates, hope = candidates.take(np.flatnonzero(hope > 0)), hope[hope > 0]
    return candidates
