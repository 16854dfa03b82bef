"""The bytes that a reader is given."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tagger.errors import FileError
from tagger.tables.budget import Budget
from tagger.tables.outcomes import Skipped

# A file this small is read from the disk once.
SMALL_BYTES = 100_000


@dataclass(frozen=True)
class Source:
    """A stretch of a file, and the name for the table in it."""

    name: str
    path: Path
    start: int
    end: int
    budget: Budget
    truncated: bool = False
    # The caller knows that there is a header, so only its place is in doubt.
    headed: bool = False
    # That of the file as published; None for what was unpacked or converted from it.
    encoding: str | None = "utf-8"
    # Shared by all the parts of one file.
    skipped: list[Skipped] = field(default_factory=list)
    # The files that lie beside it in an archive and belong to it, as a shapefile's do, by their suffixes.
    companions: Mapping[str, "Source"] = field(default_factory=dict)

    @classmethod
    def of(cls, path: Path, budget: Budget) -> "Source":
        """A whole file. A pipe can be read only once, so it is copied."""
        if not path.is_file():
            with path.open("rb") as pipe, (path := budget.scratch_file()).open("wb") as copy:
                while chunk := pipe.read(SMALL_BYTES):
                    budget.unpack(copy.write(chunk))
        return cls("", path, 0, path.stat().st_size, budget)

    @property
    def size(self) -> int:
        return self.end - self.start

    def read(self, size: int, offset: int = 0) -> bytes:
        return self._whole[offset : offset + size] if self.size <= SMALL_BYTES else self._read(size, offset)

    @cached_property
    def _whole(self) -> bytes:
        return self._read(self.size, 0)

    def _read(self, size: int, offset: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(self.start + offset)
            return file.read(max(0, min(size, self.size - offset)))

    def chunks(self, size: int) -> Iterator[bytes]:
        for offset in range(0, self.size, size):
            self.budget.seconds_left()
            yield self.read(size, offset)

    def name_of(self, part: str) -> str:
        return f"{self.name}/{part}" if self.name else part

    def part(self, name: str, path: Path, start: int = 0, end: int | None = None) -> "Source":
        """Something made from this source, such as a sheet or a member."""
        end = path.stat().st_size if end is None else end
        return Source(name, path, start, end, self.budget, self.truncated, self.headed, None, self.skipped)

    def skip(self, name: str, error: FileError) -> None:
        """Notes a part that gave no table. A limit, or a fault that may pass, is the whole file's."""
        if error.kind == "too-large" or error.retry_after:
            raise error
        self.skipped.append(Skipped(name, error.kind, error.message))
