"""Finds the row, or rows, that name a table's columns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from tagger.tables.layout.body import Body
from tagger.tables.layout.shapes import FIGURES, PLACEHOLDER, Row

# Log odds. Most files have a header, so the first full row is one unless it looks like data.
PRIOR = 1.8
SURE = 2.5
# Rows of data to see before the search for a better header ends, with and without a sure one in hand.
_PATIENCE = {True: 2, False: 8}

# Rows of group names above a header, such as years over sexes over measures.
MOST_GROUPS = 3

_HASHTAG = re.compile(r"#[A-Za-z]\w*(?: *\+\w+)*")
_UNIT = re.compile(r"[(\[].*[)\]]|.*[%£$€°/].*|[^\W\d]{1,3}\d?")
_THOUSANDS = re.compile(r"[£$€]? ?(?:'?000s?|1[,. ]?000)")
_KNOWN_UNIT = re.compile(
    rf"(?:in )?(?:{_THOUSANDS.pattern} ?)?(?:|[%‰£$€]|[£$€](?:m|bn)|[°º] ?[CF]?|deg ?[CF]?|[kcm]?m[23²³]?|ha|[kmµμ]?g"
    r"|t|m?l|[kMG]Wh?|hPa|pp[mb]|dB|EUR|GBP|USD|CHF)(?:/(?:[kc]?m[23²³]?|[shdalL]|kg))?"
)


@dataclass(frozen=True)
class Heading:
    names: tuple[str | None, ...]
    # The rows that a paged report repeats, and the place of the first row after them.
    rows: tuple[Row, ...]
    start: int
    odds: float


def find_heading(rows: Iterable[Row], body: Body, headed: bool) -> Heading:
    """`rows` are those at the top that are not blank; they are asked for only as far as they are needed."""
    rows = iter(rows)
    seen: list[Row] = []
    best, best_odds, plain = None, 0.0, 0
    for row in rows:
        seen.append(row)
        if row.filled < min(2, body.filled) or (_is_hashtags(row) and best):
            continue
        odds = _odds(row, body)
        if best is None or _displaces(row, odds, best, best_odds, body, after_data=plain > 0):
            best, best_odds, plain = row, odds, 0
        elif odds < SURE and row.filled >= 0.6 * body.filled:
            plain += 1
            if plain >= _PATIENCE[best_odds >= SURE]:
                break
    best = best or seen[0]
    if best_odds + PRIOR <= 0 and not headed:
        data = (row for row in seen if row.filled >= body.sparsest or _is_sparse_data(row, body))
        first = next(data, best)
        return Heading((None,) * len(best.cells), (), first.number, best_odds)
    seen += islice(rows, 3)
    return _around(seen, seen.index(best), body, best_odds, headed)


def _odds(row: Row, body: Body) -> float:
    odds = sum(body.heading_odds(row))
    # "Region:" starts a line about the table, unless the other names end in the same way.
    if row.cells[0].endswith(":") and row.filled == 2 and sum(cell.endswith(":") for cell in row.cells) == 1:
        return min(odds, 0) - 1
    return odds


def _is_sparse_data(row: Row, body: Body) -> bool:
    return max(odds for odds, cell in zip(body.heading_odds(row), row.cells, strict=True) if cell) < 0


def _displaces(row: Row, odds: float, best: Row, best_odds: float, body: Body, after_data: bool) -> bool:
    """Whether a later row is the header, and the best so far only a title or a line about the table."""
    if row.cells == best.cells:
        return False
    gap = row.number > best.number + 1
    # In a single column only a gap sets a title apart.
    if body.filled == 1 == row.filled:
        return gap and not after_data and odds > best_odds - 1 and odds >= 0
    if gap and best_odds < 2 * SURE and _is_detail(best, body) and row.filled >= best.filled and odds >= 0:
        return True
    # Any likely header is better than a doubtful one that names few of the columns.
    if best.filled < 0.6 * body.filled <= row.filled and (best_odds < SURE or (best.filled == 2 and odds > 0)):
        return odds + PRIOR > 0 or (best_odds + PRIOR <= 0 and best.filled <= 2)
    # From here on the later row must be a clear header, with no cell that looks like data.
    if odds < min(SURE, 0.8 * body.filled) or (odds < 2 * SURE and min(body.heading_odds(row)) < -1):
        return False
    if after_data and odds < max(SURE, 1.3 * min(row.filled, 4)):
        return False
    pair = row.number == best.number + 1 and row.filled == best.filled > 2 and best_odds > 0
    if odds > best_odds + 1 and row.filled >= best.filled and not pair:
        return odds >= row.filled or best_odds + PRIOR <= 0 or row.filled > best.filled
    if after_data and best.filled > 2:
        return False
    return odds >= best_odds - 1 and not _is_units(row, body) and _reads_as_preamble(best, row, body)


def _is_detail(row: Row, body: Body) -> bool:
    """A label and its value, such as a date of publication."""
    return row.filled == 2 and (body.filled > 2 or row.shapes[1] in (*FIGURES, "link"))


def _reads_as_preamble(upper: Row, lower: Row, body: Body) -> bool:
    """Of two rows that could each be the header, the upper is, unless something marks it as a title or a group."""
    overhangs = any(cell and body.is_empty_below(upper, place) for place, cell in enumerate(upper.cells))
    return (
        lower.number > upper.number + 1
        or len(set(upper.cells)) < len(set(lower.cells))
        or ("long" in upper.shapes and "long" not in lower.shapes)
        or upper.cells[0].startswith("#")
        or (upper.filled == 2 and upper.number > 0)
        or (overhangs and lower.filled < upper.filled)
    )


def _around(seen: Sequence[Row], place: int, body: Body, odds: float, headed: bool) -> Heading:
    """Takes in group names above the header, and sub-headings, units and hashtags below it."""
    header = seen[place]
    rows, names = [header], header.cells
    for above in range(place - 1, max(-1, place - 1 - MOST_GROUPS), -1):
        if not _has_groups(seen[: above + 2]) or (len(rows) > 1 and not _repeats(names)):
            break
        rows.insert(0, seen[above])
        names = _merged(seen[above].cells, replace(header, cells=names), body)
    for row in seen[place + 1 : place + 4]:
        if _is_hashtags(row) or row.cells == header.cells or _is_units(row, body):
            rows.append(row)
        elif not headed and row.number == rows[-1].number + 1 and _is_subheading(row, body):
            rows.append(row)
            if any(cell and not name for cell, name in zip(row.cells, names, strict=True)) or _repeats(names):
                names = _merged(names, row, body)
        else:
            break
    return Heading(tuple(name or None for name in names), tuple(rows), rows[-1].number + 1, odds)


def _has_groups(rows: Sequence[Row]) -> bool:
    """Whether the row before the last names groups of columns, and is not a title or the end of a list of details."""
    if len(rows) < 2 or rows[-2].number != rows[-1].number - 1 or rows[-2].filled < 2:
        return False
    listed = len(rows) > 2 and rows[-3].filled == rows[-2].filled == 2
    return not listed and not rows[-2].cells[0].endswith(":")


def _merged(upper: Sequence[str], lower: Row, body: Body) -> list[str]:
    """The lower name where there is one, with its group's name in front if that is needed to tell it apart."""
    counts = Counter(lower.cells)
    names, group = [], ""
    for place, name in enumerate(lower.cells):
        group = upper[place] or group
        if name:
            names.append(f"{group} {name}".strip() if counts[name] > 1 else name)
        else:
            names.append("" if body.is_empty_below(lower, place) else upper[place])
    return names


def _repeats(names: Sequence[str]) -> bool:
    return len(set(names) - {""}) < len(names) - names.count("")


def _is_hashtags(row: Row) -> bool:
    tags = sum(bool(_HASHTAG.fullmatch(cell)) for cell in row.cells if cell.startswith("#"))
    return tags >= max(min(2, len(row.cells)), 0.7 * row.filled) and not row.cells[0].startswith("#REF")


def _over_figures(row: Row, body: Body) -> list[int]:
    return [place for place, cell in enumerate(row.cells) if cell and body.holds(place)]


def _is_units(row: Row, body: Body) -> bool:
    places = _over_figures(row, body)
    if not places or any(row.shapes[p] in FIGURES and not _THOUSANDS.fullmatch(row.cells[p]) for p in places):
        return False
    # A known unit over figures settles it, whatever stands over the other columns, unless that is data.
    known = {cell for place in places if _KNOWN_UNIT.fullmatch(cell := row.cells[place])}
    others = (odds for odds, cell in zip(body.heading_odds(row), row.cells, strict=True) if cell not in known)
    if any(not re.fullmatch(r".?1.?000|0+", cell) for cell in known) and min(others, default=0) > -2:
        return True
    if any(row.shapes[place] in FIGURES for place in places):
        return False
    units = sum(row.shapes[place] != PLACEHOLDER and bool(_UNIT.fullmatch(row.cells[place])) for place in places)
    if units > len(places) / 2 and row.filled == len(places) < len(body.usual):
        return True
    return units > 0 and all(cell[0] in "([" for cell in row.cells if cell)


def _is_subheading(row: Row, body: Body) -> bool:
    odds = body.heading_odds(row)
    places = _over_figures(row, body)
    named = [place for place in places if odds[place] >= 1]
    if not named or len(named) < 0.75 * len(places) or any(row.cells[p] and odds[p] < -1 for p in range(len(odds))):
        return False
    return len(named) > 1 or row.filled < 0.6 * body.filled
