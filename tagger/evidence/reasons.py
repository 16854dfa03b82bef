"""How each evidence node is put into words for the public, given its value or the heaviest words of its bag."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from tagger.evidence.bags import Bag
from tagger.evidence.descriptions import GISTS, NUMBER_TRAITS, OTHER_COLUMNS, VALUES_ARE, VALUES_CONTAIN
from tagger.evidence.numbers import RANGES
from tagger.evidence.observation import ColumnObservation
from tagger.messages import Message, Quote

Reason = Callable[[Any, ColumnObservation], Message | None]

_LONGEST_QUOTE = 60
_CLOSE, _WIDE = Message("the numbers lie close together"), Message("the numbers vary widely")
_UNIQUE, _REPEATED = Message("the values seldom repeat"), Message("a few values repeat")
_LARGE = Message("the numbers are large")
_PAIRED = Message("the column beside it holds the other half of a position")
REGISTERED = Message("the values have the check digits of an official register's numbers")
_POSTCODES = ("formats postcode-GB", "formats postcode-CA", "formats postcode-NL")
_PLACES = tuple(f"known_values {kind}" for kind in ("country", "state", "big-city", "town", "county", "subdivision"))
_PEOPLE = ("wording full-name", "wording only-names")
_NAMES = {*_PEOPLE, "wording starts-given", "wording ends-surname"}
_NAMES |= {"known_words given", "known_words surname", "known_words rare-surname"}
# Several nodes see one fact. Each gives way to its fullest statement, so that the fact is given once.
_FULLER = {
    "formats postcode": _POSTCODES,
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
_DEGREES = frozenset(("degrees", "far-degrees"))


def silent(value: object, column: ColumnObservation) -> None:
    return None


def _share(key: str, column: ColumnObservation) -> Message | None:
    key = next((fuller for fuller in _FULLER.get(key, ()) if fuller in column.shares), key)
    # Many ordinary words are also somebody's name.
    if key not in column.shares or (key in _NAMES and column.evidence.get("gist") != "person"):
        return None
    return _share_message(key, round(column.shares[key], 2))


@cache
def _share_message(key: str, share: float) -> Message | None:
    if key in VALUES_ARE:
        return Message("{share:.0%} of values are {things}", share=share, things=VALUES_ARE[key])
    if key in VALUES_CONTAIN:
        return Message("{share:.0%} of values contain {thing}", share=share, thing=VALUES_CONTAIN[key])
    return None


def shares(node: str) -> Reason:
    def reason(words: Bag, column: ColumnObservation) -> Message | None:
        return next(filter(None, (_share(f"{node} {word.partition(':')[0]}", column) for word in words)), None)

    return reason


def primitive(name: str, column: ColumnObservation) -> Message | None:
    return _share(f"formats {name}", column)


def gist(name: str, column: ColumnObservation) -> Message | None:
    return _share(f"gist {name}", column) or _share(f"formats {name}", column) or GISTS.get(name)


def magnitude(logarithm: float, column: ColumnObservation) -> Message | None:
    return _LARGE if logarithm >= 4 else None


def spread(logarithm: float, column: ColumnObservation) -> Message:
    return _CLOSE if logarithm < -0.8 else _WIDE


def decimals(count: float, column: ColumnObservation) -> Message | None:
    return NUMBER_TRAITS["have many decimals"] if count > 3.5 else _share("formats cents", column)


def word_count(logarithm: float, column: ColumnObservation) -> Message | None:
    return GISTS["prose"] if logarithm >= 3 else None


def uniqueness(share: float, column: ColumnObservation) -> Message | None:
    return _UNIQUE if share > 0.7 else _REPEATED if share < 0.3 and column.distinct <= 20 else None


def header(words: Bag, column: ColumnObservation) -> Message:
    return _header_message(column.header or "")


@lru_cache(maxsize=1024)
def _header_message(written: str) -> Message:
    line = " ".join(written.split())
    return Message("the header says {header}", header=Quote(line[:_LONGEST_QUOTE] + "…" * (len(line) > _LONGEST_QUOTE)))


def header_with_values(words: Bag, column: ColumnObservation) -> Message | None:
    sense, _, summary = words[0].partition("&")
    return gist(summary, column) if sense in ("absent", "meaningless", "unfamiliar") else header(words, column)


def number_traits(traits: Bag, column: ColumnObservation) -> Message | None:
    if traits[0] == "are whole":
        return _share("formats integer", column)
    bounds = RANGES.get(traits[0].removeprefix("in "))
    # The other ranges would puzzle a reader.
    if bounds and bounds[0] in (0, 1):
        return Message("the numbers lie between {low} and {high}", low=bounds[0], high=bounds[1])
    return NUMBER_TRAITS.get(traits[0])


def shapes(found: Bag, column: ColumnObservation) -> Message | None:
    return _share("formats phone-layout", column)


def value_words(words: Bag, column: ColumnObservation) -> Message:
    return Message("the values often say {words}", words=tuple(map(Quote, words)))


def check_digits(holders: Bag, column: ColumnObservation) -> Message | None:
    return REGISTERED if holders[0].startswith(("organisation", "either")) else None


def neighbours_values(pairs: Bag, column: ColumnObservation) -> Message | None:
    other = _neighbour(pairs[0])
    return _PAIRED if {other, column.evidence.get("gist")} <= _DEGREES else OTHER_COLUMNS.get(other)


def neighbours_headers(pairs: Bag, column: ColumnObservation) -> Message | None:
    return OTHER_COLUMNS.get(f"{_neighbour(pairs[0])}-header")


def other_columns(features: Bag, column: ColumnObservation) -> Message | None:
    return OTHER_COLUMNS.get(features[0].partition("&")[0])


def _neighbour(pair: str) -> str:
    left, right = re.split("[<>]", pair)
    return left if "<" in pair else right
