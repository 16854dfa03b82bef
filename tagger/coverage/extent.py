"""How far a column, a table or a dataset reaches. Light enough for a web process to import."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tagger.coverage.place import Place
from tagger.messages import Message

# The first and last day in ISO form, or only the years where the days are not known.
Span = tuple[str, str]
# West, south, east and north in WGS84 degrees. West exceeds east across the antimeridian, as in RFC 7946.
Box = tuple[float, float, float, float]

# The tags under which a column's days count, finest first.
TIME_TAGS = ("date", "period", "year")
FIGURES = ("integer", "float", "currency", "percentage")
_MOST_RUNS_SHOWN = 6
# As `Extent.evident`: the values look like dates, but are codes.
NO_DATE = "no-date"


@dataclass(frozen=True)
class Extent:
    """Each reading that a column's values allow. The column's tag decides later which of them counts."""

    # As dates, periods or years.
    days: Span | None = None
    # As latitudes or longitudes: south and north, or west and east.
    degrees: tuple[float, float] | None = None
    # As points or shapes.
    bbox: Box | None = None
    # The years that have rows. Empty means every year of `days`.
    years: tuple[int, ...] = ()
    # Whether the cells are figures, though flags such as "13.6 p" make them text.
    flagged: bool = False
    # The tag that header and values leave no doubt of, in a notation too rare for a model to have learnt.
    evident: str | None = None


@dataclass(frozen=True)
class Coverage:
    """When and where. `start` and `end` are ISO dates, or bare years where the days are not known."""

    start: str | None = None
    end: str | None = None
    bbox: Box | None = None
    # The years that have data. Left out, it is every year from `start` to `end`.
    years: tuple[int, ...] = ()
    # Where the time was found, if not in the table: "the title".
    time_source: Message | None = None
    place: Place | None = None

    def __post_init__(self) -> None:
        if self.start and self.end and not self.years:
            object.__setattr__(self, "years", years_of((self.start, self.end)))

    def year_runs(self) -> list[str]:
        """The years in short: ["2001", "2011–2014"]."""
        firsts = [year for year in self.years if year - 1 not in self.years]
        lasts = [year for year in self.years if year + 1 not in self.years]
        return [f"{first}–{last}" if last > first else str(first) for first, last in zip(firsts, lasts, strict=True)]

    def time_in_words(self) -> Message | None:
        """Such as "2001-04-29 to 2021-03-21, with data for 2001, 2011, 2021" or "2019, from the title"."""
        if not self.start:
            return None
        time = Message("{time}", time=self.start)
        if self.end != self.start:
            time = Message("{start} to {end}", start=self.start, end=self.end or "")
        if 1 < len(runs := self.year_runs()) <= _MOST_RUNS_SHOWN:
            time = Message("{time}, with data for {years}", time=time, years=tuple(runs))
        return Message("{time}, from {source}", time=time, source=self.time_source) if self.time_source else time

    def to_dict(self, language: str = "en") -> dict[str, Any]:
        return {
            "start": self.start,
            "end": self.end,
            "years": list(self.years),
            "time_source": self.time_source and str(self.time_source),
            "bbox": self.bbox and list(self.bbox),
            "place": self.place and self.place.to_dict(language),
        }


def years_of(span: Span) -> tuple[int, ...]:
    return tuple(range(int(span[0][:4]), int(span[1][:4]) + 1))


def join_spans(spans: Sequence[Span]) -> Span:
    # A bare year may run to its last day, so it sorts after all of its days.
    return min(start for start, _ in spans), max((end for _, end in spans), key=lambda end: f"{end}~")
