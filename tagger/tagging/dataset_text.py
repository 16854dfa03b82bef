"""The words of a dataset that its subjects and topics are inferred from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tagger.tagging.disclosure import is_open
from tagger.tagging.records import Dataset, ObservedTable, Summary
from tagger.tagging.results import TaggedTable

_MOST_COLUMNS, _MOST_VALUES = 15, 8
# Names say where or who, not what: "Park Road" is no park.
_NAMING_TAGS = {"location", "person", "organisation"}


@dataclass(frozen=True)
class DatasetText:
    title: str = ""
    description: str = ""
    # The names of its columns, the tags found in them, and the commonest values of its columns of categories.
    columns: Sequence[str] = ()
    tags: Sequence[str] = ()
    values: Sequence[str] = ()
    keywords: Sequence[str] = ()
    # The language that it states, and the one that its catalogue mostly uses.
    language: str = ""
    likely_language: str = ""
    publisher: str = ""
    id: str = ""


def dataset_text(
    dataset: Dataset, summary: Summary, tables: Iterable[tuple[ObservedTable, TaggedTable]] = ()
) -> DatasetText:
    """The summary is that of the open tables alone."""
    return DatasetText(
        dataset.title,
        dataset.description,
        summary.column_names,
        summary.column_tags,
        _common_values(tables),
        dataset.keywords,
        dataset.language,
        publisher=dataset.publisher,
        id=dataset.id,
    )


def _common_values(tables: Iterable[tuple[ObservedTable, TaggedTable]]) -> tuple[str, ...]:
    columns = dict.fromkeys(
        seen.examples[:_MOST_VALUES]
        for observed, table in tables
        if is_open(table)
        for seen, column in zip(observed.columns, table.columns, strict=True)
        if seen.primitive == "string"
        and 2 * seen.distinct <= seen.filled
        and _NAMING_TAGS.isdisjoint(claim.id for claim in column.tags)
    )
    return tuple(dict.fromkeys(value for values in list(columns)[:_MOST_COLUMNS] for value in values))
