"""Draining the backlog: claim a batch, get its files, save the results, then link and publish them."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.engine import Engine
from sqlalchemy.exc import SQLAlchemyError

from tagger.download.downloader import Downloader
from tagger.links.sketch import sketch_accumulator
from tagger.pipeline.catalogue import Catalogue, PipelineSettings
from tagger.pipeline.curation import queue_series
from tagger.pipeline.describer import Describer
from tagger.pipeline.download_batch import DownloadBatch
from tagger.store import backlog
from tagger.store.backlog import Task
from tagger.store.files import address_of, drop_unlisted, keep_files, save_files
from tagger.store.links.updating import update_links
from tagger.store.model_versions import ModelVersion, current_version
from tagger.store.models import unpack_model
from tagger.store.removal import forget
from tagger.store.saving import mark_published, save_listings, unpublished, with_new_access
from tagger.tagging.inference import infer_claims
from tagger.tagging.inspection import Inspector
from tagger.tagging.model import Model
from tagger.tagging.rules import parse_rules

log = logging.getLogger(__name__)

_PUBLISH_PAUSE = 15


@dataclass(frozen=True)
class Batch:
    claimed: int
    # Those that have left the backlog, and those whose result is new.
    done: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Tools:
    version: ModelVersion
    inspector: Inspector
    describer: Describer
    scratch: TemporaryDirectory | None


class Pipeline:
    def __init__(self, engine: Engine, catalogue: Catalogue, settings: PipelineSettings) -> None:
        self.engine, self.catalogue, self.settings = engine, catalogue, settings
        self._downloader = Downloader(settings.download)
        self._tools: _Tools | None = None

    def batches(self, *, patience: float = 0) -> Iterator[Batch]:
        """Work until nothing more falls due within `patience` seconds."""
        while True:
            if batch := self.run_batch():
                yield batch
                continue
            with self.engine.connect() as db:
                due_at = backlog.next_due(db)
            if due_at is None or due_at > time.time() + patience:
                return
            time.sleep(min(max(due_at - time.time(), 0.05), 1))

    def run_batch(self) -> Batch | None:
        """Do one batch, or return None if nothing is due. A batch that fails goes back to the backlog."""
        tools = self._current_tools()
        with self.engine.begin() as db:
            tasks = backlog.claim(db, self.settings.batch_size, self.settings.lease_seconds)
        if not tasks:
            return None
        try:
            with self._renewing(tasks[0].claim):
                return self._work(tasks, tools)
        except BaseException as error:
            with self.engine.begin() as db:
                backlog.fail(db, tasks, _reason(error))
            if not isinstance(error, Exception):
                raise
            log.exception("A batch of %d datasets failed, and will be tried again", len(tasks))
            return Batch(len(tasks))

    def _work(self, tasks: Sequence[Task], tools: _Tools) -> Batch:
        began = time.time()
        datasets = self.catalogue.datasets([task.dataset_id for task in tasks])
        downloads = DownloadBatch(self.engine, tools.inspector, tasks, datasets, began)
        downloads.run(self.catalogue, self._downloader, self.settings.batch_seconds)
        with self.engine.begin() as db:
            current = {task.dataset_id for task in backlog.still_current(db, tasks)}
            datasets = [each for each in datasets if each.id in current]
            ids = {each.id for each in datasets}
            moved = with_new_access(db, datasets) | (current - ids)
            keep_files(db, reused := downloads.reused())
            save_files(db, downloads.changed)
            save_listings(db, datasets, downloads.checks)
            drop_unlisted(db, [*downloads.changed, *reused])
            tools.describer.refresh(db, ids)
            changed = unpublished(db, ids, [task.dataset_id for task in tasks if task.force])
            # Last, because every other worker's linking waits from here until the commit.
            forget(db, current - ids)
        # Apart, because the backlog is only ever locked at the start of a transaction.
        with self.engine.begin() as db:
            queue_series(db, moved)
        retries = {}
        for each in datasets:
            checks = [downloads.checks[address_of(resource)] for resource in each.resources]
            if waits := [(c.retry_at, c.failure.message if c.failure else "") for c in checks if c.retry_at]:
                retries[each.id] = min(waits)
        if changed and (problem := self._publish(changed, tools.version)):
            retries |= dict.fromkeys(changed, (time.time() + _PUBLISH_PAUSE, problem))
        with self.engine.begin() as db:
            if current_version(db) != tools.version:
                # A switch queues the datasets in the store, and these may not have been there yet.
                retries |= dict.fromkeys(ids, (time.time(), ""))
            return Batch(len(tasks), tuple(backlog.finish(db, tasks, retries)), tuple(changed))

    def _publish(self, digests: dict[str, str], version: ModelVersion) -> str | None:
        """Link and show new results, or say why they could not be shown."""
        with self.engine.begin() as db:
            update_links(db, list(digests), version.matcher)
        try:
            self.catalogue.publish(list(digests))
        except Exception as error:
            log.warning("Could not publish %d results, and will try again: %s", len(digests), error)
            return f"Not yet in search. {_reason(error)}"
        with self.engine.begin() as db:
            mark_published(db, digests)
        return None

    def _current_tools(self) -> _Tools:
        settings, scratch = self.settings, None
        with self.engine.connect() as db:
            version = current_version(db)
            if self._tools and self._tools.version == version:
                return self._tools
            if version.model:
                scratch = TemporaryDirectory(prefix="autotag-model-")
                model = unpack_model(db, version.model, Path(scratch.name))
            else:
                model = Model.load(settings.model_folder)
        inspector = Inspector(
            model, settings.download.limits, settings.engine, seed=settings.seed, sketcher=sketch_accumulator
        )
        vocabulary = settings.vocabulary | version.whole_vocabulary() | model.vocabulary
        rules = parse_rules(version.rules, "the portal's rules") if version.rules else ()
        describer = Describer(vocabulary, settings.amend, partial(infer_claims, model, rules=rules), model.id)
        self._tools = _Tools(version, inspector, describer, scratch)
        return self._tools

    @contextmanager
    def _renewing(self, claim: str) -> Iterator[None]:
        """Keep a claim for as long as this process lives and works on it."""
        ended = threading.Event()

        def renew() -> None:
            while not ended.wait(self.settings.lease_seconds / 4):
                try:
                    with self.engine.begin() as db:
                        backlog.renew(db, claim, self.settings.lease_seconds)
                except SQLAlchemyError as error:
                    log.warning("Could not renew a claim: %s", _reason(error))

        thread = threading.Thread(target=renew, daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()


def _reason(error: BaseException) -> str:
    # Only the first line: database errors go on to quote their statement and its values.
    return f"{type(error).__name__}: {str(error).partition(chr(10))[0][:200]}".replace("\0", "")
