"""How each evidence node is put into words, given its value or the heaviest words of its bag."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from tagger.evidence.bags import Bag
from tagger.evidence.figures import RANGES
from tagger.evidence.formats import FORMATS
from tagger.evidence.gazetteer import NAMES, WORDS
from tagger.evidence.knowledge import COMBINATIONS
from tagger.evidence.observation import ColumnObservation
from tagger.evidence.spelling import LONGEST_SHAPE

Phrase = Callable[[Any, ColumnObservation], str | None]

_LONGEST_QUOTE = 60
_SIZES = ("units", "tens", "hundreds", "thousands", "tens of thousands", "hundreds of thousands", "millions or more")
_SHARES: dict[str, tuple[str, Mapping[str, str]]] = {
    "formats": ("are ", {name: plural for name, (plural, _) in FORMATS.items()}),
    "known_values": ("are ", NAMES),
    "known_words": ("hold ", WORDS),
    "wording": ("", COMBINATIONS),
}
# The gists that no share describes, where they say something.
_GISTS = {
    "bit": "zeros and ones",
    "small": "small whole numbers",
    "prose": "sentences",
    "code": "codes",
    "degrees": "plausible degrees",
    "far-degrees": "plausible degrees",
    "grid": "large numbers close together",
    "fraction": "fractions of one",
    "hundred": "decimals up to 100",
    "digits": "numbers of one width",
}
# True of too many columns to be worth saying.
_VAGUE = {"known_words common", "known_words trade", "wording unknown-word", "wording only-ordinary"}
_VAGUE |= {"formats title-case", "formats four-digit-time", "formats float"}
_POSTCODES = ("formats postcode-GB", "formats postcode-CA", "formats postcode-NL")
_PLACES = tuple(f"known_values {kind}" for kind in ("country", "state", "big-city", "town", "county", "subdivision"))
_PEOPLE = ("wording full-name", "wording only-names")
_NAMES = {*_PEOPLE, "wording starts-given", "wording ends-surname"}
_NAMES |= {"known_words given", "known_words surname", "known_words rare-surname"}
# Several nodes see one fact. Each gives way to its fullest statement, so that the fact is given once.
_FULLER = {
    "formats postcode": _POSTCODES,
    "formats float": ("formats integer",),
    "formats date": ("formats datetime",),
    "formats midnight": ("formats datetime",),
    "wording place-name": _PLACES,
    "wording place-not-name": _PLACES,
    "wording starts-given": _PEOPLE,
    "wording ends-surname": _PEOPLE,
    "wording ends-street": ("known_words street",),
    "wording ends-role": ("known_words role",),
    "known_values answer": ("formats boolean",),
    "known_words place": _PLACES,
    "known_words given": _PEOPLE,
    "known_words surname": _PEOPLE,
    "known_words body": ("wording organisation-word",),
    "known_words job": ("known_words role",),
    "known_words calendar": ("formats date", "known_values month"),
    "gist whole": ("formats integer",),
    "gist price": ("formats currency",),
    "gist percent": ("formats percentage",),
    "gist link": ("formats url", "formats email", "formats geometry"),
    "gist flag": ("formats boolean", "known_values answer"),
    "gist period": ("formats years", "formats year-month", "formats quarter"),
    "gist calendar": ("known_values month", "known_values weekday"),
    "gist phone": ("formats phone-layout",),
    "gist sex": ("known_values sex",),
    "gist ethnic": ("known_words ethnic",),
    "gist currency": ("known_values currency-code",),
    "gist state": ("known_values state", "known_values state-code"),
    "gist country": ("known_values country", "known_values country-code-3"),
    "gist street": ("known_words street",),
    "gist body": ("wording organisation-word",),
    "gist place": _PLACES,
    "gist person": _PEOPLE,
    "gist role": ("known_words role",),
}
# Reasons are public, so they tell only these things of other columns: anything else might give away a tag that is
# held back from the public.
_HARMLESS = {
    "price": "holds prices",
    "cents": "holds numbers with two decimals",
    "percent": "holds percentages",
    "percent-unit": "gives the unit as a percentage",
    "currency": "holds currency codes",
    "state": "holds states or provinces",
    "country": "holds countries",
    "place": "holds names of places",
    "body": "holds names of organisations",
    "money-header": "is headed as money",
    "currency-header": "is headed as a currency",
    "percent-header": "is headed as a percentage",
    "count-header": "is headed as a count",
    "measure-header": "is headed as a measurement",
    "city-header": "is headed as a city",
    "region-header": "is headed as a region",
    "year-header": "is headed as a year",
}
_DEGREES = frozenset(("degrees", "far-degrees"))


def silent(value: object, column: ColumnObservation) -> None:
    return None


def _share(key: str, column: ColumnObservation) -> str | None:
    key = next((fuller for fuller in _FULLER.get(key, ()) if fuller in column.shares), key)
    # Many ordinary words are also somebody's name.
    if key in _NAMES and column.evidence.get("gist") != "person":
        return None
    if key not in _VAGUE and (share := column.shares.get(key)):
        node, kind = key.split()
        verb, kinds = _SHARES[node]
        return f"{share:.0%} of values {verb}{kinds[kind]}"
    return None


def shares(node: str) -> Phrase:
    def phrase(words: Bag, column: ColumnObservation) -> str | None:
        return next(filter(None, (_share(f"{node} {word.partition(':')[0]}", column) for word in words)), None)

    return phrase


def primitive(name: str, column: ColumnObservation) -> str | None:
    return _share(f"formats {name}", column)


def gist(name: str, column: ColumnObservation) -> str | None:
    plain = f"the values are {_GISTS[name]}" if name in _GISTS else None
    return _share(f"gist {name}", column) or _share(f"formats {name}", column) or plain


def magnitude(logarithm: float, column: ColumnObservation) -> str:
    size = _SIZES[min(int(max(logarithm, 0)), len(_SIZES) - 1)]
    return "the numbers are typically " + (f"in the {size}" if logarithm >= 0 else "below one")


def spread(logarithm: float, column: ColumnObservation) -> str:
    return "the numbers lie close together" if logarithm < -0.8 else "the numbers vary widely"


def decimals(count: float, column: ColumnObservation) -> str | None:
    return f"the numbers have about {_counted(count, 'decimal')}" if count > 2.5 else _share("formats cents", column)


def length(logarithm: float, column: ColumnObservation) -> str:
    return f"values are about {_counted(2**logarithm, 'character')} long"


def word_count(logarithm: float, column: ColumnObservation) -> str | None:
    return f"values have about {_counted(2**logarithm - 1, 'word')}" if logarithm >= 1 else None


def variety(logarithm: float, column: ColumnObservation) -> str:
    return f"the sample has {_counted(column.distinct, 'different value')}"


def uniqueness(share: float, column: ColumnObservation) -> str:
    return "values seldom repeat" if share > 0.7 else "values repeat"


def header(words: Bag, column: ColumnObservation) -> str:
    written = " ".join((column.header or "").split())
    return f"the header says '{written[:_LONGEST_QUOTE]}{'…' * (len(written) > _LONGEST_QUOTE)}'"


def header_with_values(words: Bag, column: ColumnObservation) -> str | None:
    sense, _, summary = words[0].partition("&")
    return gist(summary, column) if sense in ("absent", "meaningless", "unfamiliar") else header(words, column)


def number_traits(traits: Bag, column: ColumnObservation) -> str | None:
    if traits[0] == "are whole":
        return _share("formats integer", column)
    if bounds := RANGES.get(traits[0].removeprefix("in ")):
        # The other ranges would puzzle a reader.
        return "the numbers lie between {} and {}".format(*bounds) if bounds[0] in (0, 1) else None
    return f"the numbers {traits[0]}"


def shapes(found: Bag, column: ColumnObservation) -> str | None:
    shape = found[0]
    is_news = column.primitive == "string" and "9" in shape and len(shape) < LONGEST_SHAPE
    return _share("formats phone-layout", column) or (f"values are laid out like {shape}" if is_news else None)


def value_words(words: Bag, column: ColumnObservation) -> str:
    return "values use the word" + "s" * (len(words) > 1) + " " + ", ".join(f"'{word}'" for word in words)


def neighbours_values(pairs: Bag, column: ColumnObservation) -> str | None:
    side, other = _neighbour(pairs[0])
    if {other, column.evidence.get("gist")} <= _DEGREES:
        return f"the {side} column holds similar numbers"
    return _of_other(f"the {side} column", other)


def neighbours_headers(pairs: Bag, column: ColumnObservation) -> str | None:
    side, sense = _neighbour(pairs[0])
    return _of_other(f"the {side} column", f"{sense}-header")


def rest_of_table(features: Bag, column: ColumnObservation) -> str | None:
    return _of_other("another column", features[0].partition("&")[0])


def run_of_numbers(features: Bag, column: ColumnObservation) -> str | None:
    return _of_other("a nearby column of like size", features[0])


def _of_other(other: str, feature: str) -> str | None:
    return f"{other} {_HARMLESS[feature]}" if feature in _HARMLESS else None


def _neighbour(pair: str) -> tuple[str, str]:
    left, right = re.split("[<>]", pair)
    return ("previous", left) if "<" in pair else ("next", right)


def _counted(count: float, noun: str) -> str:
    return f"{count:.0f} {noun}{'s' * (round(count) != 1)}"
