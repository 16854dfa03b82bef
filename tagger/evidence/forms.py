"""One-word summaries of a column's values, for joining with what its header and its neighbours say."""

from collections.abc import Callable

import numpy as np

from tagger.evidence.numbers import NumberStatistics
from tagger.evidence.sample import Sample
from tagger.evidence.words import Words

CHECKED_CODES = ("iban", "vat-number", "isbn", "ip-address")
NUMERIC_FORMS = frozenset(("bit", "price", "percent", "year", "small", "whole", "decimal"))


def column_forms(sample: Sample, types: list[str], numbers: NumberStatistics, words: Words) -> list[str]:
    """The broad look of each column, which limits what its header can mean: a "vendor" of numbers is no name."""
    primitives = np.array(types)
    length, with_digits = sample.mean(sample.lengths), sample.mean(sample.values.holding("9"))
    ticks = (length == 1) & (sample.distinct == 1) & (sample.filled < sample.rows) & ~numbers.numeric
    return _first_that_holds(
        {
            "empty": sample.filled == 0,
            "flag": (primitives == "boolean") | ticks,
            "price": primitives == "currency",
            "percent": primitives == "percentage",
            "bit": numbers.whole & (numbers.least >= 0) & (numbers.greatest <= 1),
            "year": numbers.whole & numbers.ranges["years"],
            "small": numbers.whole & (numbers.least >= 0) & (numbers.greatest < 125),
            "whole": numbers.whole,
            "decimal": numbers.numeric,
            "date": np.isin(primitives, ("date", "datetime")),
            "time": primitives == "time",
            "link": np.isin(primitives, ("url", "email", "geometry")),
            "prose": (sample.mean(words.counts) > 8) & (sample.mean(sample.values.holding(" ")) > 0),
            "code": (with_digits > 0.6) & (sample.mean(words.per_text(words.lengths)) < 4),
            "mixed": with_digits > 0.6,
            "letters": length < 3.6,
        },
        "words",
    )


def column_gists(
    of_columns: list[str], numbers: NumberStatistics, share: Callable[[str, str], np.ndarray]
) -> list[str]:
    """The form, made finer by ranges, layouts and gazetteers."""
    forms = np.array(of_columns)
    decimal, whole = forms == "decimal", forms == "whole"
    worded = np.isin(forms, ("words", "letters"))
    degrees = decimal & (numbers.decimals > 3.2) & (numbers.magnitude > 0) | decimal & (numbers.decimals > 4.5)
    organised = share("wording", "organisation-word")
    numbered = np.maximum(share("formats", "number-first"), share("formats", "number-last"))
    street = np.maximum(share("known_words", "street"), share("formats", "street-ending"))
    return _first_that_holds(
        {
            **{name: share("formats", name) > 0.5 for name in CHECKED_CODES},
            "period": share("formats", "years") + share("formats", "year-month") + share("formats", "quarter") > 0.8,
            "date": share("formats", "compact-date") + share("formats", "date") > 0.6,
            "band": share("formats", "band") > 0.5,
            "five-digits": (share("formats", "five-digits") > 0.8) & (numbers.spread < -0.6),
            "fraction": decimal & numbers.ranges["0-1"] & (numbers.least >= 0),
            "degrees": degrees & numbers.ranges["latitude"] & (numbers.spread < -0.7),
            "far-degrees": degrees & numbers.ranges["longitude"],
            "grid": numbers.ranges["grid"] & (numbers.spread < -0.8) & (numbers.spread > -3.5) & decimal,
            "hundred": decimal & numbers.ranges["0-100"],
            "cents": numbers.numeric & (share("formats", "cents") > 0.5) & ~np.isin(forms, ("price", "percent")),
            "digits": whole & numbers.traits["have one width"],
            **{name: share("formats", name) > 0.5 for name in ("postcode", "email", "percent-unit")},
            "geometry": share("formats", "geometry") + share("formats", "ends-in-point") > 0.5,
            "phone": share("formats", "phone-layout") > 0.6,
            "official-code": share("formats", "official-code") + share("formats", "nuts-code") > 0.8,
            "flag": worded & (share("known_values", "answer") > 0.8) & (share("known_values", "sex") < 0.3),
            "sex": worded & (share("known_values", "sex") > 0.7),
            "calendar": worded & (share("known_values", "month") + share("known_values", "weekday") > 0.8),
            "ethnic": worded & (share("known_words", "ethnic") > 0.6),
            "currency": worded & (share("known_values", "currency-code") > 0.8),
            "state": worded & (share("known_values", "state") + share("known_values", "state-code") > 0.8),
            "country": worded & (share("known_values", "country") + share("known_values", "country-code-3") > 0.7),
            "street": ~numbers.numeric & (street > 0.2) & (street + numbered > 0.75),
            "body": (worded & (organised > 0.35)) | (np.isin(forms, ("prose", "mixed")) & (organised > 0.7)),
            "place": (forms == "words") & (share("wording", "place-name") > 0.65),
            "person": worded & (share("wording", "full-name") + share("wording", "only-names") > 0.6),
            "role": worded & (share("known_words", "role") > 0.5),
            "ordinary": (forms == "words") & (share("wording", "only-ordinary") > 0.5),
        },
        forms,
    )


def _first_that_holds(tests: dict[str, np.ndarray], otherwise: str | np.ndarray) -> list[str]:
    holds = np.array(list(tests.values()))
    return np.where(holds.any(axis=0), np.array(list(tests))[holds.argmax(axis=0)], otherwise).tolist()
