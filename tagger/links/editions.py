"""Which series a dataset would belong to: its publisher, and its title without the period and place that it names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise
from unicodedata import normalize

from tagger.coverage.hints import word_meanings
from tagger.coverage.periods import month_numbers, read_periods
from tagger.links.series import MONTHS_IN, Edition, Period, month_of, whole_months
from tagger.links.title_places import place_in
from tagger.links.words import digest, is_catalogue_word, is_stop_word, stem
from tagger.tagging.records import Dataset
from tagger.tagging.results import Coverage
from tagger.text import WORD, WORD_WITH_DIGITS, fold, words

# Where something stands in a title.
Stretch = tuple[int, int]

# An amount is kept whole, so that no part of it is taken for a year.
_TOKEN = re.compile(r"[£$€]\s?[\d,.]+|\d{1,3}(?:,\d{3})+|\d+[kK](?![^\W_])|" + WORD.pattern)
_YEAR = r"(?:1[89]|20)\d\d"
_ANCHOR = re.compile(rf"{_YEAR}(?:\d\d|(?:0[1-9]|1[0-2])[0-3]\d)?")
_PARTS = frozenset({"quarter", "half", "week", "month"})
_ORDINALS = frozenset({"st", "nd", "rd", "th", "er", "e", "eme", "o", "i", "ii", "iii", "iv"})
# Short names of months that are also everyday words.
_DOUBTFUL_MONTHS = frozenset({"set", "out", "pro", "ago", "des", "gen", "led", "mag"})
_AS_OF = frozenset(
    words("year stand toestand stichtag jahr jaar anno anni annee ano anos vigencia periodo period rok roku vuosi vom")
)
_ISO_DAY = re.compile(rf"({_YEAR})[-_./ ]?([01]\d)[-_./ ]?([0-3]\d)(?!\d)")
_DAY_FIRST = re.compile(rf"(?<!\d)(\d\d?)[-_./](\d\d?)[-_./]({_YEAR})")
_YEAR_AND_MONTH = re.compile(rf"(?P<year>{_YEAR})[-–/_. ]*(?P<month>0?[1-9]|1[0-2])")
_MONTH_AND_YEAR = re.compile(rf"(?P<month>0?[1-9]|1[0-2])[-–/_. ]+(?P<year>{_YEAR})")
_MARKS = " \t-–—_,:;./|"


def edition_of(dataset: Dataset, title: str, coverage: Coverage, layout: frozenset[str]) -> Edition | None:
    """None for a dataset with neither a period nor a place."""
    # In file names from a Mac, accents come apart from their letters.
    title = normalize("NFC", title)
    times = list(_times(title, dataset.language, dated=bool(coverage.start)))
    written = [title[start:end] for start, end in times]
    period = next(filter(None, (_read(text, coverage) for text in written)), None)
    if period is None:
        times, period = [], _covered(coverage)
    without_time = _without(title, times)
    named = place_in(without_time)
    general, place = (_without(without_time, [named]), without_time[slice(*named)]) if named else (without_time, "")
    if not (period or place):
        return None
    telling = sorted({stem(word) for word in words(general) if not is_stop_word(word)})
    # "Export 2023" could be of anything, so its columns must agree too.
    if all(map(is_catalogue_word, words(general))):
        if not layout:
            return None
        telling += sorted(layout)
    found = _YEAR_AND_MONTH.fullmatch(written[0]) if times else None
    may_be_years = bool(found and int(found["year"]) % 100 + 1 == int(found["month"]))
    series = f"{digest(' '.join([dataset.publisher, *telling]), 64):016x}"
    return Edition(series, without_time, general, period, place, may_be_years)


def _times(title: str, language: str, dated: bool) -> Iterator[Stretch]:
    """Each year, with the months, days and quarters around it. A month may stand alone where the tables have dates."""
    found = list(_TOKEN.finditer(title))
    tokens = [fold(each[0]) for each in found]
    gaps = [title[before.end() : after.start()] for before, after in pairwise(found)]

    def is_month(at: int) -> bool:
        spaced = " " in "".join(gaps[max(at - 1, 0) : at + 1]) and language in ("", "en")
        return tokens[at] in month_numbers() and not (tokens[at] in _DOUBTFUL_MONTHS and spaced)

    def is_small(at: int) -> bool:
        return 0 <= at < len(tokens) and ((tokens[at].isdecimal() and len(tokens[at]) < 3) or tokens[at] in _ORDINALS)

    def is_part(at: int) -> bool:
        numbered = is_small(at - 1) or is_small(at + 1)
        return tokens[at] == "fy" or (numbered and bool(word_meanings(tokens[at]) & _PARTS))

    named = [is_month(at) or is_part(at) for at in range(len(tokens))]

    def belongs(at: int, beside: int) -> bool:
        """A number does if it counts a day or a part, or is tied on, as in "2019-03" but not "Table 3, 2019"."""
        if named[at] or _ANCHOR.fullmatch(tokens[at]):
            return True
        gap, beyond = gaps[min(at, beside)], 2 * at - beside
        counts = (named[beside] and gap.strip(" .") == "") or (0 <= beyond < len(tokens) and named[beyond])
        tied = " " not in gap and (at > beside or tokens[at].startswith("0") or is_small(beyond) or len(gap) < 2)
        month = at > beside and len(tokens[at]) == 2 and tokens[at] <= "31" and gap == " "
        day = len(tokens) > at + 1 and is_stop_word(tokens[at + 1]) and any(named[at + 2 : at + 3])
        if not tokens[at].isdecimal():
            return is_small(at) and (counts or (at > beside and not gap) or (not gaps[at - 1] and is_small(at - 1)))
        return is_small(at) and (counts or tied or month or day) and tokens[at - 1] != "covid"

    def grow(at: int, step: int) -> int:
        while 0 <= at + step < len(tokens):
            beyond = at + 2 * step
            if belongs(at + step, at):
                at += step
            elif is_stop_word(tokens[at + step]) and 0 <= beyond < len(tokens) and belongs(beyond, at + step):
                at = beyond
            else:
                break
        return at

    last = -1
    anchors = [at for at, token in enumerate(tokens) if _ANCHOR.fullmatch(token)] or [
        at
        for at, token in enumerate(tokens)
        if named[at] and (dated or (is_small(at + 1) and (token == "fy" or is_month(at))))
    ]
    for anchor in anchors:
        if anchor > last:
            first, last = max(grow(anchor, -1), last + 1), grow(anchor, 1)
            # "Since 2010" and "Act 2010" are part of the name.
            if not (first and "not-after" in word_meanings(tokens[first - 1])):
                yield found[first].start(), found[last].end()


def _read(written: str, coverage: Coverage) -> Period | None:
    text = fold(written).replace("_", " ")
    if days := _days(text):
        return _period_of(min(days), max(days)) if days[1:] else Period(days[0], days[0], "day")
    if found := _YEAR_AND_MONTH.fullmatch(text) or _MONTH_AND_YEAR.fullmatch(text):
        month = int(found["year"]) * 12 + int(found["month"]) - 1
        return whole_months(month, month, "month")
    if not re.search(r"\d\d", text) and coverage.start:
        text += f" {coverage.start[:4]}"
    text = re.sub(r"(?<=\d)(st|nd|rd|th|er|eme|e|o)\b", "", text)
    # Alone, "Jan 24" might be a day.
    if short := re.fullmatch(r"([^\W\d]{3,})\W*(\d\d)", text):
        text = f"{short[1]} 20{short[2]}"
    if not (period := read_periods([text])[0]):
        return None
    is_week = period.exact and (period.last - period.first).days < 7
    monday = period.first - timedelta(period.first.weekday())
    return Period(monday, monday + timedelta(6), "week") if is_week else _period_of(period.first, period.last)


def _days(text: str) -> list[date]:
    written = [tuple(map(int, parts)) for parts in _ISO_DAY.findall(text)]
    for first, second, year in (map(int, parts) for parts in _DAY_FIRST.findall(text)):
        written.append((year, first, second) if second > 12 else (year, second, first))
    parts = words(text)
    years = [int(part) for part in parts if len(part) == 4 and part.isdecimal()]
    months = [month_numbers()[part] for part in parts if part in month_numbers()]
    numbers = [int(part) for part in parts if len(part) < 3 and part.isdecimal()]
    if not written and years and months and len(numbers) in (1, 2) and not re.search(r"\d{4}[-/]\d\d\b", text):
        written = [(years[at], months[at], numbers[at]) for at in (0, -1)[: len(numbers)]]
    with suppress(ValueError):
        return [date(*each) for each in written]
    return []


def _covered(coverage: Coverage) -> Period | None:
    """The tables' own dates, as the month, quarter or year that they fall in."""
    if not (coverage.start and coverage.end):
        return None
    first = date.fromisoformat(f"{coverage.start}-01-01"[:10])
    last = date.fromisoformat(f"{coverage.end}-12-31"[:10])
    for unit, length in MONTHS_IN.items():
        start = month_of(first) // length * length
        if first < last and unit != "half" and month_of(last) < start + length:
            return whole_months(start, start + length - 1, unit)
    if (last - first).days > 365:
        return whole_months(12 * first.year, 12 * last.year + 11, "year")
    return whole_months(month_of(first), month_of(last), "month") if first < last else Period(first, last, "day")


def _period_of(first: date, last: date) -> Period:
    """In the largest unit that fits."""
    for unit, length in reversed(MONTHS_IN.items()):
        start, months = month_of(first), month_of(last) + 1 - month_of(first)
        whole = whole_months(start, month_of(last), unit)
        fits = months % length == 0 if unit in ("year", "month") else months == length
        if fits and start % length == 0 and (whole.first, whole.last) == (first, last):
            return whole
    return Period(first, last, "day")


def _without(title: str, stretches: Sequence[Stretch]) -> str:
    """The rest of a title, less the "for" or the brackets that led to what is gone."""
    pieces, at = [], 0
    for start, end in stretches:
        before = title[at:start].rstrip(_MARKS + "([")
        for word in reversed(list(WORD_WITH_DIGITS.finditer(before))):
            if word.end() < len(before) or before.endswith(".", 0, word.start()) or not _leads_in(fold(word[0])):
                break
            before = before[: word.start()].rstrip(_MARKS + "([")
        pieces.append(before)
        at = end + len(re.match(r"[)\]]?", title[end:])[0])  # type: ignore[index]
    return " ".join(piece.strip(_MARKS) for piece in (*pieces, title[at:]) if piece.strip(_MARKS))


def _leads_in(word: str) -> bool:
    # A capital letter may be a name, as in "Hepatitis A".
    return len(word) > 1 and (is_stop_word(word) or word in _AS_OF)
