"""What is asked of a server, and what comes of it."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from urllib3.util import Url

from tagger.errors import FileError

_SIGNED = re.compile(r"(^|&)(x-amz-|x-goog-)?(signature|sig)=", re.I)


def origin_of(url: Url) -> str:
    """A digest of the address that sent a file. Cloud storage signs each link afresh, so a signature is left out."""
    lasting = url._replace(query=None) if _SIGNED.search(url.query or "") else url
    return hashlib.sha256(lasting.url.encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Request:
    url: str
    # From the last download, so that an unchanged file is not sent again.
    etag: str | None = None
    last_modified: str | None = None
    # The `origin_of` the address that gave those two, which is `url` unless a redirect led elsewhere.
    origin: str | None = None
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
    origin: str
    # The server marked the end only by closing the connection, as it would also if it had been cut off.
    maybe_cut: bool = False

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
