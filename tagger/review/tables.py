"""A dataset's tables as its curators have corrected and published them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from tagger.review.corrections import corrected_column, with_tag
from tagger.review.reach import publications
from tagger.review.verdicts import WHOLE_TABLE, Verdict, column_keys
from tagger.tagging.personal import describes_people
from tagger.tagging.records import ObservedTable
from tagger.tagging.results import TaggedColumn, TaggedTable
from tagger.tagging.vocabulary import Vocabulary


def corrected_columns(
    columns: Sequence[TaggedColumn], said: Mapping[int, Sequence[Verdict]], vocabulary: Vocabulary
) -> list[TaggedColumn]:
    """`said` is by column index."""
    return [corrected_column(each, said[each.index], vocabulary) if each.index in said else each for each in columns]


def ever_described_people(
    observed: ObservedTable,
    columns: Sequence[TaggedColumn],
    said: Mapping[int, Sequence[Verdict]],
    vocabulary: Vocabulary,
) -> bool:
    """By the model's tags, or by a personal one that a column once had.

    So correcting a tag never lifts the flag, not even after a model has learnt from the correction.
    """
    once: dict[int, list[str]] = {}
    for index, verdicts in said.items():
        tags = (tag for each in verdicts for tag in (each.subject.was, each.subject.value if each.accepted else ""))
        if personal := [tag for tag in dict.fromkeys(tags) if vocabulary.any_personal([tag])]:
            once[index] = personal
    latest = {index: tags[-1] for index, tags in once.items()}
    readings = [
        {},
        *([latest] if once else []),
        *(latest | {at: tag} for at, tags in once.items() for tag in tags[:-1]),
    ]
    return any(
        describes_people(
            [with_tag(c, tags[c.index], vocabulary) if c.index in tags else c for c in columns], observed.columns
        )
        for tags in readings
    )


def with_publications(table: TaggedTable, own: Iterable[Verdict]) -> TaggedTable:
    if not table.personal:
        return table
    keys = column_keys(table.columns)
    published = {verdict.subject.key for verdict in publications(keys, own)}
    columns = (replace(column, published=key in published) for key, column in zip(keys, table.columns, strict=True))
    return replace(table, columns=tuple(columns), published=WHOLE_TABLE in published)
