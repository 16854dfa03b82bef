"""Why a column got its tag, in plain words, from the heaviest terms of the network."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from tagger.bayes.classifier.families import NEIGHBOURS
from tagger.bayes.classifier.inference import Prediction
from tagger.bayes.classifier.reasons import Term, heaviest_terms
from tagger.evidence.nodes import reason
from tagger.evidence.observation import ColumnObservation
from tagger.messages import Message
from tagger.tagging.model import Model

REASONS = 3
# Some terms have no wording and some share one, so a few more are weighed than are shown.
TERMS = 7
# From this chance of being personal, nothing of a column's cells is quoted.
MAYBE_PERSONAL = 0.02
# A neighbour is not named: its tag may be one that is held back from the public.
BESIDE = dict.fromkeys(NEIGHBOURS, Message("it fits the columns beside it"))
ALIKE = (Message("the values are like those of other such columns"),)


def column_reasons(
    model: Model, columns: Sequence[ColumnObservation], prediction: Prediction, eligible: np.ndarray
) -> list[tuple[Message, ...]]:
    """For each column, the reasons for the likeliest of its `eligible` classes."""
    classifier = model.columns
    chosen = (prediction.probabilities * eligible).argmax(axis=1)
    personal = [bool(concept and concept.personal) for concept in map(model.vocabulary.tags.get, classifier.classes)]
    private = prediction.probabilities[:, np.flatnonzero(personal)].sum(axis=1) >= MAYBE_PERSONAL
    of_cells = frozenset(node.name for node in classifier.network.nodes if node.min_groups > 1)
    terms = heaviest_terms(classifier, prediction, chosen, TERMS)
    return [
        _worded(heaviest, column, of_cells if is_private else frozenset())
        for column, heaviest, is_private in zip(columns, terms, private.tolist(), strict=True)
    ]


@lru_cache(maxsize=256)
def follows_from(label: str) -> tuple[Message, ...]:
    return (Message("it follows from the narrower tag {tag}", tag=Message(label)),)


def _worded(terms: Sequence[Term], column: ColumnObservation, unquotable: frozenset[str]) -> tuple[Message, ...]:
    reasons: list[Message] = []
    # What the column itself shows is told first.
    for term in sorted(terms, key=lambda term: term.node in BESIDE):
        words = BESIDE.get(term.node) or reason(term.node, () if term.node in unquotable else term.value, column)
        if words and words not in reasons:
            reasons.append(words)
            if len(reasons) == REASONS:
                break
    return tuple(reasons) or ALIKE
