"""Verdicts applied to the model's claims, in order of precedence, so that the last word stands."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from tagger.review.reach import own_tables
from tagger.review.verdicts import NO_TAG, Subject, Verdict, column_keys
from tagger.tagging.disclosure import held_back_tags, is_held_back
from tagger.tagging.records import TaggedResource
from tagger.tagging.results import Claim, TaggedColumn
from tagger.tagging.vocabulary import Vocabulary


def corrected_column(column: TaggedColumn, verdicts: Iterable[Verdict], vocabulary: Vocabulary) -> TaggedColumn:
    for verdict in verdicts:
        if verdict.accepted:
            column = with_tag(column, verdict.subject.value, vocabulary)
        elif any(claim.id == verdict.subject.value for claim in column.tags):
            # The broader tags only followed from the narrowest, and a narrower one implies the rejected one.
            column = replace(column, tags=())
    return column


def with_tag(column: TaggedColumn, tag: str, vocabulary: Vocabulary) -> TaggedColumn:
    return replace(column, tags=() if tag == NO_TAG else tuple(map(_curated, (tag, *vocabulary.broader(tag)))))


def corrected_claims(
    claims: Sequence[Claim], verdicts: Iterable[Verdict], vocabulary: Vocabulary, of_columns: Collection[str] = ()
) -> tuple[Claim, ...]:
    """`of_columns` has the tags that columns still bear once they are corrected, which a newer verdict gave them."""
    kept = {claim.id: claim for claim in claims}
    for verdict in _last_words(verdicts):
        tag = verdict.subject.value
        if verdict.accepted:
            kept[tag] = _curated(tag)
        else:
            kept = {
                each: claim
                for each, claim in kept.items()
                if each in of_columns or tag not in (each, *vocabulary.broader(each))
            }
    brought = [parent for tag, claim in kept.items() if claim.origin == "curator" for parent in vocabulary.broader(tag)]
    return (*kept.values(), *(_curated(tag) for tag in dict.fromkeys(brought) if tag not in kept))


def column_corrections(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Those of a dataset's verdicts that change columns: their own, and each rejection of a tag that still stands."""
    standing = _last_words(each for each in verdicts if each.subject.kind == "tag")
    return [each for each in verdicts if each.subject.kind == "column" or (not each.accepted and each in standing)]


def unpublished_acceptances(
    verdicts: Iterable[Verdict], resources: Sequence[TaggedResource], vocabulary: Vocabulary
) -> list[Verdict]:
    """Those that accept a personal tag which stays held back. In the first release, accepting it published it."""
    tags = held_back_tags(resources, vocabulary)
    columns = {
        (key, column.tags[0].id)
        for table in (table for each in resources for table in each.tables)
        for key, column in zip(column_keys(table.columns), table.columns, strict=True)
        if is_held_back(table, column) and vocabulary.any_personal(claim.id for claim in column.tags)
    }

    def is_unpublished(subject: Subject) -> bool:
        return subject.value in tags if subject.kind == "tag" else (subject.key, subject.value) in columns

    return [each for each in _last_words(verdicts) if each.accepted and is_unpublished(each.subject)]


def overruling(new: Verdict, verdicts: Iterable[Verdict], vocabulary: Vocabulary) -> Verdict | None:
    """The sysadmin's verdict on the same dataset that an editor's would go against."""
    if new.portal_wide:
        return None
    standing = _last_words(each for each in verdicts if each.portal_wide)
    return next((each for each in reversed(standing) if _conflict(each, new, vocabulary)), None)


def topics_following_subjects(
    before: Sequence[Claim], after: Sequence[Claim], rejected: set[str], vocabulary: Vocabulary
) -> tuple[Claim, ...]:
    """A topic goes with the last of its subjects, and a curator's subject brings its topic unless that was rejected."""

    def topics_of(claims: Iterable[Claim]) -> set[str]:
        return {subject.topic for claim in claims if (subject := vocabulary.subject(claim.id)) and subject.topic}

    unfounded = topics_of(before) - topics_of(after)
    kept = {claim.id: claim for claim in after if claim.id not in unfounded or claim.origin != "model"}
    brought = topics_of(claim for claim in after if claim.origin == "curator") - rejected - kept.keys()
    return (*kept.values(), *map(_curated, sorted(brought)))


def rejected_tags(verdicts: Iterable[Verdict]) -> set[str]:
    return {verdict.subject.value for verdict in _last_words(verdicts) if not verdict.accepted}


def rejects_time(verdicts: Iterable[Verdict], vocabulary: Vocabulary) -> bool:
    """Then no year in a title or a file's name may take the place of the rejected one."""
    return any("time" in (tag, *vocabulary.broader(tag)) for tag in rejected_tags(verdicts))


def _last_words(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """Without those that a later verdict on the same tag or link reverses or repeats."""
    last: dict[Subject, Verdict] = {}
    for verdict in verdicts:
        last.pop(verdict.subject, None)
        last[verdict.subject] = verdict
    return list(last.values())


def _conflict(one: Verdict, other: Verdict, vocabulary: Vocabulary) -> bool:
    kinds = {one.subject.kind, other.subject.kind}
    if not kinds <= {"column", "tag"}:
        return one.subject == other.subject and one.accepted != other.accepted
    if kinds == {"column"}:
        if one.subject.key != other.subject.key or not own_tables(one.subject, [other.subject.layout]):
            return False
        if one.accepted and other.accepted:
            return one.subject.value != other.subject.value
    if one.accepted == other.accepted:
        return False
    accepted, rejected = (one.subject, other.subject) if one.accepted else (other.subject, one.subject)
    # A dataset may hold a tag that one of its columns does not.
    if (accepted.kind, rejected.kind) == ("tag", "column") and one.accepted:
        return False
    return rejected.value in (accepted.value, *vocabulary.broader(accepted.value))


def _curated(tag: str) -> Claim:
    return Claim(tag, 1.0, origin="curator")
