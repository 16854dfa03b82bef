"""Draining the backlog: claim a batch, get its files, save the results, then link and publish them."""

import logging
import math
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.engine import Engine

from tagger.download.downloader import Downloaded, Downloader
from tagger.download.schedule import Schedule
from tagger.links.sketch import sketch_accumulator
from tagger.pipeline.catalogue import Catalogue, PipelineSettings
from tagger.pipeline.curation import queue_series
from tagger.pipeline.describer import Describer
from tagger.pipeline.download_batch import DownloadBatch, Ready
from tagger.store import backlog
from tagger.store.backlog import Task, renewing
from tagger.store.countries import queue_misjudged, usual_country
from tagger.store.files import address_of, busy_addresses, drop_unlisted, keep_files, save_files
from tagger.store.links.lists import rank_outdated
from tagger.store.links.updating import update_links
from tagger.store.model_versions import ModelVersion, current_version, load_vocabulary
from tagger.store.models import unpack_model
from tagger.store.removal import forget
from tagger.store.saving import mark_published, save_listings, unpublished, with_new_access
from tagger.tagging.inference import Indexer
from tagger.tagging.inspection import Inspector
from tagger.tagging.model import Model
from tagger.tagging.rules import parse_rules

log = logging.getLogger(__name__)

_PUBLISH_PAUSE = 15
# How many batches' worth of datasets may wait for their downloads at once.
_BATCHES_HELD = 4
# Seconds that a batch spends waiting for downloads, and after which a host that says nothing is not waited for.
_IDLE = 0.5
_SILENCE = 0.2


@dataclass(frozen=True)
class Batch:
    claimed: int
    # Those that have left the backlog, and those whose result is new.
    done: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    # All that is left to do is to wait for slow servers.
    stalled: bool = False


@dataclass(frozen=True)
class _Tools:
    version: ModelVersion
    inspector: Inspector
    describer: Describer
    scratch: TemporaryDirectory | None


@dataclass(eq=False)
class _Claim:
    """Datasets that were claimed together. Each leaves `tasks` when it is saved or handed back."""

    tasks: dict[str, Task]
    tools: _Tools
    began: float
    resources: ExitStack
    downloads: DownloadBatch = field(init=False)


class Pipeline:
    """Datasets on slow servers stay claimed from one batch to the next, so close it when done."""

    def __init__(self, engine: Engine, catalogue: Catalogue, settings: PipelineSettings) -> None:
        self.engine, self.catalogue, self.settings = engine, catalogue, settings
        self._downloader = Downloader(settings.download)
        self._schedule: Schedule[tuple[_Claim, str]] = self._downloader.schedule()
        self._claims: list[_Claim] = []
        self._tools: _Tools | None = None
        self._followed_countries: set[str | None] = set()

    @property
    def waiting_since(self) -> float | None:
        """When the oldest dataset that still waits for a download was claimed."""
        return self._claims[0].began if self._claims else None

    def batches(self, *, patience: float = 0) -> Generator[Batch, None, None]:
        """Work until nothing more falls due within `patience` seconds."""
        with closing(self):
            while True:
                if batch := self.run_batch():
                    yield batch
                    continue
                with self.engine.connect() as db:
                    due_at = backlog.next_due(db)
                if due_at is None or due_at > time.time() + patience:
                    rank_outdated(self.engine)
                    return
                time.sleep(min(max(due_at - time.time(), 0.05), 1))

    def run_batch(self) -> Batch | None:
        """Claim more datasets, and save those whose files are in. None if nothing is due or being downloaded.

        Datasets that meet an error go back to the backlog.
        """
        tools, settings = self._current_tools(), self.settings
        held = sum(len(claim.tasks) for claim in self._claims)
        has_room = held < max(_BATCHES_HELD * settings.batch_size, 2 * settings.download.total)
        tasks: list[Task] = []
        try:
            if has_room:
                with self.engine.begin() as db:
                    tasks = backlog.claim(db, settings.batch_size, settings.lease_seconds)
            if tasks:
                self._start(tasks, tools)
            elif not self._claims:
                return Batch(0) if self._follow_country() else None
            received = self._receive(silence=_SILENCE if tasks else math.inf)
            done, changed = list[str](), list[str]()
            for claim in list(self._claims):
                with self._failing_alone(claim):
                    saved = self._save_ready(claim)
                    done += saved.done
                    changed += saved.changed
            if len(tasks) < settings.batch_size and not self._claims:
                self._follow_country()
            return Batch(len(tasks), tuple(done), tuple(changed), stalled=has_room and not tasks and not received)
        except (KeyboardInterrupt, SystemExit):
            self.close()
            raise
        except BaseException as error:
            self.close(_reason(error))
            raise

    def close(self, failure: str = "") -> None:
        """Hand back what is still claimed. Without a `failure`, this counts against no dataset."""
        self._schedule.close()
        self._schedule = self._downloader.schedule()
        with ExitStack() as each:
            for claim in self._claims:
                each.callback(self._hand_back, claim, failure)

    def _follow_country(self) -> int:
        """Queue the datasets that were placed before the portal's country was known, or under another."""
        with self.engine.begin() as db:
            country = self.settings.country or usual_country(db)
            if country in self._followed_countries:
                return 0
            self._followed_countries.add(country)
            return queue_misjudged(db, country)

    def _start(self, tasks: Sequence[Task], tools: _Tools) -> None:
        claim = _Claim({task.dataset_id: task for task in tasks}, tools, time.time(), ExitStack())
        self._claims.append(claim)
        claim.resources.enter_context(renewing(self.engine, tasks[0].claim, self.settings.lease_seconds))
        with self._failing_alone(claim):
            datasets = self.catalogue.datasets(list(claim.tasks))
            claim.downloads = DownloadBatch(self.engine, tools.inspector, tasks, datasets, claim.began)
            claim.resources.callback(claim.downloads.close)
            if not any(task.force for task in tasks):
                with self.engine.connect() as db:
                    for url, until in busy_addresses(db):
                        self._schedule.pause(url, until)
            requests = {(claim, address): request for address, request in claim.downloads.requests().items()}
            self._schedule.add(requests, self.settings.batch_seconds)
            claim.downloads.take_local_files(self.catalogue)

    def _receive(self, silence: float) -> int:
        """Pass on downloads as they end, until waiting for more would waste time."""
        idle, received = 0.0, 0
        ends = time.monotonic() + self.settings.batch_seconds
        while (began := time.monotonic()) < ends:
            if not (finished := self._schedule.take(_IDLE - idle, silence=silence)):
                break
            idle, received = idle + time.monotonic() - began, received + 1
            (claim, address), outcome = finished
            if claim in self._claims:
                with self._failing_alone(claim):
                    claim.downloads.receive(address, outcome)
            elif isinstance(outcome, Downloaded):
                outcome.delete()
        return received

    @contextmanager
    def _failing_alone(self, claim: _Claim) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            log.exception("A batch of %d datasets failed, and will be tried again", len(claim.tasks))
            self._hand_back(claim, _reason(error))

    def _hand_back(self, claim: _Claim, failure: str = "") -> None:
        self._claims.remove(claim)
        claim.resources.close()
        if tasks := list(claim.tasks.values()):
            with self.engine.begin() as db:
                backlog.fail(db, tasks, failure) if failure else backlog.release(db, tasks)

    def _save_ready(self, claim: _Claim) -> Batch:
        ready = claim.downloads.take_ready()
        saved = self._save(ready, claim.tools) if ready.tasks else Batch(0)
        if ready.unstarted:
            with self.engine.begin() as db:
                backlog.release(db, ready.unstarted)
        for task in (*ready.tasks, *ready.unstarted):
            del claim.tasks[task.dataset_id]
        if not claim.tasks:
            self._hand_back(claim)
        return saved

    def _save(self, ready: Ready, tools: _Tools) -> Batch:
        tasks = ready.tasks
        with self.engine.begin() as db:
            current = {task.dataset_id for task in backlog.still_current(db, tasks)}
            datasets = [each for each in ready.datasets if each.id in current]
            ids = {each.id for each in datasets}
            moved = with_new_access(db, datasets) | (current - ids)
            keep_files(db, ready.reused)
            save_files(db, ready.changed)
            save_listings(db, datasets, ready.checks)
            drop_unlisted(db, [*ready.changed, *ready.reused])
            tools.describer.refresh(db, ids)
            changed = unpublished(db, ids, [task.dataset_id for task in tasks if task.force])
            # Last, because every other worker's linking waits from here until the commit.
            forget(db, current - ids)
        # Apart, because the backlog is only ever locked at the start of a transaction.
        with self.engine.begin() as db:
            queue_series(db, moved)
        retries = {}
        for each in datasets:
            checks = [ready.checks[address_of(resource)] for resource in each.resources]
            if waits := [(c.retry_at, str(c.failure.message) if c.failure else "") for c in checks if c.retry_at]:
                retries[each.id] = min(waits)
        if changed and (problem := self._publish(changed, tools)):
            retries |= dict.fromkeys(changed, (time.time() + _PUBLISH_PAUSE, problem))
        with self.engine.begin() as db:
            if current_version(db) != tools.version:
                # A switch queues the datasets in the store, and these may not have been there yet.
                retries |= dict.fromkeys(ids, (time.time(), ""))
            return Batch(len(tasks), tuple(backlog.finish(db, tasks, retries)), tuple(changed))

    def _publish(self, digests: dict[str, str], tools: _Tools) -> str | None:
        """Link and show new results, or say why they could not be shown."""
        with self.engine.begin() as db:
            update_links(db, list(digests), tools.version.matcher, tools.describer.vocabulary)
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
            portal_vocabulary = load_vocabulary(db, version)
            if version.model:
                scratch = TemporaryDirectory(prefix="autotag-model-")
                model = unpack_model(db, version.model, Path(scratch.name))
            else:
                model = Model.load(settings.model_folder)
        inspector = Inspector(
            model,
            settings.download.limits,
            settings.engine,
            seed=settings.seed,
            sketcher=sketch_accumulator,
            datatypes=True,
        )
        vocabulary = settings.vocabulary | portal_vocabulary | model.vocabulary
        rules = parse_rules(version.rules, "the portal's rules") if version.rules else ()
        infer = Indexer(model, vocabulary, rules=rules, language=settings.language).claims
        describer = Describer(vocabulary, settings.amend, infer, model.id, settings.country)
        self._tools = _Tools(version, inspector, describer, scratch)
        return self._tools


def _reason(error: BaseException) -> str:
    # Only the first line: database errors go on to quote their statement and its values.
    return f"{type(error).__name__}: {str(error).partition(chr(10))[0][:200]}".replace("\0", "")
