"""Links and series as one user may see them, in that user's language."""

from collections import Counter
from collections.abc import Sequence

from ckan import model
from sqlalchemy.engine import Connection

from ckanext.autotag.logic.access import linkable, visible_links
from tagger.links.cards import Kind, Link
from tagger.links.series import Series
from tagger.store.links.series import load_series, series_containing

# Of each kind, on a dataset's page. Of a series it has the previous and the next.
_ON_THE_PAGE: dict[Kind, int] = {"duplicate": 3, "series": 3, "joinable": 5, "related": 5}
_ONE_MORE = {kind: most + 1 for kind, most in _ON_THE_PAGE.items()}


def page_links(db: Connection, dataset_id: str, user: model.User | None) -> tuple[list[Link], set[Kind]]:
    """The few that a dataset's page shows, and the kinds of which there are more."""
    links = visible_links(db, dataset_id, user, _ONE_MORE)
    beside = _previous_and_next(db, dataset_id, user, [link for link in links if link.step])
    shown, counts = list(beside), Counter[Kind]()
    for link in links:
        if not link.step:
            counts[link.kind] += 1
            shown += [link] * (counts[link.kind] <= _ON_THE_PAGE[link.kind])
    return shown, {kind for kind, count in counts.items() if count > _ON_THE_PAGE[kind]}


def visible_series(
    db: Connection, user: model.User | None, *, series_id: str = "", dataset_id: str = ""
) -> Series | None:
    find = load_series if series_id else series_containing
    return find(db, series_id or dataset_id, lambda ids: linkable(db, ids, user), include_private=user is not None)


def _previous_and_next(db: Connection, dataset_id: str, user: model.User | None, links: Sequence[Link]) -> list[Link]:
    sides = [[link for link in links if link.step < 0], [link for link in links if link.step > 0]]
    # Private editions are counted apart from public ones, so only the whole series tells which is nearer.
    if len({link.step for link in links}) < len(links) and (series := visible_series(db, user, dataset_id=dataset_id)):
        places = {member.id: place for place, member in enumerate(series.members)}
        own = places[dataset_id]
        return [min(side, key=lambda link: abs(places.get(link.other, 2**31) - own)) for side in sides if side]
    return [min(side, key=lambda link: abs(link.step)) for side in sides if side]
