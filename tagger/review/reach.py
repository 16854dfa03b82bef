"""Which tables a verdict on a column applies to."""

from collections.abc import Collection, Sequence

from tagger.review.verdicts import Subject

# Shares of column names in common. Within a dataset, a table may change a good deal and still be the one judged.
_SAME_SERIES = 0.7
_SAME_TABLE = 0.25
# "Year, Value" heads tables of anything, so a short layout says nothing of another dataset.
_TELLING_NAMES = 4


def _overlap(left: Collection[str], right: Collection[str]) -> float:
    return len(set(left) & set(right)) / len({*left, *right})


def in_series(subject: Subject, layout: Collection[str]) -> bool:
    """Whether a table of another dataset has the judged column, in much the same layout."""
    named = [key for key in layout if not key.startswith("#")]
    return subject.key in named and len(named) >= _TELLING_NAMES and _overlap(subject.layout, layout) >= _SAME_SERIES


def own_tables(subject: Subject, layouts: Sequence[Collection[str]]) -> list[int]:
    """The judged table among its dataset's tables as they are now, with the others of its series."""
    overlaps = [_overlap(subject.layout, layout) if subject.key in layout else 0.0 for layout in layouts]
    enough = max(_SAME_TABLE, min(_SAME_SERIES, max(overlaps, default=0.0)))
    return [number for number, overlap in enumerate(overlaps) if overlap >= enough]
