"""The tables that label files name, opened and paired with their labels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from tagger.errors import AutotagError, FileError
from tagger.evidence.observation import ColumnObservation
from tagger.evidence.observer import observe
from tagger.tables.reading import open_tables
from tagger.tables.table import Table
from tagger.tagging.columns import NO_TAG
from tagger.tagging.vocabulary import Vocabulary
from tagger.training.labels import UNSURE, Label, read_labels

OBSERVED_TOGETHER = 64


@dataclass(frozen=True)
class LabelledTable:
    # Its sample stays readable, but its file is closed.
    table: Table
    # Its publisher, or else its file.
    source: str
    # By column index, without the unsure ones.
    labels: Mapping[int, Label]
    # Generated, so it is learnt from but never judged.
    invented: bool = False

    def without_headers(self) -> "LabelledTable":
        return replace(self, table=replace(self.table, headers=(None,) * len(self.table.headers)))


def read_labelled(paths: Iterable[Path], vocabulary: Vocabulary) -> list[LabelledTable]:
    tables = [table for path in paths for table in _labelled_tables(path, vocabulary)]
    if not tables:
        raise AutotagError(f"No column has a label other than {UNSURE}.")
    return tables


def observe_labelled(tables: Sequence[LabelledTable]) -> list[tuple[ColumnObservation, ...]]:
    starts = range(0, len(tables), OBSERVED_TOGETHER)
    return [seen for at in starts for seen in observe([each.table for each in tables[at : at + OBSERVED_TOGETHER]])]


def _labelled_tables(path: Path, vocabulary: Vocabulary) -> Iterator[LabelledTable]:
    by_file: dict[str, dict[str, list[Label]]] = defaultdict(lambda: defaultdict(list))
    for label in read_labels(path):
        if label.tag not in vocabulary.tags and label.tag not in (NO_TAG, UNSURE):
            guess = "".join(f" Did you mean {tag!r}?" for tag in get_close_matches(label.tag, vocabulary.tags, 1))
            raise AutotagError(f"{path}: {label.tag!r} ({label.table}, column {label.index}) is not a tag.{guess}")
        if label.tag != UNSURE:
            by_file[label.table][label.sheet].append(label)
    for name, by_sheet in by_file.items():
        try:
            with open_tables(path.parent / name.replace("\\", "/"), name="") as tables:
                sheets = {"": tables[0]} | {table.name.strip(): table for table in reversed(tables)}
        except FileError as error:
            raise AutotagError(f"{path}: {name}: {error}") from error
        for sheet, labels in by_sheet.items():
            if sheet not in sheets:
                raise AutotagError(f"{path}: {name} has no table called {sheet!r}.")
            placed = _placed(labels, sheets[sheet])
            # Reading leaves out a column with no header and no values, so only a label with a header must find one.
            if lost := [at for at, label in placed.items() if label.header and at not in sheets[sheet].indexes]:
                raise AutotagError(f"{path}: {name} has no column {lost[0]} ({placed[lost[0]].header!r}).")
            yield LabelledTable(sheets[sheet], labels[0].source or name, placed)


def _placed(labels: Sequence[Label], table: Table) -> dict[int, Label]:
    """A label follows its header, if the columns have moved since it was written."""
    places: dict[str, list[int]] = defaultdict(list)
    for index, header in zip(table.indexes, table.headers, strict=True):
        if header:
            places[header.strip()].append(index)
    return {found[0] if len(found := places[label.header]) == 1 else label.index: label for label in labels}
