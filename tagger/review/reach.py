"""Which tables a verdict on a column applies to."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from tagger.primitives.conventions import CONVENTIONS
from tagger.review.verdicts import Subject, Verdict
from tagger.text import words

# Shares of column names in common. Within a dataset, a table may change a good deal and still be the one judged.
_SAME_SERIES = 0.7
_SAME_TABLE = 0.25
# "Year, Value" heads tables of anything, so a short layout must also have the same title, but for its date.
_TELLING_NAMES = 4


def _overlap(left: Collection[str], right: Collection[str]) -> float:
    return len(set(left) & set(right)) / len({*left, *right})


def in_series(subject: Subject, layout: Collection[str], title: str = "") -> bool:
    """Whether a table of another dataset, which has this title, has the judged column in much the same layout."""
    named = [key for key in layout if not key.startswith("#")]
    if subject.key not in named or _overlap(subject.layout, layout) < _SAME_SERIES:
        return False
    return len(named) >= _TELLING_NAMES or (bool(_undated(title)) and _undated(title) == _undated(subject.title))


def _undated(title: str) -> list[str]:
    return [word for word in words(title) if not word.isdigit() and word not in CONVENTIONS.months]


def own_tables(subject: Subject, layouts: Sequence[Collection[str]]) -> list[int]:
    """The judged table among its dataset's tables as they are now, with the others of its series."""
    overlaps = [_overlap(subject.layout, layout) if subject.key in layout else 0.0 for layout in layouts]
    enough = max(_SAME_TABLE, min(_SAME_SERIES, max(overlaps, default=0.0)))
    return [number for number, overlap in enumerate(overlaps) if overlap >= enough]


def publications(layout: Collection[str], own: Iterable[Verdict]) -> list[Verdict]:
    """Those that hold for a table. Once its columns change, it is no longer the table that the editor looked at."""
    return [each for each in own if each.subject.kind == "publication" and set(each.subject.layout) == set(layout)]


def verdicts_by_column(
    layouts: Sequence[Sequence[str]], own: Iterable[Verdict], others: Mapping[str, Sequence[Verdict]], title: str
) -> dict[tuple[int, str], list[Verdict]]:
    """The verdicts on each (table number, column key) of a dataset. Its own come last, and so prevail.

    `own` has the verdicts on its columns and the rejections of its tags, which reach every column.
    `others` has, by column key, the verdicts on the datasets that this one follows where they are of its series.
    """
    found: dict[tuple[int, str], list[Verdict]] = defaultdict(list)
    for number, layout in enumerate(layouts):
        for key in others.keys() & layout:
            found[number, key] += [verdict for verdict in others[key] if in_series(verdict.subject, layout, title)]
    for verdict in own:
        if verdict.subject.kind == "column":
            reached = [(number, verdict.subject.key) for number in own_tables(verdict.subject, layouts)]
        else:
            reached = [(number, key) for number, layout in enumerate(layouts) for key in layout]
        for column in reached:
            found[column].append(verdict)
    return {column: verdicts for column, verdicts in found.items() if verdicts}
