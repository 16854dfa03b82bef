"""One run over a source: list it, tag what has changed, and write the folder."""

from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy.engine import Connection, Engine
from sqlalchemy.exc import DatabaseError

from tagger.errors import AutotagError
from tagger.export.entries import Entry, public_entries
from tagger.export.output_files import REPORT, write_folder
from tagger.export.output_folder import DATABASE, Record, fingerprint, locked_folder, read_record, write_record
from tagger.export.rdf.listing import Catalogue
from tagger.export.rdf.publication import Publication
from tagger.pipeline.catalogue import PipelineSettings
from tagger.pipeline.mirror import Mirror
from tagger.pipeline.worker import Pipeline
from tagger.sources.detection import list_source
from tagger.sources.listing import Listing
from tagger.store.database import open_sqlite
from tagger.store.links.series import public_series
from tagger.store.status import load_status
from tagger.tagging.model import Model

# Seconds to wait for a file that is to be tried again. One that needs longer is left to the next run.
PATIENCE = 5

# Starts a named stage, and gives the function to tell how many are done, of how many.
Stage = Callable[[str], Callable[[int, int | None], None]]


@dataclass(frozen=True)
class Outcome:
    datasets: int
    changed: int
    removed: int
    files_read: int
    files_not_tables: int
    files_failed: int
    report: str
    # Parts of the source that were not listed, and datasets that could not be tagged.
    problems: list[str]
    # What was left out on purpose, or could not be shown to be whole.
    notes: list[str]


@dataclass(frozen=True)
class Harvest:
    # A web address, or a path that the user typed.
    source: str | Path
    folder: Path
    settings: PipelineSettings
    suffix: str
    syntaxes: Collection[str]
    stage: Stage
    retry: bool = False
    language: str = "en"

    def run(self) -> Outcome:
        address = self.source.rstrip("/") if isinstance(self.source, str) else self.source.as_uri()
        record = read_record(self.folder, address)
        publication = Publication(
            Model.load(self.settings.model_folder).vocabulary, self.suffix, language=self.language
        )
        listing = self._list(record.kind)
        with locked_folder(self.folder):
            if not record.kind:
                write_record(self.folder, record := Record(address, listing.kind))
            engine = open_sqlite(self.folder / DATABASE)
            try:
                return self._update(engine, record, listing, publication)
            except DatabaseError as error:
                raise AutotagError(f"{self.folder / DATABASE}: {error.orig}") from error
            finally:
                engine.dispose()

    def _list(self, kind: str) -> Listing:
        show, own = self.stage("Listing"), self.folder.resolve()
        listing = list_source(self.source, self.settings.download, lambda n: show(n, None), kind=kind, skipped=own)
        if not listing.datasets:
            raise AutotagError(listing.gaps[0].reason if listing.gaps else f"{self.source}: It lists no datasets.")
        show(len(listing.datasets), len(listing.datasets))
        return listing

    def _update(self, engine: Engine, record: Record, listing: Listing, publication: Publication) -> Outcome:
        with engine.begin() as db:
            mirror = Mirror(db, listing)
            if self.retry:
                mirror.retry_failed(db)
        show, done, changed, written_early = self.stage("Tagging"), 0, set[str](), False
        show(0, len(mirror))
        with closing(Pipeline(engine, mirror, self.settings).batches(patience=PATIENCE)) as batches:
            for batch in batches:
                changed.update(batch.changed)
                show(done := done + len(batch.done), len(mirror))
                if batch.stalled and changed and not written_early:
                    # The report does not wait for slow servers. It is written again if they answer.
                    record, written_early = self._write(engine, record, listing, publication), True
        show(len(mirror), len(mirror))
        self._write(engine, record, listing, publication)
        with engine.begin() as db:
            status = load_status(db)
            problems = sorted(gap.reason for gap in listing.gaps if gap.failed) + mirror.finish(db)
        others = status.files_not_tables
        failed, report = status.files - status.files_read - others, str(self.folder / REPORT)
        counts = (status.datasets, len(changed), len(mirror.removed), status.files_read, others, failed)
        return Outcome(*counts, report, problems, sorted(gap.reason for gap in listing.gaps if not gap.failed))

    def _write(self, engine: Engine, record: Record, listing: Listing, publication: Publication) -> Record:
        gaps = sorted(listing.gaps, key=lambda gap: gap.reason)
        catalogue = Catalogue(listing.title, listing.description, homepage=listing.homepage)
        choices = (catalogue, publication, sorted(self.syntaxes), gaps)
        with engine.begin() as db:
            if record.written != fingerprint(self.folder, db, *choices):
                entries = self._entries(db, len(listing.datasets))
                write_folder(self.folder, catalogue, entries, *choices[1:], series=public_series(db))
                write_record(self.folder, record := replace(record, written=fingerprint(self.folder, db, *choices)))
        return record

    def _entries(self, db: Connection, total: int) -> Iterator[Entry]:
        show = self.stage("Writing")
        for done, entry in enumerate(public_entries(db, every_link=True), 1):
            show(done, total)
            yield entry
