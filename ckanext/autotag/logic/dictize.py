"""Results as the dictionaries that the API returns and the templates read."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from ckan.plugins import toolkit as tk

from ckanext.autotag.settings import suffix
from tagger.review.verdicts import NO_TAG, Verdict, column_keys
from tagger.tagging.disclosure import is_held_back
from tagger.tagging.records import Summary, TaggedResource
from tagger.tagging.results import Claim, TaggedTable
from tagger.tagging.vocabulary import Vocabulary


def timestamp(seconds: float) -> str:
    """In UTC and with no zone, as CKAN writes its own."""
    return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None).isoformat(timespec="seconds")


def label(tag: str, vocabulary: Vocabulary) -> str:
    return tk._("None of the tags") if tag == NO_TAG else tk._(vocabulary.label(tag))


def claims_list(claims: Iterable[Claim], vocabulary: Vocabulary) -> list[dict[str, Any]]:
    return [{**claim.to_dict(), "name": claim.id + suffix(), "label": label(claim.id, vocabulary)} for claim in claims]


def summary_dict(summary: Summary, vocabulary: Vocabulary) -> dict[str, Any]:
    return {
        "tags": claims_list(summary.tags, vocabulary),
        "topics": claims_list(summary.topics, vocabulary),
        "coverage": summary.coverage.to_dict(),
    }


def resource_dict(
    resource_id: str, tagged: TaggedResource | None, vocabulary: Vocabulary, *, for_editor: bool
) -> dict[str, Any]:
    tables, failure = (tagged.tables, tagged.failure) if tagged else ((), None)
    return {
        "id": resource_id,
        "state": "tagged" if tables else "failed" if failure else "waiting",
        "failure": failure and {"kind": failure.kind, "message": failure.message},
        "tables": [_table_dict(table, vocabulary, for_editor) for table in tables],
    }


def _table_dict(table: TaggedTable, vocabulary: Vocabulary, for_editor: bool) -> dict[str, Any]:
    found = table.to_dict()
    for column, shown, key in zip(table.columns, found["columns"], column_keys(table.columns), strict=True):
        shown.update(key=key, tags=claims_list(column.tags, vocabulary))
        if for_editor:
            shown["held_back"] = is_held_back(table, column)
    return {**found, "personal": table.personal} if for_editor else found


def verdict_dict(verdict: Verdict, vocabulary: Vocabulary) -> dict[str, Any]:
    subject = verdict.subject
    if subject.kind == "link":
        about = {"other": subject.key, "kind": subject.value}
    else:
        about = {"tag": subject.value, "label": label(subject.value, vocabulary)}
    if subject.kind == "column":
        about |= {"column": subject.key, "header": subject.header or ""}
    return {
        "id": verdict.id,
        "dataset_id": verdict.dataset_id,
        "subject": subject.kind,
        **about,
        "verdict": "accept" if verdict.accepted else "reject",
        "portal_wide": verdict.portal_wide,
        "author": verdict.author,
        "created": timestamp(verdict.created_at),
    }


def concepts_list(vocabulary: Vocabulary) -> list[dict[str, Any]]:
    return [
        {
            "id": identifier,
            "name": identifier + suffix(),
            "kind": kind,
            "label": tk._(concept.label),
            "definition": tk._(concept.definition),
            "broader": concept.broader,
            "close_matches": list(concept.close_matches),
        }
        for kind, concepts in (("topic", vocabulary.topics), ("tag", vocabulary.tags))
        for identifier, concept in sorted(concepts.items(), key=lambda item: item[1].label.casefold())
    ]
