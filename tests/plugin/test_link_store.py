"""The tests of the link store again, on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from ckanext.autotag.database import engine
from tagger.store.links import lists
from tagger.store.links.schema import ranked
from tests.store.links.shelf import WARDS, Shelf, dataset
from tests.store.links.test_kinds import *  # noqa: F403
from tests.store.links.test_upkeep import *  # noqa: F403
from tests.store.links.test_verdicts import *  # noqa: F403


@pytest.fixture
def shelf(portal):
    return Shelf(engine())


def test_two_processes_share_the_ranking_and_neither_waits(shelf, monkeypatch):
    shelf.link(shelf.save(*(dataset(f"parks-{number}", {"Ward": WARDS}) for number in range(4))), rank=False)
    rank, shares = lists.rank, []

    def rank_beside_another(db, numbers, include_private):
        if numbers:
            shares.append(set(numbers))
        if numbers and len(shares) == 1:
            pool.submit(lists.rank_outdated, engine()).result(timeout=10)
        return rank(db, numbers, include_private)

    monkeypatch.setattr(lists, "AT_ONCE", 2)
    monkeypatch.setattr(lists, "rank", rank_beside_another)
    with ThreadPoolExecutor(1) as pool:
        assert lists.rank_outdated(engine())
    with engine().connect() as db:
        stored = [row.number for row in db.execute(ranked.select())]
    assert [len(each) for each in shares] == [2, 2]
    assert sorted(stored) == sorted(shares[0] | shares[1])
