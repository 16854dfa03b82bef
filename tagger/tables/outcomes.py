"""What reading a file tells besides its cells. These are stored, and light enough for a web process to import."""

from dataclasses import dataclass, field

from tagger.messages import Message

# Raised when the same bytes give other tables, so that stored files are read again.
READER_VERSION = 3


@dataclass(frozen=True)
class Skipped:
    """A sheet, layer or member that gave no table. A hidden sheet goes by its workbook's name, which may be ""."""

    name: str
    kind: str
    message: Message

    def to_dict(self) -> dict[str, str]:
        return {"name": self.name, "kind": self.kind, "message": str(self.message)}


@dataclass(frozen=True)
class Datatype:
    """How every cell of a column is written, in the terms of CSV on the Web."""

    base: str
    format: str = ""
    decimal_mark: str = ""
    group_mark: str = ""
    # What stands for no value, besides an empty cell.
    nulls: tuple[str, ...] = ()


@dataclass(frozen=True)
class CsvDialect:
    """How another program can read a file that is one table of delimited text."""

    # Python's name for the codec.
    encoding: str = "utf-8"
    delimiter: str = ","
    quote: str = '"'
    # The rows above the header, and those from there to the data. Both count blank rows.
    skip_rows: int = 0
    header_rows: int = 1
    # Rows among the data were left out, other than blank ones: totals, notes or repeated headers.
    filtered: bool = False
    # Quotes, padding or a short header were put right, so a strict reader would get other cells.
    repaired: bool = False
    # A cell above the data holds a line break.
    multiline: bool = False
    # By column index, where they were looked for and found.
    datatypes: dict[int, Datatype] = field(default_factory=dict)
