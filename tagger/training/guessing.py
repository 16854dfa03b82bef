"""Fills in a label file with a model's guesses, for a person to correct."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tagger.errors import FileError
from tagger.evidence.observer import observe
from tagger.sources.folders import is_clutter
from tagger.tables.reading import open_tables
from tagger.tagging.columns import NO_TAG, tag_columns
from tagger.tagging.model import Model
from tagger.tagging.results import TaggedColumn
from tagger.training.labels import REQUIRED, UNSURE, Label

EXAMPLES, EXAMPLE_LENGTH = 4, 40


@dataclass(frozen=True)
class Guessed:
    path: Path
    labels: tuple[Label, ...] = ()
    error: FileError | None = None


def unlabelled_files(folder: Path, label_file: Path, labels: Sequence[Label]) -> list[Path]:
    done = {label_file.resolve(), *((label_file.parent / label.table).resolve() for label in labels)}
    visible = (path for path in folder.rglob("*") if not any(map(is_clutter, path.relative_to(folder).parts)))
    return sorted(path for path in visible if path.is_file() and path.resolve() not in done)


def guess_labels(model: Model, path: Path, label_file: Path) -> Guessed:
    name = Path(os.path.relpath(path, label_file.parent)).as_posix()
    if name.encode(errors="replace").decode() != name:
        return Guessed(
            path, error=FileError("name", "Its name is not UTF-8, so a label file cannot hold it. Rename it.")
        )
    try:
        return Guessed(path, tuple(_labels(model, path, name)))
    except FileError as error:
        return Guessed(path, error=error)


def _labels(model: Model, path: Path, name: str) -> Iterator[Label]:
    with open_tables(path, name="") as opened:
        tables = [table for table in opened if not set(REQUIRED) <= set(table.headers)]
        observed = observe(tables)
    for table, seen, tagged in zip(tables, observed, tag_columns(model, observed), strict=True):
        for observation, column in zip(seen, tagged, strict=True):
            examples = (" ".join(value.split())[:EXAMPLE_LENGTH] for value in observation.examples[:EXAMPLES])
            guesses = (f"{claim.id} {claim.probability:.2f}" for claim in column.guesses)
            tag = _guess(model, column) if observation.filled else UNSURE
            extra = {"guesses": ", ".join(guesses), "examples": " | ".join(examples)}
            yield Label(name, column.index, column.header or "", tag, sheet=table.name, extra=extra)


def _guess(model: Model, column: TaggedColumn) -> str:
    """Unsure unless the model would publish one of its own classes, or is as sure that none applies."""
    if column.tags and column.tags[0].id in model.columns.classes:
        return column.tags[0].id
    untagged = 1 - sum(claim.probability for claim in column.guesses)
    return NO_TAG if not column.tags and untagged > model.columns.network.threshold else UNSURE
