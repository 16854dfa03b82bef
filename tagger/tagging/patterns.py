"""Tags that values prove with no training: by a portal's regular expression, or by their check digits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.errors import AutotagError
from tagger.evidence.observation import ColumnObservation
from tagger.evidence.reasons import REGISTERED
from tagger.messages import Message
from tagger.primitives.texts import flags
from tagger.tagging.explanations import follows_from
from tagger.tagging.results import Claim, TaggedColumn
from tagger.tagging.vocabulary import Vocabulary

# A few mistyped values do not change what a column holds.
MATCHING_SHARE = 0.75
REGISTER_NUMBER, _PROVED = "register-number", 0.99
_VAGUE = frozenset(("identifier", "category", "count", "measurement"))


def apply_patterns(
    vocabulary: Vocabulary, observed: Sequence[ColumnObservation], tagged: Sequence[TaggedColumn]
) -> list[TaggedColumn]:
    """A column whose stored values match a tag's pattern gets that tag in place of the model's. The first tag wins."""
    columns = list(tagged)
    patterns = {tag: concept.pattern for tag, concept in vocabulary.tags.items() if concept.pattern}
    if not patterns:
        return columns
    sizes = np.array([len(column.examples) for column in observed])
    values = pa.array([value for column in observed for value in column.examples], pa.string())
    owners = np.repeat(np.arange(len(sizes)), sizes)
    for tag, pattern in reversed(patterns.items()):
        matches = np.bincount(owners, _matching(tag, pattern, values), len(sizes))
        for place in np.flatnonzero((matches >= MATCHING_SHARE * sizes) & (sizes > 0)):
            reason = Message("the values match the portal's pattern for {tag}", tag=Message(vocabulary.label(tag)))
            claims = _claims(tag, round(float(matches[place] / sizes[place]), 4), reason, vocabulary)
            columns[place] = replace(columns[place], tags=claims, guesses=(), votes=())
    return columns


def apply_check_digits(
    vocabulary: Vocabulary, observed: Sequence[ColumnObservation], tagged: Sequence[TaggedColumn]
) -> list[TaggedColumn]:
    """Numbers that only an organisations' register gives out are its numbers, whatever their header says."""
    return [
        replace(column, tags=_claims(REGISTER_NUMBER, _PROVED, REGISTERED, vocabulary), guesses=(), votes=())
        if seen.evidence.get("check_digits") == ("organisation",) and _VAGUE.issuperset(c.id for c in column.tags)
        else column
        for seen, column in zip(observed, tagged, strict=True)
    ]


def check_patterns(vocabulary: Vocabulary) -> None:
    for tag, concept in vocabulary.tags.items():
        if concept.pattern:
            _matching(tag, concept.pattern, pa.array([""]))


def _matching(tag: str, pattern: str, values: pa.StringArray) -> np.ndarray:
    # RE2 takes linear time whatever the pattern and the cell.
    try:
        return flags(pc.match_substring_regex(values, f"^(?:{pattern})$"))
    except pa.ArrowInvalid as error:
        raise AutotagError(f"The pattern of the tag {tag} cannot be used. {error}") from error


def _claims(tag: str, chance: float, reason: Message, vocabulary: Vocabulary) -> tuple[Claim, ...]:
    label = vocabulary.label(tag)
    own = Claim(tag, chance, reasons=(reason,), origin="rule")
    return own, *(replace(own, id=parent, reasons=follows_from(label)) for parent in vocabulary.broader(tag))
