"""How each evidence node is put into words, given its value or the heaviest words of its bag."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from tagger.evidence.bags import Bag
from tagger.evidence.figures import RANGES
from tagger.evidence.formats import FORMATS
from tagger.evidence.forms import PLAIN_WORDS
from tagger.evidence.gazetteer import NAMES, WORDS
from tagger.evidence.knowledge import COMBINATIONS
from tagger.evidence.observation import ColumnObservation
from tagger.primitives.types import PRIMITIVES

Phrase = Callable[[Any, ColumnObservation], str | None]

_LONGEST_QUOTE = 60


def silent(value: object, column: ColumnObservation) -> None:
    return None


def _share(node: str, verb: str, kinds: Mapping[str, str]) -> Phrase:
    def phrase(words: Bag, column: ColumnObservation) -> str | None:
        for kind in (word.partition(":")[0] for word in words):
            if share := column.shares.get(f"{node} {kind}"):
                return f"{share:.0%} of values {verb}{kinds[kind]}"
        return None

    return phrase


formats = _share("formats", "are ", {name: plural for name, (plural, _) in FORMATS.items()})
known_values = _share("known_values", "are ", NAMES)
known_words = _share("known_words", "hold ", WORDS)
wording = _share("wording", "", COMBINATIONS)


def primitive(name: str, column: ColumnObservation) -> str | None:
    return formats((name,), column) or f"the values are {PRIMITIVES[name].plural}"


def gist(name: str, column: ColumnObservation) -> str | None:
    return formats((name,), column) or f"the values are {PLAIN_WORDS[name]}"


def magnitude(logarithm: float, column: ColumnObservation) -> str:
    sizes = ("below one", "in single figures", "in the tens", "in the hundreds", "in the thousands")
    sizes += ("in the tens of thousands", "in the hundreds of thousands", "in the millions or more")
    return f"the numbers are typically {sizes[int(min(max(logarithm + 1, 0), len(sizes) - 1))]}"


def spread(logarithm: float, column: ColumnObservation) -> str:
    return "the numbers lie close together" if logarithm < -0.8 else "the numbers vary widely"


def decimals(count: float, column: ColumnObservation) -> str:
    return f"the numbers have about {_counted(count, 'decimal')}" if count >= 0.5 else "most of the numbers are whole"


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


def number_traits(traits: Bag, column: ColumnObservation) -> str:
    if bounds := RANGES.get(traits[0].removeprefix("in ")):
        return "the numbers lie between {:.0f} and {:.0f}".format(*bounds)
    return f"the numbers {traits[0]}"


def shapes(found: Bag, column: ColumnObservation) -> str | None:
    return f"values are laid out like {found[0]}" if "9" in found[0] else None


def value_words(words: Bag, column: ColumnObservation) -> str:
    return "values use the word" + "s" * (len(words) > 1) + " " + ", ".join(f"'{word}'" for word in words)


def neighbours_values(pairs: Bag, column: ColumnObservation) -> str | None:
    side, other = _neighbour(pairs[0])
    return f"the {side} column's values are {PLAIN_WORDS[other]}" if other in PLAIN_WORDS else None


def neighbours_headers(pairs: Bag, column: ColumnObservation) -> str:
    side, sense = _neighbour(pairs[0])
    return f"the {side} column's header suggests {sense.replace('-', ' ')}"


def rest_of_table(features: Bag, column: ColumnObservation) -> str:
    return _of_other("another column", features[0].partition("&")[0])


def run_of_numbers(features: Bag, column: ColumnObservation) -> str:
    return _of_other("a similar column nearby", features[0])


def _of_other(other: str, feature: str) -> str:
    if feature in PLAIN_WORDS:
        return f"{other} holds {PLAIN_WORDS[feature]}"
    return f"the header of {other} suggests {feature.removesuffix('-header').replace('-', ' ')}"


def _neighbour(pair: str) -> tuple[str, str]:
    left, right = re.split("[<>]", pair)
    return ("previous", left) if "<" in pair else ("next", right)


def _counted(count: float, noun: str) -> str:
    return f"{count:.0f} {noun}{'s' * (round(count) != 1)}"
