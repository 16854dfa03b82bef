"""Tags for columns that labels lump together as `none`. These rules are the only source of such labels."""

from tagger.evidence.forms import CHECKED_CODES
from tagger.evidence.headers import Header
from tagger.evidence.observation import ColumnObservation

GENERAL_TAGS = ("identifier", "count", "measurement", "category", "free-text")
# Each with the header sense that names it.
SPECIAL_TAGS = {
    "register-number": "register-number",
    "political-party": "political-party",
    "parcel-identifier": "parcel",
    "industry-code": "activity-code",
    "surface-area": "surface",
    "altitude": "altitude",
    "species": "species",
    "opening-hours": "opening-hours",
}

_WHOLE = ("bit", "small", "whole", "digits", "five-digits", "year")
_FRACTIONAL = ("decimal", "hundred", "fraction", "cents", "degrees", "far-degrees", "grid")
_MOST_CATEGORIES = 40


def special_tag(column: ColumnObservation, header: Header | None) -> str | None:
    """Where the header names one of them and the values agree, or the values leave no doubt."""
    senses, heads = (set(header.senses), set(header.heads)) if header else (set(), set())
    gist, shares = column.evidence["gist"], column.shares
    numeric, coded = "magnitude" in column.evidence, gist in (*_WHOLE[1:], "code", "phone", "mixed", "band")
    long = all(len(value) >= 6 for value in column.examples[:3])
    counted = bool(heads & {"money", "percent", "count", "kind", "date"})
    fits = {
        "register-number": coded and long and not counted,
        "political-party": "known_values political-party" in shares
        or (gist == "letters" and heads <= {"political-party", "party"}),
        "parcel-identifier": coded and not counted and bool(heads & {"parcel", "parcel-code"}),
        "industry-code": (coded or gist in ("cents", "hundred")) and gist != "mixed" and not counted,
        "surface-area": numeric
        and not counted
        and "per" not in senses
        and (gist in _FRACTIONAL or "district" not in senses),
        "altitude": numeric and gist != "year" and "altitude" in heads and len(header.words if header else ()) < 3,
        "species": gist in ("words", "ordinary", "place", "person") and not heads & {"code", "id"},
        "opening-hours": "formats hours" in shares,
    }
    registered = column.evidence.get("check_digits") in (("organisation",), ("either",))
    if registered and column.primitive not in CHECKED_CODES and "personal-number" not in senses:
        return "register-number"
    if ("formats hours" in shares and senses & {"time", "weekday"}) or (
        "formats binomial" in shares and column.distinct > 9
    ):
        return "opening-hours" if "formats hours" in shares else "species"
    return next((tag for tag, sense in SPECIAL_TAGS.items() if sense in senses and fits[tag] and column.filled), None)


def general_tag(column: ColumnObservation, header: Header | None) -> str | None:
    """What a column with no particular tag plainly is, if anything."""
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
        return "measurement" if senses & {"per", "rate", "ratio", "statistic"} else "count"
    if heads & {"id", "number", "code"} and words < 2:
        return "identifier" if unique or column.distinct > _MOST_CATEGORIES or "id" in heads else "category"
    if gist in _WHOLE:
        return _whole_number_tag(column, senses)
    if gist in ("code", "official-code") and unique:
        return "identifier"
    return "category" if column.distinct <= min(_MOST_CATEGORIES, column.filled / 3) else None


def _whole_number_tag(column: ColumnObservation, senses: set[str]) -> str | None:
    spread = column.evidence.get("spread")
    if senses & {"measure", "duration", "per", "rate", "ratio", "statistic"}:
        return "measurement"
    if senses & {"unit", "district", "region", "city", "postcode", "day", "kind", "order"}:
        return None
    if column.distinct == column.filled > 20 and isinstance(spread, float) and spread < -0.35:
        return "identifier"
    return "count" if "total" in senses or (isinstance(spread, float) and spread > -0.4) else None
