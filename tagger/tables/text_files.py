"""A user's text files, such as graphs and rules: read however they were saved, and never left half written."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from tagger.errors import AutotagError
from tagger.tables.budget import Budget
from tagger.tables.decoding import as_utf8
from tagger.tables.limits import DEFAULT_LIMITS
from tagger.tables.source import Source


def read_text(path: Path | str) -> str:
    """With no byte-order mark, and "\\n" at the end of each line."""
    try:
        with ExitStack() as cleanup:
            source = as_utf8(Source.of(Path(path), Budget(DEFAULT_LIMITS, cleanup)))
            return source.read(source.size).decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise AutotagError(f"{path} cannot be read: {error.strerror}.") from error


@contextmanager
def replacing(path: Path | str) -> Iterator[TextIO]:
    """A UTF-8 file that takes the place of the old one only once it is complete."""
    path = Path(path)
    in_place = path.is_symlink() or (path.exists() and not path.is_file())
    draft = path if in_place else path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8", newline="") as file:
            yield file
        if not in_place:
            draft.replace(path)
    except OSError as error:
        raise AutotagError(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        if not in_place and draft.exists():
            draft.unlink()
