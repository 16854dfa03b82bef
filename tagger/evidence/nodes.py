"""The evidence nodes. Each is declared here once: how it is observed, and how it is put into words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tagger.evidence import context, spelling, wordings
from tagger.evidence.bags import Bag, flagged, levelled
from tagger.evidence.headers import Header
from tagger.evidence.observation import Observed
from tagger.evidence.survey import SHARE_KINDS, Survey

Observe = Callable[[Survey], Sequence[Observed | None]]


@dataclass(frozen=True)
class EvidenceNode:
    kind: Literal["categorical", "continuous", "bag"]
    # A value for each column of the survey, or None where the node does not apply.
    observe: Observe
    phrase: wordings.Phrase


def _of_header(words: Callable[[Header], Bag]) -> Observe:
    return lambda survey: [words(header) if header else None for header in survey.headers]


def _senses(header: Header) -> Bag:
    placed = (("", header.senses), ("head:", header.heads), ("first:", header.firsts), ("last:", header.lasts))
    return tuple([place + sense for place, senses in placed for sense in senses])


def _sense_pairs(header: Header) -> Bag:
    senses = sorted(header.senses[:5])
    pairs = [f"{one}+{other}" for place, one in enumerate(senses) for other in senses[place + 1 :]]
    return (*pairs, *[f"only:{sense}" for sense in senses if len(header.words) == 1])


def _header_with(summaries: Callable[[Survey], list[str]], senses: Callable[[Header], Bag]) -> Observe:
    def observe(survey: Survey) -> list[Bag]:
        return [
            tuple([f"{sense}&{summary}" for sense in _senses_or_why_not(written, header, senses)])
            for written, header, summary in zip(survey.written_headers, survey.headers, summaries(survey), strict=True)
        ]

    return observe


def _senses_or_why_not(written: str | None, header: Header | None, senses: Callable[[Header], Bag]) -> Bag:
    if header:
        return senses(header) or ("unfamiliar",)
    return ("meaningless",) if written else ("absent",)


def _shares(node: str) -> EvidenceNode:
    return EvidenceNode("bag", lambda survey: levelled(SHARE_KINDS[node], survey.shares(node)), wordings.shares(node))


def _number_traits(survey: Survey) -> list[Bag | None]:
    figures = survey.figures
    traits = figures.traits | {f"in {name}": within for name, within in figures.ranges.items()}
    return [bag or None for bag in flagged(list(traits), np.column_stack(list(traits.values())))]


def _measure(of_columns: Callable[[Survey], np.ndarray]) -> Observe:
    def observe(survey: Survey) -> list[float | None]:
        measured = of_columns(survey).round(3)
        return np.where(np.isnan(measured) | (survey.sample.filled == 0), None, measured).tolist()  # type: ignore[call-overload]

    return observe


def _letter_case(survey: Survey) -> list[str]:
    values, mean = survey.sample.values, survey.sample.mean
    upper, lower = values.holding("A"), values.holding("a")
    shares = np.array([mean(case) for case in (~upper & ~lower, upper & ~lower, lower & ~upper, upper & lower)])
    return np.array(["none", "upper", "lower", "mixed"])[shares.argmax(axis=0)].tolist()


# fmt: off
NODES = {
    "primitive": EvidenceNode("categorical", lambda s: s.primitives, wordings.primitive),
    "gist": EvidenceNode("categorical", lambda s: s.gists, wordings.gist),
    "letter_case": EvidenceNode("categorical", _letter_case, wordings.silent),

    "magnitude": EvidenceNode("continuous", _measure(lambda s: s.figures.magnitude), wordings.magnitude),
    "spread": EvidenceNode("continuous", _measure(lambda s: s.figures.spread), wordings.spread),
    "decimals": EvidenceNode("continuous", _measure(lambda s: s.figures.decimals), wordings.decimals),
    "length": EvidenceNode("continuous", _measure(lambda s: np.log2(s.sample.mean(s.sample.lengths).clip(1))),
                           wordings.length),
    "word_count": EvidenceNode("continuous", _measure(lambda s: np.log2(1 + s.sample.mean(s.words.counts))),
                               wordings.word_count),
    "variety": EvidenceNode("continuous", _measure(lambda s: np.log2(s.sample.distinct.clip(1))), wordings.variety),
    "uniqueness": EvidenceNode("continuous", _measure(lambda s: s.sample.distinct / s.sample.filled.clip(1)),
                               wordings.uniqueness),

    "header_words": EvidenceNode("bag", _of_header(lambda header: header.words), wordings.header),
    "header_grams": EvidenceNode("bag", _of_header(lambda header: header.grams), wordings.header),
    "header_senses": EvidenceNode("bag", _of_header(_senses), wordings.header),
    "sense_pairs": EvidenceNode("bag", _of_header(_sense_pairs), wordings.header),
    "senses_and_form": EvidenceNode("bag", _header_with(lambda s: s.forms, lambda header: header.senses),
                                    wordings.header_with_values),
    "head_and_gist": EvidenceNode("bag", _header_with(lambda s: s.gists, lambda header: header.heads),
                                  wordings.header_with_values),

    "formats": _shares("formats"),
    "known_values": _shares("known_values"),
    "known_words": _shares("known_words"),
    "wording": _shares("wording"),
    "number_traits": EvidenceNode("bag", _number_traits, wordings.number_traits),
    "value_shapes": EvidenceNode("bag", lambda s: spelling.commonest_shapes(s.sample), wordings.shapes),
    "value_words": EvidenceNode("bag", lambda s: spelling.commonest_words(s.sample, s.words), wordings.value_words),

    "neighbours_values": EvidenceNode("bag", context.neighbours_values, wordings.neighbours_values),
    "neighbours_headers": EvidenceNode("bag", context.neighbours_headers, wordings.neighbours_headers),
    "rest_of_table": EvidenceNode("bag", context.rest_of_table, wordings.rest_of_table),
    "run_of_numbers": EvidenceNode("bag", context.runs_of_numbers, wordings.run_of_numbers),
}
# fmt: on
