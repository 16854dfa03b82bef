"""What the public is told of a table, so that a portal does not become an index of personal data."""

from dataclasses import replace

from tagger.tagging.results import TaggedColumn, TaggedTable


def public_table(table: TaggedTable) -> TaggedTable:
    return replace(table, personal=False, columns=tuple(map(_public_column, table.columns)))


def _public_column(column: TaggedColumn) -> TaggedColumn:
    if column.held_back:
        # A primitive type such as "email" would give the tag away.
        return TaggedColumn(column.index, column.header, "string", ())
    return TaggedColumn(column.index, column.header, column.primitive, column.tags)
