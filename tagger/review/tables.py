"""A dataset's tables as its curators have corrected and published them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from tagger.review.corrections import corrected_column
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
    """By the model's tags, or by a personal one that a curator gave. Correcting a tag never lifts the flag."""
    personal = {
        index: [each for each in verdicts if each.accepted and vocabulary.any_personal([each.subject.value])]
        for index, verdicts in said.items()
    }
    readings = [columns, corrected_columns(columns, personal, vocabulary)]
    for index, verdicts in personal.items():
        readings += [corrected_columns(columns, personal | {index: [each]}, vocabulary) for each in verdicts[:-1]]
    return any(describes_people(each, observed.columns) for each in readings)


def with_publications(table: TaggedTable, own: Iterable[Verdict]) -> TaggedTable:
    if not table.personal:
        return table
    keys = column_keys(table.columns)
    published = {verdict.subject.key for verdict in publications(keys, own)}
    columns = (replace(column, published=key in published) for key, column in zip(keys, table.columns, strict=True))
    return replace(table, columns=tuple(columns), published=WHOLE_TABLE in published)
