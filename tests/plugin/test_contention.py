"""Workers, curators and saves at once, on PostgreSQL."""

import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

from ckanext.autotag.database import engine
from tagger.pipeline.worker import Pipeline
from tagger.store import backlog, schema
from tagger.store.removal import purge
from tagger.store.saving import hide
from tests.pipeline.conftest import Town

MONTHS = [f"spending-2025-0{month}.csv" for month in (1, 2, 3)]
AMOUNT = "Amount (£)"
ROUNDS = 15


def test_nothing_deadlocks_or_is_left_untagged(portal, file_server, caplog):
    town, ended = Town(engine(), file_server), threading.Event()
    judged, passing = ([f"{kind}-{number}" for number in range(6)] for kind in ("judged", "passing"))
    for number, name in enumerate(judged):
        town.add(name, MONTHS[number % 2])
    town.run()

    def work():
        pipeline = Pipeline(town.engine, town, town.settings)
        while not ended.wait(0.01):
            pipeline.run_batch()

    def curate(rng):
        town.undo(town.judge(rng.choice(judged), AMOUNT, "percentage"))

    def edit(rng):
        name, other = rng.sample(passing, 2)
        town.add(name, rng.choice(MONTHS))
        with town.engine.begin() as db:
            if rng.random() < 0.5:
                backlog.enqueue(db, [other], backlog.Priority.HARVEST)
                hide(db, [other])
            else:
                purge(db, [other])
        ended.wait(0.1)

    def repeat(act, seed):
        rng = Random(seed)
        for _ in range(ROUNDS):
            act(rng)

    with ThreadPoolExecutor(5) as pool:
        workers = [pool.submit(work) for _ in range(2)]
        try:
            list(pool.map(repeat, (curate, curate, edit), range(3)))
        finally:
            ended.set()
    town.run()
    assert [worker.exception() for worker in workers] == [None, None]
    assert "will be tried again" not in caplog.text
    assert {town.column_tag(name, AMOUNT) for name in judged + passing if town.result(name)} == {"money"}
    assert town.count(schema.backlog) == 0
