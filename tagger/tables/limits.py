"""How much one resource may ask of the machine."""

from dataclasses import dataclass

MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    download_bytes: int = 2048 * MEGABYTE
    # All that comes out of one file's archives, workbooks and Parquet files together.
    unpacked_bytes: int = 4096 * MEGABYTE
    # For the process that reads a workbook or a Parquet file.
    memory_bytes: int = 2048 * MEGABYTE
    # One row of delimited text, or one JSON record.
    line_bytes: int = 32 * MEGABYTE
    columns: int = 5000
    sheets: int = 250
    members: int = 1000
    # Archives inside archives.
    nesting: int = 3
    # For downloading a resource, and again for reading it.
    seconds: int = 600


DEFAULT_LIMITS = Limits()
