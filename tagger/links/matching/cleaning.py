"""Values with what does not matter taken out: case, accents, punctuation, HTML entities and number formats."""

import html
import re
from decimal import Decimal

from tagger.text import WORD_WITH_DIGITS, fold

_APOSTROPHES = str.maketrans("", "", "'’")
# A number keeps its separators, and its sign if it opens the value, so that it can still be read as one.
_NUMBER_OR_WORD = re.compile(rf"(?:^-)?\d+(?:[.,]\d+)+|^-\d+|{WORD_WITH_DIGITS.pattern}")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?")
_THOUSANDS_WITH_POINTS = re.compile(r"-?[1-9]\d{0,2}(([. ]\d{3})+,\d+|(\.\d{3}){2,})")
_FRACTION = re.compile(r"-?\d+[.,]\d+")
_EXPONENT = re.compile(r"-?\d(\.\d+)?e[-+]\d\d?")


def clean(value: str) -> str:
    plain = fold(html.unescape(value)).translate(_APOSTROPHES).strip()
    words = format(Decimal(plain), "f") if _EXPONENT.fullmatch(plain) else " ".join(_NUMBER_OR_WORD.findall(plain))
    return _one_spelling(words) if words[-1:].isdigit() else words


def _one_spelling(value: str) -> str:
    """1,200 and 1200.0 are both 1200. Leading zeros stay, since they make a number a code."""
    if _THOUSANDS.fullmatch(value):
        value = value.replace(",", "").replace(" ", "")
    elif _THOUSANDS_WITH_POINTS.fullmatch(value):
        value = value.replace(".", "").replace(" ", "")
    return value.replace(",", ".").rstrip("0").rstrip(".") if _FRACTION.fullmatch(value) else value
