"""One-word summaries of a column's values, for joining with what its header and its neighbours say."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from tagger.evidence.survey import Survey

CHECKED_CODES = ("iban", "vat-number", "isbn", "ip-address")
NUMERIC_FORMS = frozenset(("bit", "price", "percent", "year", "small", "whole", "decimal"))


def column_forms(survey: "Survey") -> list[str]:
    """The broad look of each column, which limits what its header can mean: a "vendor" of numbers is no name."""
    sample, figures, words = survey.sample, survey.figures, survey.words
    primitives = np.array(survey.primitives)
    length, with_digits = sample.mean(sample.lengths), sample.mean(sample.values.holding("9"))
    ticks = (length == 1) & (sample.distinct == 1) & (sample.filled < sample.rows) & ~figures.numeric
    return _first_that_holds(
        {
            "empty": sample.filled == 0,
            "flag": (primitives == "boolean") | ticks,
            "price": primitives == "currency",
            "percent": primitives == "percentage",
            "bit": figures.whole & (figures.least >= 0) & (figures.greatest <= 1),
            "year": figures.whole & figures.ranges["years"],
            "small": figures.whole & (figures.least >= 0) & (figures.greatest < 125),
            "whole": figures.whole,
            "decimal": figures.numeric,
            "date": np.isin(primitives, ("date", "datetime")),
            "time": primitives == "time",
            "link": np.isin(primitives, ("url", "email", "geometry")),
            "prose": sample.mean(words.counts) > 8,
            "code": (with_digits > 0.6) & (sample.mean(words.per_text(words.lengths)) < 4),
            "mixed": with_digits > 0.6,
            "letters": length < 3.6,
        },
        "words",
    )


def column_gists(survey: "Survey") -> list[str]:
    """The form, made finer by ranges, layouts and gazetteers."""
    figures, share = survey.figures, survey.share
    forms = np.array(survey.forms)
    decimal, whole = forms == "decimal", forms == "whole"
    worded = np.isin(forms, ("words", "letters"))
    degrees = decimal & (figures.decimals > 3.2) & (figures.magnitude > 0) | decimal & (figures.decimals > 4.5)
    organised = share("wording", "organisation-word")
    numbered = np.maximum(share("formats", "number-first"), share("formats", "number-last"))
    street = np.maximum(share("known_words", "street"), share("formats", "street-ending"))
    return _first_that_holds(
        {
            **{name: share("formats", name) > 0.5 for name in CHECKED_CODES},
            "period": share("formats", "years") + share("formats", "year-month") + share("formats", "quarter") > 0.8,
            "date": share("formats", "compact-date") + share("formats", "date") > 0.6,
            "band": share("formats", "band") > 0.5,
            "five-digits": (share("formats", "five-digits") > 0.8) & (figures.spread < -0.6),
            "fraction": decimal & figures.ranges["0-1"] & (figures.least >= 0),
            "degrees": degrees & figures.ranges["latitude"] & (figures.spread < -0.7),
            "far-degrees": degrees & figures.ranges["longitude"],
            "grid": figures.ranges["grid"] & (figures.spread < -0.8) & (figures.spread > -3.5) & decimal,
            "hundred": decimal & figures.ranges["0-100"],
            "cents": figures.numeric & (share("formats", "cents") > 0.5) & ~np.isin(forms, ("price", "percent")),
            "digits": whole & figures.traits["have one width"],
            **{name: share("formats", name) > 0.5 for name in ("postcode", "email", "percent-unit")},
            "geometry": share("formats", "geometry") + share("formats", "ends-in-point") > 0.5,
            "phone": share("formats", "phone-layout") > 0.6,
            "official-code": share("formats", "official-code") > 0.8,
            "flag": worded & (share("known_values", "answer") > 0.8) & (share("known_values", "sex") < 0.3),
            "sex": worded & (share("known_values", "sex") > 0.7),
            "calendar": worded & (share("known_values", "month") + share("known_values", "weekday") > 0.8),
            "ethnic": worded & (share("known_words", "ethnic") > 0.6),
            "currency": worded & (share("known_values", "currency-code") > 0.8),
            "state": worded & (share("known_values", "state") + share("known_values", "state-code") > 0.8),
            "country": worded & (share("known_values", "country") + share("known_values", "country-code-3") > 0.7),
            "street": ~figures.numeric & (street > 0.2) & (street + numbered > 0.75),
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
