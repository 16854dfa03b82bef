"""From a dataset's candidates to its links: one for each other dataset, of the closest kind that holds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

import msgspec

from tagger.links.cards import KINDS, Card, Finding, JoinColumn
from tagger.links.joins import find_join
from tagger.links.related import find_related
from tagger.links.series import Edition, Period
from tagger.messages import Message, PeriodCode

_MOST_RELATED = 20


class Neighbour(msgspec.Struct, frozen=True, gc=False):
    id: str
    card: Card
    # Empty unless the index suggests a join.
    join_columns: Sequence[JoinColumn]
    # What the matcher found.
    duplicate: Finding | None


def rank_links(
    card: Card, columns: Sequence[JoinColumn], rarities: Mapping[str, float], neighbours: Iterable[Neighbour]
) -> list[tuple[Neighbour, Finding]]:
    """By kind, then best first. A duplicate may be there again as an edition, in case a curator rejects it."""
    neighbours = sorted(neighbours, key=lambda each: each.id)
    editions = {each.id: each for each in neighbours if is_another_edition(card, each.card)}
    found = list(_series_links(card.edition, list(editions.values()))) if card.edition else []
    for each in neighbours:
        finding = each.duplicate
        if not (finding or each.id in editions):
            finding = find_join(card, columns, each.card, each.join_columns) or find_related(card, each.card, rarities)
        if finding:
            found.append((each, finding))
    found.sort(key=lambda pair: (KINDS.index(pair[1].kind), -round(pair[1].score, 4)))
    # A second listing of a dataset, or a second edition of another series, would only take up room.
    related: dict[object, tuple[Neighbour, Finding]] = {}
    for other, finding in found:
        if finding.kind == "related":
            related.setdefault(_thing(other), (other, finding))
    return [pair for pair in found if pair[1].kind != "related"] + list(related.values())[:_MOST_RELATED]


def _thing(other: Neighbour) -> object:
    if other.card.edition:
        return other.card.edition.series
    return (other.card.title, other.card.content or other.card.publisher)


def is_another_edition(card: Card, other: Card) -> bool:
    ours, theirs = card.edition, other.edition
    return bool(ours and theirs and ours.series == theirs.series and ours.position != theirs.position)


def _series_links(own: Edition, others: Sequence[Neighbour]) -> Iterator[tuple[Neighbour, Finding]]:
    """One for each edition, the nearest first and the next before the previous."""
    editions = {each.card.edition.position: (each, each.card.edition) for each in others[::-1] if each.card.edition}
    positions = sorted([own.position, *editions])
    for step, position in enumerate(positions, -positions.index(own.position)):
        if step:
            other, edition = editions[position]
            score = 0.9 + 0.1 / (abs(step) + 0.5 * (step < 0))
            yield other, Finding("series", score, _series_reason(own, edition), step=step)


def _series_reason(own: Edition, other: Edition) -> Message:
    if other.position[0] != own.position[0] or not own.period:
        period = PeriodCode(other.period or "")
        return Message("The same for {edition}", edition=tuple(filter(None, (other.place, period))) or other.title)
    return _period_reason(other.period, later=other.position > own.position)


@lru_cache(maxsize=1024)
def _period_reason(period: Period | None, later: bool) -> Message:
    if later:
        return Message("A later edition: {period}", period=PeriodCode(period or ""))
    return Message("An earlier edition: {period}", period=PeriodCode(period or ""))
