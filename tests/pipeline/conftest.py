import time
from contextlib import nullcontext

import pytest
import sqlalchemy as sa

from scripts.stack.example_portal import FOLDER, ExamplePortal
from tagger.download.settings import DownloadSettings
from tagger.pipeline import curation
from tagger.pipeline.catalogue import PipelineSettings
from tagger.pipeline.describer import Describer
from tagger.pipeline.worker import Pipeline
from tagger.store import backlog
from tagger.store.database import open_sqlite
from tagger.store.results import load_datasets
from tagger.tagging.records import Dataset, Resource
from tagger.tagging.vocabulary import shipped_vocabulary
from tests.serving import serving


class Town:
    """A catalogue whose files are on a loopback server, with its store and pipeline."""

    def __init__(self, engine, server):
        self.engine, self.server = engine, server
        self.listed, self.published = {}, []
        self.settings = PipelineSettings(DownloadSettings(allowed_hosts=(server.url.removeprefix("http://"),)))

    def datasets(self, ids):
        return [self.listed[each] for each in ids if each in self.listed]

    def local_file(self, resource):
        return nullcontext(FOLDER / "files" / resource.name)

    def publish(self, ids):
        self.published += ids

    def add(self, name, *files, publisher="council", **fields):
        resources = tuple(Resource(f"{name}-{file}", self.server.link(file), file) for file in files)
        self.listed[name] = Dataset(name, name, publisher=publisher, **{"resources": resources, **fields})
        self.queue(name)

    def queue(self, *names, priority=backlog.Priority.BULK, **options):
        with self.engine.begin() as db:
            backlog.enqueue(db, names, priority, **options)

    def run(self):
        self.published = []
        self.server.answers.clear()
        return list(Pipeline(self.engine, self, self.settings).batches())

    def result(self, name, *, for_editor=False):
        with self.engine.connect() as db:
            return next(iter(load_datasets(db, [name], for_editor=for_editor)), None)

    def tags(self, name):
        return {claim.id for claim in self.result(name).summary.tags}

    def column_tag(self, name, header, **view):
        column = next(c for c in self.result(name, **view).resources[0].tables[0].columns if c.header == header)
        return column.tags[0].id if column.tags else None

    def count(self, table):
        with self.engine.connect() as db:
            return db.execute(sa.select(sa.func.count()).select_from(table)).scalar()

    def judge(self, name, header, tag, *, accepted=True, sysadmin=False):
        tagged = self.result(name, for_editor=True)
        table = tagged.resources[0].tables[0]
        subject = curation.column_subject(table, next(c for c in table.columns if c.header == header), tag)
        return self.give(name, subject, accepted, sysadmin)

    def release(self, name, header=None):
        table = self.result(name, for_editor=True).resources[0].tables[0]
        column = next((c for c in table.columns if c.header == header), None) if header else None
        return self.give(name, curation.publication_subject(table, column), True)

    def give(self, name, subject, accepted, sysadmin=False):
        verdict = curation.new_verdict(self.listed[name], subject, accepted, curation.Curator("editor", sysadmin))
        with self.engine.begin() as db:
            return curation.give_once(db, Describer(shipped_vocabulary()), verdict)[0]

    def undo(self, verdict):
        with self.engine.begin() as db:
            curation.undo(db, Describer(shipped_vocabulary()), verdict)


@pytest.fixture
def town(tmp_path):
    with serving(ExamplePortal()) as server:
        town = Town(open_sqlite(tmp_path / "autotag.db"), server)
        yield town
    town.engine.dispose()


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on by some seconds."""

    def move(seconds):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + seconds)

    return move
