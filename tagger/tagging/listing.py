"""Datasets listed in a file, one JSON object a line."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from tagger.errors import AutotagError
from tagger.languages import language_code
from tagger.tables.text_files import read_text
from tagger.tagging.dataset_text import DatasetText


@dataclass(frozen=True)
class ListedDataset:
    id: str | int | None = None
    title: str | None = None
    description: str | None = None
    columns: list[str | int | float | None] | None = None
    column_tags: list[str] | None = None
    language: str | None = None
    publisher: str | None = None
    keywords: list[str | None] | None = None
    # Nothing is learnt from a private one.
    private: bool | None = None
    # For training: its topic or "none", its main subjects and others that apply, its portal, and its date.
    topic: str | None = None
    subjects: list[str] | None = None
    also: list[str] | None = None
    portal: str | None = None
    issued: str | int | None = None

    def as_text(self, likely_language: str = "") -> DatasetText:
        return DatasetText(
            self.title or "",
            self.description or "",
            [name for name in self.columns or () if isinstance(name, str)],
            self.column_tags or (),
            keywords=[keyword for keyword in self.keywords or () if keyword],
            language=language_code(self.language or ""),
            likely_language=language_code(likely_language),
            publisher=self.publisher or "",
            id="" if self.id is None else str(self.id),
        )


def read_datasets(paths: Iterable[Path]) -> list[ListedDataset]:
    """Every line, or an error for the first that cannot be read."""
    datasets = []
    for path in paths:
        for line in read_listing(path):
            if isinstance(line, AutotagError):
                raise line
            datasets.append(line)
    return datasets


def read_listing(path: Path) -> list[ListedDataset | AutotagError]:
    """A line that cannot be read gives an error in its place, so that the others can still be done."""
    decoder = msgspec.json.Decoder(ListedDataset)
    found: list[ListedDataset | AutotagError] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            try:
                found.append(decoder.decode(line))
            except (msgspec.DecodeError, RecursionError) as error:
                found.append(AutotagError(f"{path}, line {number} is not a dataset as one JSON object: {error}"))
    if len(found) > 1 and all(isinstance(each, AutotagError) for each in found):
        return [AutotagError(f"{found[0]}. Nor is any other line, so this is not a listing in JSON Lines.")]
    return found
