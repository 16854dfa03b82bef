"""What is public. Pages, search, the API, links, RDF and reports are all made from what these functions let through.

A table of people is held back until an editor publishes it, or some of its columns. A restricted resource is left out.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tagger.tagging.description import summarise
from tagger.tagging.records import Summary, TaggedDataset, TaggedResource
from tagger.tagging.results import Coverage, TaggedColumn, TaggedTable
from tagger.tagging.vocabulary import Vocabulary


def is_open(table: TaggedTable) -> bool:
    """Whether a table may be described in full, and serve as evidence for subjects, topics, rules and links."""
    return table.published or not table.personal


def is_held_back(table: TaggedTable, column: TaggedColumn) -> bool:
    return not (is_open(table) or column.published)


def open_tables(resources: Iterable[TaggedResource]) -> list[TaggedTable]:
    return [table for table in _unrestricted_tables(resources) if is_open(table)]


def public_dataset(tagged: TaggedDataset) -> TaggedDataset:
    record = replace(tagged.dataset, resources=tuple(each for each in tagged.dataset.resources if not each.restricted))
    return replace(tagged, dataset=record, resources=public_resources(tagged.resources))


def public_resources(resources: Iterable[TaggedResource]) -> tuple[TaggedResource, ...]:
    return tuple(readers_resource(each) for each in resources if not each.resource.restricted)


def readers_resource(resource: TaggedResource) -> TaggedResource:
    """For someone who may show the resource, but not edit it."""
    return replace(resource, tables=tuple(map(_public_table, resource.tables)))


def public_summary(resources: Sequence[TaggedResource], vocabulary: Vocabulary) -> Summary:
    """What a dataset's columns say of it. One that is held back gives at most a harmless tag, such as money."""
    tables = []
    for table in _unrestricted_tables(resources):
        harmless = (
            replace(_unexplained(column), header=None)
            for column in table.columns
            if is_held_back(table, column) and not vocabulary.any_personal(claim.id for claim in column.tags)
        )
        shown = _public_table(table)
        tables.append(replace(shown, columns=(*shown.columns, *harmless)))
    return summarise(tables, vocabulary)


def held_back_tags(resources: Sequence[TaggedResource], vocabulary: Vocabulary) -> set[str]:
    """The tags that no verdict on the whole dataset may add, since they would describe a table that is held back."""
    tables = [table for each in resources for table in each.tables]
    if all(map(is_open, tables)):
        return set()
    shown = (column for each in public_resources(resources) for table in each.tables for column in table.columns)
    personal = {tag for tag, concept in vocabulary.tags.items() if concept.personal}
    return personal - {claim.id for column in shown for claim in column.tags}


def _unrestricted_tables(resources: Iterable[TaggedResource]) -> list[TaggedTable]:
    return [table for each in resources if not each.resource.restricted for table in each.tables]


def _public_table(table: TaggedTable) -> TaggedTable:
    # Built afresh, so that a field added to tables is held back until it is named here.
    if is_open(table):
        columns = tuple(TaggedColumn(each.index, each.header, each.primitive, each.tags) for each in table.columns)
        return TaggedTable(table.name, table.rows, table.truncated, columns, table.coverage, dialect=table.dialect)
    columns = tuple(_unexplained(column) for column in table.columns if column.published)
    return TaggedTable("", table.rows, table.truncated, columns, _coarse(table.coverage))


def _unexplained(column: TaggedColumn) -> TaggedColumn:
    """Reasons quote cells and headers."""
    tags = tuple(replace(claim, reasons=()) for claim in column.tags)
    return TaggedColumn(column.index, column.header, column.primitive, tags)


def _coarse(coverage: Coverage) -> Coverage:
    """The first day and the edge of a box are each one person's value. A year or a town is nobody's."""
    start, end = (day and day[:4] for day in (coverage.start, coverage.end))
    return replace(coverage, start=start, end=end, bbox=None, place=coverage.place and coverage.place.whole_town())
