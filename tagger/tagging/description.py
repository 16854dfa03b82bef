"""From tagged columns and curators' verdicts to what is said of a table and a dataset. It needs no model."""

from collections.abc import Collection, Sequence, Set
from dataclasses import replace

from tagger.coverage.summary import merge_coverage, table_coverage
from tagger.tagging.personal import describes_people
from tagger.tagging.records import ObservedTable, Summary
from tagger.tagging.results import Claim, TaggedColumn, TaggedTable
from tagger.tagging.rollup import dataset_tags
from tagger.tagging.vocabulary import Vocabulary

# Enough for any table that a person would search for, and a bound on the search index.
_MOST_COLUMN_NAMES = 500
_LONGEST_COLUMN_NAME = 200


def describe_table(
    observed: ObservedTable,
    columns: Sequence[TaggedColumn],
    vocabulary: Vocabulary,
    released: Collection[int] | None = None,
) -> TaggedTable:
    """`released` has the indexes of the columns that an editor has accepted. Without it, nothing is held back."""
    personal = describes_people(columns, observed.columns)
    if personal and released is not None:
        columns = [
            replace(column, held_back=True)
            if column.index not in released and vocabulary.any_personal(claim.id for claim in column.tags)
            else column
            for column in columns
        ]
    coverage = table_coverage([column for column in columns if not column.held_back], observed.extents)
    return TaggedTable(
        observed.name, observed.rows, observed.truncated, tuple(columns), coverage, personal, dialect=observed.dialect
    )


def summarise(tables: Sequence[TaggedTable], vocabulary: Vocabulary, rejected: Set[str] = frozenset()) -> Summary:
    """What the columns say of their dataset, leaving out those held back or rejected for the whole dataset."""
    shown = [replace(table, columns=tuple(c for c in table.columns if not c.held_back)) for table in tables]
    names = dict.fromkeys(c.header[:_LONGEST_COLUMN_NAME] for table in shown for c in table.columns if c.header)
    if rejected:
        shown = [
            replace(table, columns=tuple(c for c in table.columns if not c.tags or c.tags[0].id not in rejected))
            for table in shown
        ]
    column_tags = {claim.id for table in shown for column in table.columns for claim in column.tags}
    return Summary(
        tags=dataset_tags(shown, vocabulary),
        coverage=merge_coverage([table.coverage for table in tables]),
        column_names=tuple(names)[:_MOST_COLUMN_NAMES],
        column_tags=tuple(sorted(column_tags - rejected)),
    )


def completed(summary: Summary, inferred: Sequence[Claim], vocabulary: Vocabulary) -> Summary:
    """Add the subjects, the topics and rules' tags."""
    claims: dict[str, Claim] = {}
    for claim in (*summary.claims, *inferred):
        if claim.id not in claims or claim.probability > claims[claim.id].probability:
            claims[claim.id] = claim
    return with_claims(summary, list(claims.values()), vocabulary)


def with_claims(summary: Summary, claims: Sequence[Claim], vocabulary: Vocabulary) -> Summary:
    subjects = {claim.id: subject for claim in claims if (subject := vocabulary.subject(claim.id))}
    shown = [claim for claim in claims if claim.id in subjects and not subjects[claim.id].off]
    return replace(
        summary,
        subjects=tuple(sorted(shown, key=lambda claim: -claim.probability)),
        tags=tuple(claim for claim in claims if claim.id not in vocabulary.topics and claim.id not in subjects),
        topics=tuple(claim for claim in claims if claim.id in vocabulary.topics),
    )
