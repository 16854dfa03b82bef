"""General tags for labels that call everything unscored `none`. These rules are the only source of such labels."""

from tagger.evidence.forms import CHECKED_CODES
from tagger.evidence.headers import read_header
from tagger.evidence.observation import ColumnObservation

GENERAL_TAGS = ("identifier", "count", "measurement", "category", "free-text")

_WHOLE = ("bit", "small", "whole", "digits", "five-digits", "year")
_FRACTIONAL = ("decimal", "hundred", "fraction", "cents", "degrees", "far-degrees", "grid")
_MOST_CATEGORIES = 40


def general_tag(column: ColumnObservation) -> str | None:
    """What a column with no particular tag plainly is, if anything."""
    header = read_header(column.header or "")
    senses, heads = (set(header.senses), set(header.heads)) if header else (set(), set())
    gist, words = column.evidence["gist"], column.evidence.get("word_count")
    unique = column.distinct > 0.5 * column.filled
    if column.primitive in CHECKED_CODES:
        return column.primitive
    if not isinstance(words, float):
        return None
    if gist == "prose" or ("text" in heads and words > 2 and column.distinct > _MOST_CATEGORIES / 2):
        return "free-text"
    if gist in _FRACTIONAL:
        return "identifier" if "id" in heads else "measurement"
    if gist in _WHOLE and "count" in senses and not heads & {"id", "code"}:
        return "measurement" if senses & {"per", "rate", "statistic"} else "count"
    if heads & {"id", "number", "code"} and words < 2:
        return "identifier" if unique or column.distinct > _MOST_CATEGORIES or "id" in heads else "category"
    if gist in _WHOLE:
        return _whole_number_tag(column, senses)
    if gist in ("code", "official-code") and unique:
        return "identifier"
    return "category" if column.distinct <= min(_MOST_CATEGORIES, column.filled / 3) else None


def _whole_number_tag(column: ColumnObservation, senses: set[str]) -> str | None:
    spread = column.evidence.get("spread")
    if senses & {"measure", "duration", "per", "rate", "statistic"}:
        return "measurement"
    if senses & {"unit", "district", "region", "city", "postcode", "day", "kind", "order"}:
        return None
    if column.distinct == column.filled > 20 and isinstance(spread, float) and spread < -0.35:
        return "identifier"
    return "count" if "total" in senses or (isinstance(spread, float) and spread > -0.4) else None
