"""Saves a response to a temporary file, up to the download limit."""

import gzip
import hashlib
import http.client
import re
import zlib
from collections.abc import Iterator
from email.message import Message
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from urllib3 import BaseHTTPResponse
from urllib3.exceptions import HTTPError
from urllib3.util import Url

from tagger.download.failures import connection_failure
from tagger.download.outcomes import Downloaded, origin_of
from tagger.download.pace import current_pace
from tagger.tables.limits import MEGABYTE
from tagger.tables.scratch import no_room, scratch_file

# Of a file that is known to be past the limit, only the start can be used, so no more is fetched.
START_BYTES = 16 * MEGABYTE
CHUNK_BYTES = MEGABYTE // 4


def save_body(response: BaseHTTPResponse, url: Url, limit: int) -> Downloaded:
    chunked = "chunked" in response.headers.get("Transfer-Encoding", "").lower()
    maybe_cut = response.length_remaining is None and not chunked and not _is_packed(response)
    if (response.length_remaining or 0) > limit:
        limit = min(limit, START_BYTES)
    try:
        path = scratch_file()
        try:
            content_hash, truncated = _copy(_chunks(response), path, limit)
        except BaseException:
            path.unlink(missing_ok=True)
            raise
    except OSError as error:
        raise no_room(error) from error
    etag, modified, content_type = (_header(response, name) for name in ("ETag", "Last-Modified", "Content-Type"))
    if maybe_cut:
        # With a validator, half a file would be taken as unchanged for good.
        etag = modified = None
    name = _file_name(response, url)
    return Downloaded(
        path, content_hash, etag, modified, truncated, name, url.url, content_type, origin_of(url), maybe_cut
    )


def _is_packed(response: BaseHTTPResponse) -> bool:
    return response.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip")


def _chunks(response: BaseHTTPResponse) -> Iterator[bytes]:
    # GzipFile unpacks only as much as is asked for, whichever release of urllib3 is installed.
    stream: Any = response
    if _is_packed(response):
        stream = gzip.GzipFile(fileobj=stream, mode="rb")
    try:
        while chunk := stream.read(CHUNK_BYTES):
            current_pace.get().check()
            yield chunk
    except (HTTPError, http.client.HTTPException, OSError, EOFError, zlib.error) as error:
        raise connection_failure(error) from error


def _copy(chunks: Iterator[bytes], path: Path, limit: int) -> tuple[str, bool]:
    digest = hashlib.sha256()
    with path.open("wb") as file:
        for chunk in chunks:
            kept = chunk[:limit]
            file.write(kept)
            digest.update(kept)
            if len(kept) < len(chunk):
                return hashlib.sha256(b"start of " + digest.digest()).hexdigest(), True
            limit -= len(kept)
    return digest.hexdigest(), False


def _header(response: BaseHTTPResponse, name: str) -> str | None:
    """Only what is safe to store and to send back."""
    value = response.headers.get(name, "")
    return value if re.fullmatch(r"[ -~]{1,250}", value) else None


def _file_name(response: BaseHTTPResponse, url: Url) -> str:
    message = Message()
    message["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    name = message.get_filename() or unquote(url.path or "")
    last = re.split(r"[/\\]", name.rstrip("/"))[-1]
    return "".join(filter(str.isprintable, last))[-200:] or url.host or "download"
