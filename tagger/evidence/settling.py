"""Primitive types that only a column's header or its neighbours can settle."""

from collections.abc import Sequence

import numpy as np

from tagger.evidence.headers import Header
from tagger.evidence.sample import Sample
from tagger.primitives.dates import look_like_codes
from tagger.primitives.numbers import EITHER_MARK, comma_votes
from tagger.primitives.texts import Pattern

_SHORT_DATE = Pattern(r"\d\d?[-.]\d\d?[-.]\d\d", without="Aa/ ", longest=8)
_TIME = frozenset(
    ("date", "event", "day", "time", "period", "quarter", "week", "month", "birth", "updated", "expiry", "built")
)
_CODE = frozenset(("code", "id", "number", "activity-code", "parcel"))


def settled_types(
    types: Sequence[str], sample: Sample, headers: Sequence[Header | None], tables: Sequence[slice]
) -> list[str]:
    settled = list(types)
    senses = [frozenset(header.senses if header else ()) for header in headers]
    values = sample.values
    for column in np.flatnonzero(sample.mean(values.matching(_SHORT_DATE)) > 0.9).tolist():
        timeless = types[column] == "date" and not senses[column] & _TIME
        if timeless and (senses[column] & _CODE or look_like_codes(values.where(sample.column == column))):
            settled[column] = "string"

    # "1,658" is a fraction beside "3,6", and "1.658" is then a whole number.
    either = sample.mean(values.matching(EITHER_MARK)) == 1
    commas, points = (either & (sample.mean(values.holding(mark)) > 0) for mark in ",.")
    if commas.any() or points.any():
        votes = sample.mean(comma_votes(values)) * np.isin(types, ("integer", "float", "currency", "percentage"))
        for table in tables:
            decimal_comma = (votes[table] > 0).sum() > (votes[table] < 0).sum()
            for column in table.start + np.flatnonzero(commas[table] != points[table]):
                degrees = bool(senses[column] & {"latitude", "longitude"})
                if commas[column] and (decimal_comma or degrees):
                    settled[column] = "float"
                elif decimal_comma and not degrees and not (votes[table] < 0).any():
                    settled[column] = "integer"
    return settled
