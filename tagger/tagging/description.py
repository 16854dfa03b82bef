"""From tagged columns and curators' verdicts to what is said of a table and a dataset. It needs no model."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import unquote

from tagger.coverage.names import named_time
from tagger.coverage.places.clues import NO_SETTING, Setting
from tagger.coverage.summary import merge_coverage, table_coverage
from tagger.messages import Message
from tagger.tagging.personal import describes_people
from tagger.tagging.records import ObservedTable, Summary, TaggedResource
from tagger.tagging.results import Claim, TaggedColumn, TaggedTable
from tagger.tagging.rollup import dataset_tags
from tagger.tagging.vocabulary import Vocabulary

# Enough for any table that a person would search for, and a bound on the search index.
_MOST_COLUMN_NAMES = 500
_LONGEST_COLUMN_NAME = 200


def describe_table(
    observed: ObservedTable, columns: Sequence[TaggedColumn], setting: Setting = NO_SETTING
) -> TaggedTable:
    """All that is known of a table. `disclosure` says how much of it is public."""
    # The gazetteer needs NumPy, which a web process otherwise does without.
    from tagger.coverage.places.locating import located

    coverage = located(table_coverage(columns, observed.extents), columns, observed.clues, setting)
    personal = describes_people(columns, observed.columns)
    return TaggedTable(
        observed.name, observed.rows, observed.truncated, tuple(columns), coverage, personal, dialect=observed.dialect
    )


def name_in_url(address: str) -> str:
    return unquote(re.split(r"[/\\]", address.partition("?")[0])[-1])


def dated_by_file(tables: Sequence[TaggedTable], address: str, label: str = "") -> tuple[TaggedTable, ...]:
    """Tables that give no time take it from their own name, their resource's or their file's."""
    file = name_in_url(address)
    dated: list[TaggedTable] = []
    for table in tables:
        names = [
            (Message("the name of the sheet or layer"), "" if table.name in file else table.name),
            (Message("the resource's name"), label),
            (Message("the file's name"), file),
        ]
        dated += _dated([table], names)
    return tuple(dated)


def dated_by_names(resources: Sequence[TaggedResource], title: str) -> tuple[TaggedResource, ...]:
    """The title counts only if no table has a time, since it would otherwise widen what the data show."""
    tables = [dated_by_file(each.tables, each.resource.url, each.resource.name) for each in resources]
    if not any(table.coverage.start for each in tables for table in each):
        tables = [_dated(each, [(Message("the title"), title)]) for each in tables]
    return tuple(replace(resource, tables=each) for resource, each in zip(resources, tables, strict=True))


def _dated(tables: Sequence[TaggedTable], names: Sequence[tuple[Message, str]]) -> tuple[TaggedTable, ...]:
    return tuple(replace(table, coverage=named_time(table.coverage, names)) for table in tables)


def summarise(tables: Sequence[TaggedTable], vocabulary: Vocabulary) -> Summary:
    """What these tables say of their dataset."""
    columns = [column for table in tables for column in table.columns]
    names = dict.fromkeys(column.header[:_LONGEST_COLUMN_NAME] for column in columns if column.header)
    return Summary(
        tags=dataset_tags(tables, vocabulary),
        coverage=merge_coverage([table.coverage for table in tables]),
        column_names=tuple(names)[:_MOST_COLUMN_NAMES],
        column_tags=tuple(sorted({claim.id for column in columns for claim in column.tags})),
    )


def completed(summary: Summary, inferred: Sequence[Claim], vocabulary: Vocabulary) -> Summary:
    """Add the subjects, the topics and rules' tags."""
    claims: dict[str, Claim] = {}
    for claim in (*summary.claims, *(each for each in inferred if each.origin != "guess")):
        if claim.id not in claims or claim.probability > claims[claim.id].probability:
            claims[claim.id] = claim
    return with_claims(summary, list(claims.values()), vocabulary)


def with_claims(summary: Summary, claims: Sequence[Claim], vocabulary: Vocabulary) -> Summary:
    # A curator may have accepted a concept of a thesaurus that has since been removed.
    claims = [each for each in claims if each.origin != "curator" or ":" not in each.id or vocabulary.concept(each.id)]
    subjects = {claim.id: subject for claim in claims if (subject := vocabulary.subject(claim.id))}
    shown = [claim for claim in claims if claim.id in subjects and not subjects[claim.id].off]
    return replace(
        summary,
        subjects=tuple(sorted(shown, key=lambda claim: -claim.probability)),
        tags=tuple(claim for claim in claims if claim.id not in vocabulary.topics and claim.id not in subjects),
        topics=tuple(claim for claim in claims if claim.id in vocabulary.topics),
    )
