"""Errors whose message is meant for the user."""

from tagger.messages import Message

# A PDF, a map service or a picture is as its publisher meant it to be.
NOT_TABLES = frozenset({"document", "map-service", "not-a-table", "hidden"})


def is_not_a_table(kind: str) -> bool:
    """Whether a FileError of this kind only says what a file is, and so does not count as a failure."""
    return kind in NOT_TABLES


class AutotagError(Exception):
    """Something wrong with an input, said in one line. Commands print it without a traceback."""


class FileError(AutotagError):
    """A file could not be fetched or read. `kind` groups like failures, such as `web-page` or `not-found`."""

    def __init__(self, kind: str, message: str, retry_after: float | None = None) -> None:
        super().__init__(kind, message, retry_after)
        self.kind = kind
        self.message = message if isinstance(message, Message) else Message(message)
        # Seconds to wait before trying again; None where trying again would not help.
        self.retry_after = retry_after

    def __str__(self) -> str:
        return str(self.message)
