"""What is kept of a table so that its place can be worked out again without the file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

NAME_TAGS = frozenset({"city", "region", "country", "area"})
ADDRESS_TAGS = frozenset({"street-address", "address", "location"})
CODE_TAGS = frozenset({"postcode", "area-identifier"})
TEXT_TAGS = NAME_TAGS | ADDRESS_TAGS | CODE_TAGS
X_TAGS, Y_TAGS = frozenset({"longitude", "easting"}), frozenset({"latitude", "northing"})
_BEYOND_DEGREES = 1000


class Tag(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def probability(self) -> float: ...


class Column(Protocol):
    """A tagged column, with only the tags that are in force."""

    @property
    def index(self) -> int: ...
    @property
    def header(self) -> str | None: ...
    @property
    def primitive(self) -> str: ...
    @property
    def tags(self) -> Sequence[Tag]: ...
    @property
    def guesses(self) -> Sequence[Tag]: ...


@dataclass(frozen=True)
class Reading:
    """A place that a column may show."""

    place: str
    # Roughly the logarithm of the odds that this is no coincidence.
    strength: float
    # Where the values lie in several parts of a place, the table's can be no narrower than that one.
    spans: str | None = None


@dataclass(frozen=True)
class Clue:
    """A sample of one column, or of a pair of coordinates."""

    # Indexes: one, or those of x and y.
    columns: tuple[int, ...]
    # Names, codes or the ends of addresses, each with its number of sampled rows.
    values: tuple[tuple[str, int], ...] = ()
    # Points, in degrees or in a grid.
    x: tuple[float, ...] = ()
    y: tuple[float, ...] = ()
    # In a grid, the outermost points of the whole table.
    outermost: tuple[tuple[float, float], ...] = ()
    # Of a table of people, only these are kept, or in a grid a few `blurred` points that are nobody's own.
    readings: tuple[Reading, ...] = ()
    blurred: bool = False

    @property
    def projected(self) -> bool:
        return 2 * sum(abs(x) + abs(y) > _BEYOND_DEGREES for x, y in zip(self.x, self.y, strict=True)) > len(self.x)


@dataclass(frozen=True)
class Setting:
    """What is known besides the rows. It settles namesakes, postcodes and grids, and is no evidence alone."""

    # ISO 3166-1 alpha-2.
    country: str | None = None
    title: str = ""


NO_SETTING = Setting()


def tag_of(column: Column) -> str | None:
    return column.tags[0].id if column.tags else None
