import pytest

from tagger.store.links.series import load_series, public_series, series_containing
from tests.store.links.shelf import dataset, spending


def month(number, **options):
    return dataset(
        f"m{number}", spending(number), title=f"Spending {2021 + number // 12}-{number % 12 + 1:02}", **options
    )


def names(shelf, name, *visible, **options):
    with shelf.engine.connect() as db:
        series = series_containing(db, name, *visible, **options)
    return series and [getattr(row, "name", "gap") for row in series.rows()]


def test_each_of_36_months_links_to_the_next(shelf):
    shelf.add(*map(month, range(36)))
    steps = {name: {link.step: link.other for link in links} for name, links in shelf.everything().items()}
    assert [steps[f"m{n}"][1] for n in range(35)] == [f"m{n + 1}" for n in range(35)]
    assert [steps[f"m{n + 1}"][-1] for n in range(35)] == [f"m{n}" for n in range(35)]
    with shelf.engine.connect() as db:
        (series,) = public_series(db)
    assert (series.title, series.description) == ("Spending", "36 datasets, from 2021-01 to 2023-12")


def test_a_series_keeps_its_id_as_members_come_and_go(shelf):
    shelf.add(month(0), month(1))
    with shelf.engine.connect() as db:
        (before,) = public_series(db)
    shelf.forget("m0")
    assert names(shelf, "m1") is None
    shelf.add(month(2))
    with shelf.engine.connect() as db:
        assert [member.name for member in load_series(db, before.id).members] == ["m1", "m2"]


def test_only_what_the_reader_may_see_counts(shelf):
    shelf.add(*(month(n, private=n in (2, 5)) for n in range(6)))
    assert names(shelf, "m0") == ["m0", "m1", "gap", "m3", "m4"]
    assert names(shelf, "m2") is None
    assert names(shelf, "m0", lambda ids: set(ids) - {"m5"}, include_private=True) == ["m0", "m1", "m2", "m3", "m4"]
    assert shelf.links("m1")["m3"].step == 1


@pytest.mark.slow
def test_a_dataset_leaves_when_its_links_to_both_sides_are_dismissed(shelf):
    shelf.add(*map(month, range(5)))
    shelf.say("m2", "m1", "series", False)
    assert names(shelf, "m0") == ["m0", "m1", "m2", "m3", "m4"]
    shelf.say("m2", "m3", "series", False)
    assert names(shelf, "m0") == ["m0", "m1", "gap", "m3", "m4"]


def test_the_first_stays_when_the_second_leaves(shelf):
    shelf.add(*map(month, range(4)))
    for other in ("m0", "m2"):
        shelf.say("m1", other, "series", False)
    assert names(shelf, "m0") == ["m0", "gap", "m2", "m3"]
