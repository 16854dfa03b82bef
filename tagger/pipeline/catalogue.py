"""What the pipeline needs of the catalogue that it tags, and of whoever runs it."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from tagger.download.settings import DownloadSettings
from tagger.pipeline.describer import Amend
from tagger.tagging.records import Dataset, Resource
from tagger.tagging.vocabulary import Vocabulary


class Catalogue(Protocol):
    def datasets(self, ids: Collection[str]) -> Sequence[Dataset]:
        """These datasets as they are now. One that is left out is forgotten; to keep it, raise instead."""

    def local_file(self, resource: Resource) -> AbstractContextManager[Path]:
        """The file of a resource that has a `local_version`. Raises FileError where there is none."""

    def publish(self, ids: Collection[str]) -> None:
        """Show these datasets' new results, as in a search index. If it raises, it is called again later."""


@dataclass(frozen=True)
class PipelineSettings:
    download: DownloadSettings = field(default_factory=DownloadSettings)
    # In place of the shipped model. A model that the store holds comes before either.
    model_folder: Path | None = None
    engine: str = "exact"
    seed: int = 0
    # Where the files are likely to be from. By default, the country that most of the datasets show.
    country: str | None = None
    # The likeliest language of a dataset that states none.
    language: str = ""
    amend: Amend | None = None
    # Of the tags and topics that `amend` adds.
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    batch_size: int = 50
    # Downloads not started by then go to the back of the backlog, so that a slow host cannot fill the worker's hands.
    batch_seconds: float = 3
    # How long a dead worker's batch waits before another takes it.
    lease_seconds: float = 60
