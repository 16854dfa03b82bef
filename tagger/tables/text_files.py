"""A user's text files, such as graphs and rules, read however they were saved."""

from contextlib import ExitStack
from pathlib import Path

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
