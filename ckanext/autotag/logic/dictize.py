"""Results as the dictionaries that the API returns and the templates read."""

import time
from collections.abc import Iterable
from typing import Any

from ckan.plugins import toolkit as tk

from ckanext.autotag.settings import suffix
from ckanext.autotag.wording import label, locale, timestamp, visitors, worded
from tagger.errors import is_not_a_table
from tagger.links.cards import Link
from tagger.review.verdicts import WHOLE_TABLE, Verdict, column_keys
from tagger.store.failures import ListedFailure
from tagger.tagging.disclosure import is_held_back
from tagger.tagging.records import Summary, TaggedResource
from tagger.tagging.results import Claim, Coverage, TaggedTable
from tagger.tagging.vocabulary import Vocabulary
from tagger.text import fold


def claims_list(claims: Iterable[Claim], vocabulary: Vocabulary) -> list[dict[str, Any]]:
    return [
        {
            **claim.to_dict(),
            "name": claim.id + suffix(),
            "label": label(claim.id, vocabulary),
            "reasons": list(map(worded, claim.reasons)),
        }
        for claim in claims
    ]


def coverage_dict(coverage: Coverage) -> dict[str, Any]:
    source = coverage.time_source
    return {**coverage.to_dict(str(locale())), "time_source": source and worded(source)}


def summary_dict(summary: Summary, vocabulary: Vocabulary) -> dict[str, Any]:
    return {
        "subjects": claims_list(summary.subjects, vocabulary),
        "tags": claims_list(summary.tags, vocabulary),
        "topics": claims_list(summary.topics, vocabulary),
        "coverage": coverage_dict(summary.coverage),
    }


def link_dict(link: Link, vocabulary: Vocabulary) -> dict[str, Any]:
    return {**vars(link), "reason": visitors().link_reason(link.reason, link.subject, vocabulary)}


def resource_dict(
    resource_id: str, tagged: TaggedResource | None, vocabulary: Vocabulary, *, for_editor: bool
) -> dict[str, Any]:
    tables, failure, skipped = (tagged.tables, tagged.failure, tagged.skipped) if tagged else ((), None, ())
    unread = "waiting" if not failure else "not-a-table" if is_not_a_table(failure.kind) else "failed"
    return {
        "id": resource_id,
        "state": "tagged" if tables else unread,
        "read": timestamp(tagged.read_at) if tagged and tagged.read_at and tables else None,
        "failure": failure and {"kind": failure.kind, "message": worded(failure.message)},
        "tables": [_table_dict(table, vocabulary, for_editor) for table in tables],
        "skipped": [{**part.to_dict(), "message": worded(part.message)} for part in skipped],
    }


def _table_dict(table: TaggedTable, vocabulary: Vocabulary, for_editor: bool) -> dict[str, Any]:
    found = {**table.to_dict(), "coverage": coverage_dict(table.coverage)}
    for column, shown, key in zip(table.columns, found["columns"], column_keys(table.columns), strict=True):
        shown.update(key=key, tags=claims_list(column.tags, vocabulary))
        if for_editor:
            shown["held_back"] = is_held_back(table, column)
    return {**found, "personal": table.personal, "published": table.published} if for_editor else found


def failure_dict(listed: ListedFailure) -> dict[str, Any]:
    resource, failure = listed.resource, listed.failure
    return {
        "dataset": {"id": listed.dataset_id, "name": listed.name, "title": listed.title},
        "resource": resource and {"id": resource.id, "name": resource.name or resource.url},
        "kind": failure.kind,
        "message": worded(failure.message),
        "attempts": listed.attempts,
        "next_try": None if listed.retry_at is None else timestamp(max(listed.retry_at, time.time())),
        "due": listed.retry_at is not None and listed.retry_at <= time.time(),
    }


def verdict_dict(verdict: Verdict, vocabulary: Vocabulary) -> dict[str, Any]:
    subject = verdict.subject
    about: dict[str, Any] = {}
    if subject.kind == "link":
        about = {"other": subject.key, "kind": subject.value}
    elif subject.kind != "publication":
        about = {"tag": subject.value, "label": label(subject.value, vocabulary)}
    if subject.layout and subject.key != WHOLE_TABLE:
        about |= {"column": subject.key, "header": subject.header or ""}
    return {
        "id": verdict.id,
        "dataset_id": verdict.dataset_id,
        "subject": subject.kind,
        **about,
        "verdict": "publish" if subject.kind == "publication" else "accept" if verdict.accepted else "reject",
        "portal_wide": verdict.portal_wide,
        "author": verdict.author,
        "created": timestamp(verdict.created_at),
    }


def concepts_list(vocabulary: Vocabulary) -> list[dict[str, Any]]:
    subjects = {key: each for key in vocabulary.subjects if (each := vocabulary.subject(key)) and not each.off}
    found = []
    for kind, concepts in (("topic", vocabulary.topics), ("tag", vocabulary.tags), ("subject", subjects)):
        listed = (
            {
                "id": identifier,
                "name": identifier + suffix(),
                "kind": kind,
                "label": label(identifier, vocabulary),
                "definition": concept.definition and tk._(concept.definition),
                "broader": getattr(concept, "topic", None) or concept.broader,
                "close_matches": list(concept.close_matches),
            }
            for identifier, concept in concepts.items()
        )
        found += sorted(listed, key=lambda each: fold(str(each["label"])))
    return found
