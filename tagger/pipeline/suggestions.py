"""Keywords for a dataset that an editor is still describing."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.engine import Connection

from tagger.store.model_versions import ModelVersion, current_version, load_vocabulary
from tagger.store.models import unpack_model
from tagger.tagging.dataset_text import dataset_text
from tagger.tagging.inference import Indexer, lacking
from tagger.tagging.model import Model
from tagger.tagging.records import Dataset, Summary
from tagger.tagging.results import Claim

# One indexer serves all of a web process's threads, and its stemmers may not be shared.
_lock = threading.Lock()
_loaded: dict[ModelVersion, tuple[Indexer, TemporaryDirectory]] = {}


def suggest_keywords(
    db: Connection, dataset: Dataset, columns: Sequence[str] = (), limit: int = 8
) -> tuple[Claim, ...]:
    """The portal's keywords that it lacks, then its subjects' labels in its language. A claim's id is the keyword."""
    text = dataset_text(dataset, Summary(column_names=tuple(columns)))
    version = current_version(db)
    with _lock:
        indexer = _indexer(db, version)
        (keywords,), (about,) = indexer.keywords([text]), indexer.about([text])
    subjects = (*about.subjects, *about.doubtful)
    labels = [replace(each, id=indexer.vocabulary.label(each.id, about.language)) for each in subjects]
    fresh = lacking(keywords, dataset.keywords) + lacking(labels, [*dataset.keywords, *(each.id for each in keywords)])
    return tuple(fresh[:limit])


def _indexer(db: Connection, version: ModelVersion) -> Indexer:
    if version not in _loaded:
        scratch = TemporaryDirectory(prefix="autotag-model-")
        model = unpack_model(db, version.model, Path(scratch.name)) if version.model else Model.load()
        for _, old in _loaded.values():
            old.cleanup()
        _loaded.clear()
        _loaded[version] = Indexer(model, load_vocabulary(db, version) | model.vocabulary), scratch
    return _loaded[version][0]
