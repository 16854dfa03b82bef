"""From a dataset's candidates to its short list: one link for each other dataset, of the closest kind that holds."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from tagger.links.cards import KINDS, Card, Finding, JoinColumn, Kind, Link
from tagger.links.joins import find_join
from tagger.links.related import find_related
from tagger.links.series import find_series

MOST_LINKS: dict[Kind, int] = {"duplicate": 10, "series": 8, "joinable": 12, "related": 5}
_CONFIRMED = "Confirmed by an editor"


@dataclass(frozen=True)
class Neighbour:
    id: str
    name: str
    private: bool
    card: Card
    # Empty unless the index suggests a join.
    join_columns: Sequence[JoinColumn]
    # What the matcher found, and what curators said of each kind of link.
    duplicate: Finding | None
    verdicts: Mapping[str, bool]


def rank_links(
    card: Card, columns: Sequence[JoinColumn], weights: Mapping[str, float], neighbours: Iterable[Neighbour]
) -> list[Link]:
    """By kind, then best first. Private datasets are capped apart, so that they take no public one's place."""
    found = [(each, finding) for each in neighbours if (finding := _judged(card, columns, weights, each))]
    found.sort(key=lambda pair: (KINDS.index(pair[1].kind), -round(pair[1].score, 4), pair[0].name, pair[0].id))
    links = []
    taken: Counter[tuple[Kind, bool]] = Counter()
    seen = set()
    for other, finding in found:
        verdict = other.verdicts.get(finding.kind)
        if finding.kind in ("series", "related") and other.card.content:
            # A second listing of a dataset already shown, or dismissed, would only take up room.
            listing = (other.private, other.card.title, other.card.content)
            if listing in seen and not verdict:
                continue
            seen.add(listing)
        if verdict is not False and taken[finding.kind, other.private] < MOST_LINKS[finding.kind]:
            taken[finding.kind, other.private] += 1
            shown = replace(finding, score=round(finding.score, 4))
            links.append(Link(other.id, other.name, other.card.title, **vars(shown)))
    return links


def _judged(
    card: Card, columns: Sequence[JoinColumn], weights: Mapping[str, float], other: Neighbour
) -> Finding | None:
    if other.duplicate and other.verdicts.get("duplicate") is False:
        # Not the same after all, so at most another edition.
        finding = find_series(card, other.card)
    else:
        finding = (
            other.duplicate
            or find_series(card, other.card)
            or find_join(card, columns, other.card, other.join_columns)
            or find_related(card, other.card, weights)
        )
    confirmed = next((kind for kind in KINDS if other.verdicts.get(kind)), None)
    if confirmed is None:
        return finding
    return replace(finding, score=1.0) if finding and finding.kind == confirmed else Finding(confirmed, 1.0, _CONFIRMED)
