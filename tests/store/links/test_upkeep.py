import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
import sqlalchemy as sa
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tagger.links.cards import MOST_LINKS
from tagger.store.links import schema
from tagger.store.removal import clear
from tagger.store.saving import hide
from tests.store.links.shelf import WARDS, dataset, spending

# Larger than the index's reach in every block, so that arrivals part pairs and removals mend them.
CROWD = [
    *(dataset(f"copy-{n}", spending(0), title="Spending", private=n % 5 == 0) for n in range(15)),
    *(
        dataset(f"edition-{n}", spending(n), title=f"Spending {2000 + n}", subject="public-spending")
        for n in range(1, 16)
    ),
    *(dataset(f"{thing}s", {"Ward": WARDS[:30] * 2, thing: range(60)}) for thing in ("tree", "bench", "bin")),
    dataset("wards", {"Ward code": WARDS}),
]


def state(shelf):
    with shelf.engine.connect() as db:
        rows = [sorted(db.execute(table.select())) for table in (schema.pair, schema.posting)]
    return shelf.everything(most=None), shelf.everything(include_private=True, most=None), rows


def emptied(shelf):
    with shelf.engine.begin() as db:
        clear(db)
    return shelf


@pytest.mark.slow
@settings(max_examples=6, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(order=st.permutations(range(len(CROWD))), size=st.integers(2, 9), gone=st.sets(st.integers(0, 33), max_size=8))
def test_links_depend_only_on_which_datasets_there_are(shelf, order, size, gone):
    # Some come first as something else, and some leave.
    emptied(shelf).add(*(dataset(CROWD[n][0].record.id, spending(0), title="Spending") for n in order[-3:]))
    for start in range(0, len(order), size):
        shelf.add(*(CROWD[n] for n in order[start : start + size]))
    shelf.forget(*(CROWD[n][0].record.id for n in gone))
    piecemeal = state(shelf)
    emptied(shelf).add(*(each for n, each in enumerate(CROWD) if n not in gone))
    assert piecemeal == state(shelf)


def varied(rng, name):
    """From few enough words, subjects and codes that every kind of list overflows."""
    words = ["".join(rng.choices("bcdfg", k=2)) + rng.choice(["ark", "ilt"]) for _ in range(3)]
    title = rng.choice([f"Fines {rng.randrange(1950, 2030)}", words[0], f"{words[0]} {words[1]} common"])
    codes = rng.choice([WARDS, WARDS[:30] * 2, [*range(2, 42)], [*range(2, 22)] * 2, ["none"] * 2])
    columns = {"Ward": codes, words[2]: [rng.randrange(50)] * len(codes)}
    subject = rng.choice(["trees", "parking", None])
    return dataset(name, columns, title=title, subject=subject, private=rng.random() < 0.1)


@pytest.mark.slow
def test_a_change_drops_every_stored_list_that_it_alters_but_not_all(shelf):
    def lists():
        with shelf.engine.connect() as db:
            return {(row.number, bytes(row.public), bytes(row.private)) for row in db.execute(schema.ranked.select())}

    rng = Random(0)
    shelf.add(*(varied(rng, f"d{n}") for n in range(200)))
    for turn in range(9):
        name = f"d{rng.randrange(200) if turn % 3 else 200 + turn}"
        if turn % 3 == 2:
            shelf.forget(name)
        else:
            shelf.link(shelf.save(varied(rng, name)), rank=False)
        kept = lists()
        with shelf.engine.begin() as db:
            db.execute(schema.ranked.delete())
        shelf.link([])
        assert kept
        assert kept <= lists()


def test_links_are_the_same_before_their_lists_are_stored(shelf):
    shelf.link(shelf.save(*CROWD), rank=False)
    before = state(shelf)
    shelf.link([])
    assert shelf.count(schema.ranked) == len(CROWD)
    assert before == state(shelf)


@pytest.mark.slow
def test_workers_at_once_give_the_links_that_one_would(shelf):
    ids = shelf.save(*CROWD)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(shelf.link, [ids[start::12] for start in range(12)]))
    together = state(shelf)
    emptied(shelf).add(*CROWD)
    assert together == state(shelf)


@pytest.mark.slow
def test_five_hundred_files_of_one_layout_give_capped_lists(shelf):
    shelf.add(
        *(dataset(f"return-{n}", spending(n), title=f"Return {1900 + n // 12}-{n % 12 + 1:02}") for n in range(500))
    )
    links = shelf.everything()
    assert {len(each) for each in links.values()} == {MOST_LINKS["series"]}
    assert {"return-399", "return-401"} <= {link.other for link in links["return-400"]}
    assert shelf.count(schema.pair) < 500 * 5


@pytest.mark.slow
def test_private_datasets_change_nothing_that_the_public_sees(shelf):
    shelf.add(*CROWD)
    before = shelf.everything()
    shelf.add(*(dataset(f"secret-{n}", spending(n % 2), title="Spending", private=True) for n in range(40)))
    shelf.add(dataset("secret-wards", {"Ward code": WARDS, "Risk": WARDS[::-1]}, private=True))
    after = shelf.everything()
    public = [result.record.id for result, _ in CROWD if not result.record.private]
    assert [after[name] for name in public] == [before[name] for name in public]
    with_private = shelf.links("trees", include_private=True)
    assert "secret-wards" in with_private
    assert with_private.keys() > shelf.links("trees").keys()


def test_a_dataset_hidden_or_forgotten_leaves_every_list_at_once(shelf):
    shelf.add(*CROWD)
    leaving = {"wards", "copy-1", "edition-3", "edition-4"}
    assert leaving <= {link.other for links in shelf.everything().values() for link in links}
    with shelf.engine.begin() as db:
        hide(db, ["wards", "copy-1", "edition-3"])
    shelf.forget("edition-4")
    assert not leaving & {link.other for links in shelf.everything().values() for link in links}


@pytest.mark.slow
def test_a_process_that_shows_links_loads_no_numerical_library():
    check = "import sys, tagger.store.links.reading; print(*{'pyarrow', 'scipy', 'pandas'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=True).stdout == "\n"


def test_reading_takes_the_same_few_queries_for_any_number(shelf):
    shelf.add(*CROWD)
    queries = []
    sa.event.listen(shelf.engine, "before_cursor_execute", note := lambda *call: queries.append(call[2]))
    shelf.everything(include_private=True)
    sa.event.remove(shelf.engine, "before_cursor_execute", note)
    assert len(queries) == 2
