"""Numbers as people write them: grouped, with a decimal comma, with a currency sign, or in brackets for a debit."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.primitives.arrays import to_numpy
from tagger.primitives.conventions import CONVENTIONS
from tagger.primitives.texts import Pattern, Texts, flags, trimmed

_GAP = r"[ \x{a0}\x{202f}]"
_SPACED = rf"\d{{1,3}}(?:(?:{_GAP}|['’])\d{{3}})+"
_WITH_POINT = rf"(?:(?:\d+|[1-9]\d{{0,2}}(?:,\d\d)*(?:,\d{{3}})+|{_SPACED})(?:\.\d*)?|\.\d+)"
_WITH_COMMA = rf"(?:(?:\d+|[1-9]\d{{0,2}}(?:\.\d{{3}})+|{_SPACED})(?:,\d+|,[-–])?|,\d+)"
_AMOUNT = f"(?:{_WITH_POINT}|{_WITH_COMMA})"
_SIGN = r"[A-Z]{0,2}\p{Sc}[A-Z]{0,2}"
_CODE = f"(?:{'|'.join(CONVENTIONS.currencies)})"
_MINUS = "[-−–‒‐]"


def _signed(amount: str) -> str:
    # Accounting systems print the minus after the figure.
    return rf"(?:{_MINUS}|\+)? ?{amount}|\( ?{amount} ?\)|{amount} ?{_MINUS}"


def _priced(amount: str) -> str:
    before = rf"(?:{_SIGN}{_GAP}*|{_CODE}{_GAP}+)(?:{_signed(amount)})"
    return _signed(f"(?:{before}|{amount}{_MINUS}?(?:{_GAP}*{_SIGN}|{_GAP}+{_CODE}))")


WHOLE = Pattern(_signed(rf"(?:\d+|[1-9]\d{{0,2}}(?:(?:,\d{{3}})+|(?:\.\d{{3}}){{2,}})|{_SPACED})"), without="Aa:/")
DECIMAL = Pattern(_signed(rf"{_AMOUNT}(?:[eE][-+]?\d{{1,3}})?"), without=":/")
PRICED = Pattern(_priced(_AMOUNT), needs=("9", "$éA", "$é "), without="a:/")
PER_CENT = Pattern(_signed(f"[<>]? ?{_AMOUNT}{_GAP}?%"), needs=("%",))

# The dash of "15,-" stands for no cents.
_NEGATIVE = rf"^\D*(?:{_MINUS}|\()|[^,.]{_MINUS}\D*$"
# Which mark this is, only other cells can tell.
EITHER_MARK = Pattern(_signed(r"(?:[1-9]\d{0,2}[.,]\d{3}|\d{1,3})"), without="Aa:/", longest=10)
_PLAIN = Pattern(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d{1,3})?", without=" ,:/$%(é")
_POINT_READING, _COMMA_READING = (
    Pattern(rf"[^\d.,]*{amount}[^\d.,]*", needs=("9", ".,"), without="a:/") for amount in (_WITH_POINT, _WITH_COMMA)
)


@dataclass(frozen=True)
class NumberFormat:
    decimal_comma: bool = False

    def parse(self, cells: pa.StringArray) -> np.ndarray:
        """The cells as floats, with NaN for each that is no number in this format. "5%" is 5."""
        texts = trimmed(cells)
        return read_numbers(texts, np.full(len(texts), self.decimal_comma))


def number_format(cells: pa.StringArray) -> NumberFormat:
    """The format that reads most of a column's cells."""
    return NumberFormat(bool(comma_votes(trimmed(cells)).sum() > 0))


def comma_votes(texts: Texts) -> np.ndarray:
    """1 for each cell that reads only with a decimal comma, -1 only with a point, and otherwise 0."""
    return _readable(texts, _COMMA_READING).astype(int) - _readable(texts, _POINT_READING)


def read_numbers(texts: Texts, decimal_comma: np.ndarray) -> np.ndarray:
    """Each cell as a float, by its own flag for the decimal mark, so that many columns can be read in one call."""
    numbers = np.full(len(texts), np.nan)
    plain = texts.matching(_PLAIN) & ~(decimal_comma & texts.holding("."))
    numbers[plain] = to_numpy(texts.where(plain).cast(pa.float64()))
    for mark, reading, chosen in ((".", _POINT_READING, ~decimal_comma), (",", _COMMA_READING, decimal_comma)):
        if (chosen := chosen & ~plain & _readable(texts, reading)).any():
            written = texts.where(chosen)
            digits = pc.replace_substring(pc.replace_substring_regex(written, rf"[^\d{mark}]+", ""), ",", ".")
            negative = flags(pc.match_substring_regex(written, _NEGATIVE))
            numbers[chosen] = to_numpy(digits.cast(pa.float64())) * np.where(negative, -1, 1)
    numbers[np.isinf(numbers)] = np.nan
    return numbers


def _readable(texts: Texts, reading: Pattern) -> np.ndarray:
    numeric = texts.matching(DECIMAL) | texts.matching(PRICED) | texts.matching(PER_CENT)
    # An exponent is read only in a plain number, and a number with no mark reads either way.
    exponent = texts.matching(DECIMAL) & texts.holding("Aa")
    return numeric & ~exponent & (texts.matching(reading) | ~texts.holding(".,"))
