"""Errors whose message is meant for the user."""


class AutotagError(Exception):
    """Something wrong with an input, said in one line. Commands print it without a traceback."""


class FileError(AutotagError):
    """A file could not be fetched or read. `kind` groups like failures, such as `web-page` or `not-found`."""

    def __init__(self, kind: str, message: str, retry_after: float | None = None) -> None:
        super().__init__(kind, message, retry_after)
        self.kind = kind
        self.message = message
        # Seconds to wait before trying again; None where trying again would not help.
        self.retry_after = retry_after

    def __str__(self) -> str:
        return self.message
