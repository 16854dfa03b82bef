"""What is asked of a server, and what comes of it."""

from dataclasses import dataclass
from pathlib import Path

from tagger.errors import FileError


@dataclass(frozen=True)
class Request:
    url: str
    # From the last download, so that an unchanged file is not sent again.
    etag: str | None = None
    last_modified: str | None = None
    accept: str = "*/*"


@dataclass(frozen=True)
class Downloaded:
    """A temporary file, which is the receiver's to delete: call `delete`, or use it in a `with`."""

    path: Path
    # SHA-256, in hexadecimal. The start of a longer file never shares one with a whole file.
    content_hash: str
    etag: str | None
    last_modified: str | None
    truncated: bool
    # As the server gave it, without folders. Not safe to name a file with.
    name: str
    # After redirects.
    url: str
    content_type: str | None

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)

    def __enter__(self) -> "Downloaded":
        return self

    def __exit__(self, *error: object) -> None:
        self.delete()


@dataclass(frozen=True)
class NotModified:
    pass


Outcome = Downloaded | NotModified | FileError
