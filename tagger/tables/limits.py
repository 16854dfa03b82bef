"""How much one resource may ask of the machine."""

from dataclasses import dataclass

MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    download_bytes: int = 2048 * MEGABYTE
    # Of all the members of an archive together.
    unpacked_bytes: int = 4096 * MEGABYTE
    # A workbook is read whole, so its unpacked size is limited apart.
    workbook_bytes: int = 1024 * MEGABYTE
    # One row of delimited text, or one JSON record.
    line_bytes: int = 16 * MEGABYTE
    columns: int = 5000
    sheets: int = 250
    members: int = 1000
    # Archives inside archives.
    nesting: int = 3
    # For downloading a resource, and again for reading it.
    seconds: int = 600


DEFAULT_LIMITS = Limits()
