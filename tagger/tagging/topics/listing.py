"""Datasets listed in a file, one JSON object a line."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from tagger.errors import AutotagError
from tagger.tables.text_files import read_text
from tagger.tagging.topics.evidence import TopicInput


@dataclass(frozen=True)
class ListedDataset:
    id: str | int | None = None
    title: str | None = None
    description: str | None = None
    columns: list[str | int | float | None] | None = None
    column_tags: list[str] | None = None
    # For training: its topic or "none", and who published it.
    topic: str | None = None
    portal: str | None = None

    def as_input(self) -> TopicInput:
        columns = [name for name in self.columns or () if isinstance(name, str)]
        return TopicInput(self.title or "", self.description or "", columns, self.column_tags or ())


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
