"""Verdicts applied to the model's claims, oldest first, so that the last word stands."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tagger.review.verdicts import NO_TAG, Verdict
from tagger.tagging.results import Claim, TaggedColumn
from tagger.tagging.vocabulary import Vocabulary


def corrected_column(column: TaggedColumn, verdicts: Iterable[Verdict], vocabulary: Vocabulary) -> TaggedColumn:
    tags = column.tags
    for verdict in verdicts:
        tag = verdict.subject.value
        if verdict.accepted:
            tags = () if tag == NO_TAG else tuple(_curated(each) for each in (tag, *vocabulary.broader(tag)))
        elif any(claim.id == tag for claim in tags):
            # The broader tags only followed from the narrowest, and a narrower one implies the rejected one.
            tags = ()
    return replace(column, tags=tags)


def corrected_claims(claims: Sequence[Claim], verdicts: Iterable[Verdict]) -> tuple[Claim, ...]:
    kept = {claim.id: claim for claim in claims}
    for verdict in verdicts:
        tag = verdict.subject.value
        if verdict.accepted:
            kept[tag] = _curated(tag)
        else:
            kept.pop(tag, None)
    return tuple(kept.values())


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
    last_word = {verdict.subject.key: verdict.accepted for verdict in verdicts}
    return {tag for tag, accepted in last_word.items() if not accepted}


def _curated(tag: str) -> Claim:
    return Claim(tag, 1.0, origin="curator")
