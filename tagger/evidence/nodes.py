"""The evidence nodes. Each is declared here once: how it is observed, and how it is put into words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from tagger.evidence import commonest, context, reasons
from tagger.evidence.bags import Bag, flagged, levelled
from tagger.evidence.check_digits import number_holder
from tagger.evidence.headers import Header
from tagger.evidence.lexicon import lexicon
from tagger.evidence.observation import ColumnObservation, Observed
from tagger.evidence.profile import SHARE_KINDS, Profile
from tagger.messages import Message

Observe = Callable[[Profile], Sequence[Observed | None]]


@dataclass(frozen=True)
class EvidenceNode:
    kind: Literal["categorical", "continuous", "bag"]
    # A value for each column of the profile, or None where the node does not apply.
    observe: Observe
    reason: reasons.Reason


def _of_header(words: Callable[[Header], Bag]) -> Observe:
    return lambda profile: [words(header) if header else None for header in profile.headers]


def _senses(header: Header) -> Bag:
    placed = (("", header.tag_senses), ("head:", header.heads), ("first:", header.firsts), ("last:", header.lasts))
    return tuple([place + sense for place, senses in placed for sense in senses])


def _sense_pairs(header: Header) -> Bag:
    senses = sorted(header.tag_senses[:5])
    pairs = [f"{one}+{other}" for place, one in enumerate(senses) for other in senses[place + 1 :]]
    return (*pairs, *[f"only:{sense}" for sense in senses if len(header.words) == 1])


def _header_with(summaries: Callable[[Profile], list[str]], senses: Callable[[Header], Bag]) -> Observe:
    def observe(profile: Profile) -> list[Bag]:
        return [
            tuple([f"{sense}&{summary}" for sense in _senses_or_why_not(written, header, senses)])
            for written, header, summary in zip(
                profile.written_headers, profile.headers, summaries(profile), strict=True
            )
        ]

    return observe


def _senses_or_why_not(written: str | None, header: Header | None, senses: Callable[[Header], Bag]) -> Bag:
    if header:
        return senses(header) or ("unfamiliar",)
    return ("meaningless",) if written else ("absent",)


def _shares(node: str) -> EvidenceNode:
    return EvidenceNode("bag", lambda profile: levelled(SHARE_KINDS[node], profile.shares(node)), reasons.shares(node))


def _number_traits(profile: Profile) -> list[Bag | None]:
    numbers = profile.numbers
    traits = numbers.traits | {f"in {name}": within for name, within in numbers.ranges.items()}
    return [bag or None for bag in flagged(list(traits), np.column_stack(list(traits.values())))]


def _check_digits(profile: Profile) -> list[Bag | None]:
    coded = profile.sample.mean(profile.sample.values.holding("9") & (profile.sample.lengths >= 7)) > 0.2
    return [
        (holder,) if is_coded and not kind.startswith("date") and (holder := number_holder(values, language)) else None
        for is_coded, kind, values, language in zip(
            coded, profile.primitives, profile.examples, profile.languages, strict=True
        )
    ]


def _local_layouts(profile: Profile) -> list[Bag | None]:
    """Which of its own countries' codes a column looks like, with what its header names: "area-code&city"."""
    bags: list[Bag | None] = []
    for values, language, header in zip(profile.examples, profile.languages, profile.headers, strict=True):
        kinds = [kind for kind, layout in _layouts(language) if values and all(map(layout.fullmatch, values[:6]))]
        senses = header.tag_senses if header and kinds else ()
        bags.append((*kinds, *[f"{kind}&{sense}" for kind in kinds for sense in senses]) or None)
    return bags


@cache
def _layouts(language: str) -> list[tuple[str, re.Pattern[str]]]:
    return [(kind, re.compile(layout)) for kind, layout in lexicon().grammars[language].layouts.items()]


def _measure(of_columns: Callable[[Profile], np.ndarray]) -> Observe:
    def observe(profile: Profile) -> list[float | None]:
        measured = of_columns(profile).round(3)
        return np.where(np.isnan(measured) | (profile.sample.filled == 0), None, measured).tolist()  # type: ignore[call-overload]

    return observe


def _letter_case(profile: Profile) -> list[str]:
    values, mean = profile.sample.values, profile.sample.mean
    upper, lower = values.holding("A"), values.holding("a")
    shares = np.array([mean(case) for case in (~upper & ~lower, upper & ~lower, lower & ~upper, upper & lower)])
    return np.array(["none", "upper", "lower", "mixed"])[shares.argmax(axis=0)].tolist()


# fmt: off
NODES = {
    "primitive": EvidenceNode("categorical", lambda s: s.primitives, reasons.primitive),
    "gist": EvidenceNode("categorical", lambda s: s.gists, reasons.gist),
    "letter_case": EvidenceNode("categorical", _letter_case, reasons.silent),

    "magnitude": EvidenceNode("continuous", _measure(lambda s: s.numbers.magnitude), reasons.magnitude),
    "spread": EvidenceNode("continuous", _measure(lambda s: s.numbers.spread), reasons.spread),
    "decimals": EvidenceNode("continuous", _measure(lambda s: s.numbers.decimals), reasons.decimals),
    "length": EvidenceNode("continuous", _measure(lambda s: np.log2(s.sample.mean(s.sample.lengths).clip(1))),
                           reasons.silent),
    "word_count": EvidenceNode("continuous", _measure(lambda s: np.log2(1 + s.sample.mean(s.words.counts))),
                               reasons.word_count),
    "variety": EvidenceNode("continuous", _measure(lambda s: np.log2(s.sample.distinct.clip(1))), reasons.silent),
    "uniqueness": EvidenceNode("continuous", _measure(lambda s: s.sample.distinct / s.sample.filled.clip(1)),
                               reasons.uniqueness),

    "header_words": EvidenceNode("bag", _of_header(lambda header: header.words), reasons.header),
    # Only earlier models use this one.
    "header_grams": EvidenceNode("bag", _of_header(lambda header: header.grams), reasons.header),
    "header_senses": EvidenceNode("bag", _of_header(_senses), reasons.header),
    "sense_pairs": EvidenceNode("bag", _of_header(_sense_pairs), reasons.header),
    "senses_and_form": EvidenceNode("bag", _header_with(lambda s: s.forms, lambda header: header.tag_senses),
                                    reasons.header_with_values),
    "head_and_gist": EvidenceNode("bag", _header_with(lambda s: s.gists, lambda header: header.heads),
                                  reasons.header_with_values),

    "formats": _shares("formats"),
    "known_values": _shares("known_values"),
    "known_words": _shares("known_words"),
    "wording": _shares("wording"),
    "check_digits": EvidenceNode("bag", _check_digits, reasons.check_digits),
    "local_layouts": EvidenceNode("bag", _local_layouts, reasons.silent),
    "number_traits": EvidenceNode("bag", _number_traits, reasons.number_traits),
    "value_shapes": EvidenceNode("bag", lambda s: commonest.value_shapes(s.sample), reasons.shapes),
    "value_words": EvidenceNode("bag", lambda s: commonest.value_words(s.sample, s.words), reasons.value_words),

    "neighbours_values": EvidenceNode("bag", context.neighbours_values, reasons.neighbours_values),
    "neighbours_headers": EvidenceNode("bag", context.neighbours_headers, reasons.neighbours_headers),
    "rest_of_table": EvidenceNode("bag", context.rest_of_table, reasons.other_columns),
    "other_cells": EvidenceNode("bag", context.other_cells, reasons.other_columns),
    "twins": EvidenceNode("bag", context.twins, reasons.other_columns),
    "run_of_numbers": EvidenceNode("bag", context.runs_of_numbers, reasons.other_columns),
}
# fmt: on


def reason(node: str, value: Observed, column: ColumnObservation) -> Message | None:
    """Why a node speaks for a tag, or None where it has nothing worth saying. Nodes may share a reason.

    `value` is the node's state or number, or the heaviest words of a bag. Only `value_words` quotes cells, and only
    the words that it is given.
    """
    return NODES[node].reason(value, column) if node in NODES and value != () else None
