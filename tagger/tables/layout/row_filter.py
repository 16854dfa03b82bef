"""Takes out the rows that are not data: blank rows, repeated headers, totals and footnotes."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.primitives.arrays import literal, strings, to_arrow, to_numpy
from tagger.primitives.numbers import number_format
from tagger.primitives.texts import Texts
from tagger.tables.layout.body import Body
from tagger.tables.layout.shapes import BLANK, FIGURES, NUMBER, PLACEHOLDER, Row, rows_at

FOOTER_ROWS = 100

SPACE = " \t\r\n\xa0\u3000\ufeff"
_TRIM_SPACE = pc.TrimOptions(SPACE)
_JOIN = "\x1f"
_TOTAL_WORDS = """
total totals subtotal sub-total totale totales totaux totais totalt totaal totalen eindtotaal sum summe suma somme
sous-total subtotaal gesamt gesamtsumme gesamtergebnis insgesamt zusammen zwischensumme razem celkem yhteensä toplam
итого всего 合计 总计 合計 総計 합계 الإجمالي المجموع
""".split()  # noqa: SIM905
_TOTAL = "|".join(_TOTAL_WORDS)
# Every word for a total holds one of these.
_TOTAL_STEMS = [word for word in _TOTAL_WORDS if sum(other in word for other in _TOTAL_WORDS) == 1]
_RULES = "[-=_*`]{3}"
_AS_DASHES = bytes.maketrans(b"=_*`", b"----")
_TOTAL_LABEL = rf"(?:[^{_JOIN}]* )?(?:{_TOTAL})(?:[ :(][^{_JOIN}]*)?"
# Nothing but a label and figures, as its cells are joined.
_TOTAL_ROW = rf"(?i)^{_JOIN}*{_TOTAL_LABEL}(?:{_JOIN}[^\pL]*)?$"
_PLAIN_TOTAL = re.compile(rf"(?:grand |overall )?(?:{_TOTAL})(?: (?:result|g[eé]n[eé]ral|geral))? ?:?", re.IGNORECASE)
_RULE = rf"^[{_JOIN} :|+]*(?:[-=_*`]{{3,}}[{_JOIN} :|+]*)*$"
_NOTE = re.compile(r"[*#©†(\[]|[^:]{1,25}:(?: |$)|(?:notes?|sources?|end of|page \d)\b", re.IGNORECASE)


def blank_rows(grid: pa.RecordBatch) -> np.ndarray:
    """Which rows hold nothing but spaces."""
    blank = _are_blank(grid.column(0))
    return _are_blank(pc.binary_join_element_wise(*grid.columns, literal(""))) if blank.any() else blank


def _are_blank(cells: pa.StringArray) -> np.ndarray:
    return Texts(pc.call_function("utf8_ltrim", [cells], _TRIM_SPACE)).lengths == 0


def suspects(cells: pa.StringArray, names: Sequence[str]) -> np.ndarray:
    """Which cells of a column are blank, or hold one of its names, a rule or a word for a total."""
    found = _are_blank(cells)
    starts = [name.splitlines()[0] for name in names if name]
    marks = [*_TOTAL_STEMS, *(start[:100].casefold() for start in starts)]
    if _hold_any(cells, marks) or b"---" in Texts(cells).bytes.tobytes().translate(_AS_DASHES):
        starts = pc.utf8_lower(strings(starts)).to_pylist()
        words = "|".join([_TOTAL, _RULES, *(re.escape(start[:100]) + ".*" * (len(start) > 100) for start in starts)])
        pattern = rf"(?:^|[ \t\x{{a0}}])(?:{words})(?:$|[^a-z])"
        found |= to_numpy(pc.match_substring_regex(pc.utf8_lower(cells), pattern))
    return found


def _hold_any(cells: pa.StringArray, marks: Sequence[str]) -> bool:
    """One look at a column's whole text spares most columns a pattern, which is slow to compile."""
    text = Texts(cells).bytes.tobytes().decode(errors="replace").casefold()
    return any(map(text.__contains__, marks))


def _sums(row: Row, batch: pa.RecordBatch) -> Iterator[bool]:
    """For each number in the row, whether it is the sum of those above it."""
    for place in (place for place, shape in enumerate(row.shapes) if shape == NUMBER):
        cells = batch.column(place).slice(0, row.number + 1)
        numbers = number_format(cells).parse(cells)
        yield bool(numbers[-1] and np.isclose(np.nansum(numbers[:-1]), numbers[-1], rtol=1e-3))


class RowFilter:
    def __init__(self, body: Body, heading: Sequence[Row], cautious: bool) -> None:
        """A cautious filter is for a user's own records, where a row kept in error does less harm than one lost."""
        self._cautious = cautious
        self._body = body
        self._heading = heading
        # Whether any row that is not blank has been taken out.
        self.filtered = False
        # Every row to be taken out gives itself away in this one column, so a scan need not read the others.
        self.anchor = min(body.usual, default=0)
        self.last_usual = max(body.usual, default=0)

    def suspects(self, anchors: pa.StringArray) -> np.ndarray:
        return suspects(anchors, [row.cells[self.anchor] for row in self._heading])

    def sift(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        unwanted = self.suspects(batch.column(self.anchor))
        if not unwanted.any():
            return batch
        if blank_rows(batch.filter(to_arrow(unwanted))).all():
            return batch.filter(to_arrow(~unwanted))
        columns = [pc.utf8_trim(column, SPACE) for column in batch.filter(to_arrow(unwanted)).columns]
        lines = pc.binary_join_element_wise(*columns, literal(_JOIN))
        headers = strings(_JOIN.join(row.cells) for row in self._heading)
        # "Total" is also a value, as in "Sex: Total", but then the row is as full as any other.
        gaps = np.zeros(len(lines), bool)
        for place in self._body.usual:
            if not self._body.holds(place, [NUMBER]) or place == self.anchor:
                gaps |= to_numpy(pc.binary_length(columns[place])) == 0
        totals = gaps & (not self._cautious and _hold_any(lines, _TOTAL_STEMS))
        if totals.any():
            totals &= to_numpy(pc.match_substring_regex(lines, _TOTAL_ROW))
        unwanted[unwanted] = totals | to_numpy(pc.or_(pc.match_substring_regex(lines, _RULE), pc.is_in(lines, headers)))
        self.filtered = self.filtered or not blank_rows(batch.filter(to_arrow(unwanted))).all()
        return batch.filter(to_arrow(~unwanted))

    def without_footer(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        numbers = np.flatnonzero(~blank_rows(batch))
        if not len(numbers) or not self._may_be_footer(rows_at(batch, numbers[-1:])[0], batch):
            return batch
        end, rows = len(batch), rows_at(batch, numbers[-FOOTER_ROWS:])
        for above, row in reversed(list(pairwise(rows))):
            if not self._may_be_footer(row, batch):
                break
            if row.number > above.number + 1 or self._is_total(row, batch) or self._is_misfit(row, batch):
                end = row.number
        self.filtered |= end < len(batch)
        return batch.slice(0, end)

    def _may_be_footer(self, row: Row, batch: pa.RecordBatch) -> bool:
        usual = self._body.usual
        missing = sum(not row.cells[place] for place in usual)
        return (missing >= len(usual) / 2 and row.filled < self._body.filled) or self._is_total(row, batch)

    def _is_total(self, row: Row, batch: pa.RecordBatch) -> bool:
        words = [place for place, shape in enumerate(row.shapes) if shape not in (BLANK, PLACEHOLDER, *FIGURES)]
        if not words and not row.cells[self.anchor] and not self._cautious:
            # With no label to go by, one sum could be chance.
            sums = list(_sums(row, batch))
            return len(sums) > 1 and row.number > 2 and all(sums)
        if len(words) != 1 or row.filled < 2 or not _PLAIN_TOTAL.fullmatch(label := row.cells[words[0]]):
            return False
        return (
            any(_sums(row, batch))
            if self._cautious
            else pc.equal(batch.column(words[0]), literal(label)).true_count <= 1
        )

    def _is_misfit(self, row: Row, batch: pa.RecordBatch) -> bool:
        """Whether a row with few cells is a note or a bare sum, rather than a record of which little is known."""
        if self._cautious:
            return False
        place = next((place for place, cell in enumerate(row.cells) if cell), 0)
        cell, shape = row.cells[place], row.shapes[place]
        if _NOTE.match(cell) or (place > self.anchor and (len(self._body.usual) > 3 or any(_sums(row, batch)))):
            return True
        others = [other for other in self._body.rows if other.number != row.number]
        longest = max((len(other.cells[place]) for other in others), default=0)
        alike = any((other.shapes[place] in FIGURES) == (shape in FIGURES) for other in others)
        return bool(others) and (not alike or len(cell) > max(1.5 * longest, 25))
