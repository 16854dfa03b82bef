"""The CSVW datatype that reads every cell of a column rightly, where there is one."""

import re
from dataclasses import replace
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from tagger.evidence.observation import ColumnObservation
from tagger.primitives.arrays import to_arrow
from tagger.primitives.placeholders import are_placeholders
from tagger.tables.outcomes import Datatype

# A pattern that all cells must match, and its datatype. The first that fits wins; None marks what reads two ways.
Candidate = tuple[str, Datatype | None]

_MOST_NULLS = 5
# A leading zero would be lost.
_WHOLE = r"-?(0|[1-9]\d{0,17})"
_YEAR = r"[12]\d{3}"
_LEAP_YEAR = r"([12]\d(0[48]|[2468][048]|[13579][26])|2000)"
_MINUTES = r"([01]\d|2[0-3]):[0-5]\d"
_SECONDS = rf"{_MINUTES}:[0-5]\d"


def _days(layout: str, zero: str) -> str:
    """The days of the calendar, in a layout such as `{d}/{m}/{y}`."""
    parts = (
        (f"({zero}[1-9]|1\\d|2[0-8])", f"({zero}[1-9]|1[0-2])", _YEAR),
        ("(29|30)", f"({zero}[13-9]|1[0-2])", _YEAR),
        ("31", f"({zero}[13578]|1[02])", _YEAR),
        ("29", f"{zero}2", _LEAP_YEAR),
    )
    return "(" + "|".join(layout.format(d=day, m=month, y=year) for day, month, year in parts) + ")"


def _dates(base: str, clock: str = "", clock_format: str = "") -> list[Candidate]:
    found: list[Candidate] = [(_days("{y}-{m}-{d}", "0") + clock, Datatype(base, f"yyyy-MM-dd{clock_format}"))]
    found.append((rf"(0?[1-9]|1[0-2])[-/](0?[1-9]|1[0-2])[-/]{_YEAR}{clock}", None))
    for zero, d, m in (("0", "dd", "MM"), ("0?", "d", "M")):
        for layout in ("{d}/{m}/{y}", "{d}.{m}.{y}", "{d}-{m}-{y}", "{m}/{d}/{y}", "{m}-{d}-{y}"):
            pattern = _days(layout.replace(".", r"\."), zero) + clock
            found.append((pattern, Datatype(base, layout.format(d=d, m=m, y="yyyy") + clock_format)))
    return found


def _numbers() -> list[Candidate]:
    found: list[Candidate] = [(_WHOLE, Datatype("integer")), (r"-?(\d{1,3}|[1-9]\d{0,2}[.,]\d{3})", None)]
    for point, group in ((".", ""), (",", ""), (".", ","), (",", ".")):
        whole = rf"-?(0|[1-9]\d{{0,2}}([{group}]\d{{3}})*|[1-9]\d*)" if group else _WHOLE
        datatype = Datatype("decimal", decimal_mark=point, group_mark=group)
        found.append((rf"{whole}([{point}]\d+)?", Datatype("decimal") if (point, group) == (".", "") else datatype))
    return found


_YES_NO = [
    case(pair)
    for pair in ("true|false", "yes|no", "y|n", "oui|non", "ja|nein")
    for case in (str.lower, str.title, str.upper)
]
_CANDIDATES: dict[str, list[Candidate]] = {
    **dict.fromkeys(("integer", "float"), _numbers()),
    "boolean": [(pair, Datatype("boolean", pair)) for pair in _YES_NO],
    "date": _dates("date"),
    "datetime": [
        (rf"{_days('{y}-{m}-{d}', '0')}T{_SECONDS}(\.\d{{1,6}})?(Z|[-+](0\d|1[0-3]):[0-5]\d)?", Datatype("dateTime")),
        *_dates("dateTime", f" {_SECONDS}", " HH:mm:ss"),
        *_dates("dateTime", f" {_MINUTES}", " HH:mm"),
    ],
    "time": [(_SECONDS, Datatype("time", "HH:mm:ss")), (_MINUTES, Datatype("time", "HH:mm"))],
    "url": [(r"https?://[!#-;=?-\[\]_a-z~]+", Datatype("anyURI"))],
}


class DatatypeAccumulator:
    def __init__(self, candidates: list[Candidate]) -> None:
        self._candidates = candidates
        self._nulls: set[str] = set()

    def add(self, cells: pa.StringArray) -> None:
        if not self._candidates:
            return
        values = pc.unique(pc.utf8_trim_whitespace(cells))
        missing = to_arrow(are_placeholders(values))
        self._nulls.update(values.filter(missing).to_pylist()[: _MOST_NULLS + 2])
        values = values.filter(pc.invert(missing))
        # One text, so that each pattern is compiled once and for all by `re`, and fails at its first misfit.
        lines = "\n".join(values.to_pylist())
        if lines.count("\n") >= max(len(values), 1):
            self._candidates = []
        elif lines:
            self._candidates = [each for each in self._candidates if not _misfit(each[0]).search(lines)]

    def result(self) -> Datatype | None:
        nulls = tuple(sorted(self._nulls - {""}))
        found = self._candidates[0][1] if self._candidates and len(nulls) <= _MOST_NULLS else None
        return found and replace(found, nulls=nulls)


@cache
def _misfit(pattern: str) -> re.Pattern[str]:
    return re.compile(f"^(?!(?:{pattern})$)", re.MULTILINE | re.ASCII)


def datatype_accumulator(column: ColumnObservation, _sample: pa.StringArray) -> DatatypeAccumulator | None:
    return DatatypeAccumulator(_CANDIDATES[column.primitive]) if column.primitive in _CANDIDATES else None
