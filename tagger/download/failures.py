"""Says why a download failed, and whether to try again."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import suppress

import urllib3
from urllib3 import exceptions

from tagger.errors import FileError
from tagger.messages import Message

SOON, LATER, MUCH_LATER = 60, 900, 24 * 3600

# The first cause that matches names the failure. NewConnectionError is a kind of TimeoutError, so it goes before it.
_CAUSES: tuple[tuple[type | tuple[type, ...], str, Message, float | None], ...] = (
    ((exceptions.LocationValueError, UnicodeError), "bad-url", Message("The link is not a valid web address."), None),
    (exceptions.ProxyError, "unreachable", Message("The download proxy could not reach the server."), LATER),
    (socket.gaierror, "unreachable", Message("The server's name could not be found."), LATER),
    (ssl.SSLCertVerificationError, "certificate", Message("The server's certificate is not valid."), MUCH_LATER),
    (exceptions.NewConnectionError, "unreachable", Message("The server is not answering."), LATER),
    ((TimeoutError, exceptions.TimeoutError), "timeout", Message("The server did not answer in time."), LATER),
)


def connection_failure(error: BaseException) -> FileError:
    causes = list(_causes(error))
    for classes, kind, message, wait in _CAUSES:
        if any(isinstance(cause, classes) for cause in causes):
            return FileError(kind, message, wait)
    return FileError("connection", Message("The connection failed before the whole file had arrived."), LATER)


def status_failure(response: urllib3.BaseHTTPResponse) -> FileError:
    status = response.status
    if status == 202:
        return FileError("not-ready", Message("The server is still preparing the file."), _wait(response, SOON))
    if status == 429:
        return FileError("busy", Message("The server asked for fewer requests (HTTP 429)."), _wait(response, 5 * SOON))
    if status >= 500 or status == 408:
        kind = "busy" if status == 503 and "Retry-After" in response.headers else "server-error"
        return FileError(
            kind, Message("The server could not send the file (HTTP {status}).", status=status), _wait(response, LATER)
        )
    if status in (404, 410):
        return FileError(
            "not-found", Message("The link is broken: the server has no such file (HTTP {status}).", status=status)
        )
    if status in (401, 403, 407):
        return FileError("forbidden", Message("The file is not open to the public (HTTP {status}).", status=status))
    return FileError("http-error", Message("The server did not send the file (HTTP {status}).", status=status))


def _wait(response: urllib3.BaseHTTPResponse, default: float) -> float:
    with suppress(exceptions.InvalidHeader, ValueError, OverflowError):
        asked = urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", ""))
        return min(max(asked, 1), MUCH_LATER)
    return default


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
