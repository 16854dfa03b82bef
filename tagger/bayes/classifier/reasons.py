"""Which terms of the network weighed most for an answer."""

from dataclasses import dataclass

import numpy as np

from tagger.bayes.classifier.families import NEIGHBOURS, SOFTMAX
from tagger.bayes.classifier.inference import Classifier, Prediction
from tagger.bayes.network.cases import Value
from tagger.bayes.network.distributions.bag import Bag

# A term that adds fewer nats than this is no reason.
SLIGHT = 0.15
WORDS = 3


@dataclass(frozen=True)
class Term:
    # A node, or one of NEIGHBOURS.
    node: str
    # What was observed. For a bag it is the heaviest words, all known to the model; for a neighbour it is empty.
    value: Value
    # What it adds to the log odds of the answer over the other classes, through its CPT and the softmax together.
    weight: float


def heaviest_terms(
    classifier: Classifier, prediction: Prediction, chosen: np.ndarray, limit: int = 3
) -> list[list[Term]]:
    """For each case, the terms that speak most for its chosen class, heaviest first."""
    families = classifier.families
    chosen = np.asarray(chosen, np.intp)
    family_weights = dict(zip(classifier.family_names, classifier.weights.mode.tolist(), strict=False))
    contrast = _contrasts(families.shares)[chosen]
    sides = NEIGHBOURS[: prediction.context.shape[1]]
    names = list(dict.fromkeys([*families.children, *families.inputs, *sides]))
    weights = np.zeros((len(chosen), len(names)), np.float32)
    for members, terms, factors in (
        (families.children, prediction.scored.terms[:, 1:], [family_weights[name] for name in families.children]),
        (families.inputs, prediction.scored.softmax_parts, family_weights.get(SOFTMAX, 0.0)),
        (sides, prediction.context, [family_weights[name] for name in sides]),
    ):
        support = (terms[:, : len(members)] @ contrast[:, :, None])[:, :, 0]
        weights[:, [names.index(name) for name in members]] += support * factors
    order = np.argsort(-weights, axis=1, kind="stable")[:, :limit]
    heaviest = np.take_along_axis(weights, order, axis=1)
    words = {
        name: _heaviest_words(classifier, prediction, bag, family_weights, contrast, (order == place).any(axis=1))
        for place, name in enumerate(names)
        if isinstance(bag := families.distributions.get(name), Bag)
    }
    return [
        [
            Term(name, words[name].get(case, ()) if name in words else evidence.get(name, ()), weight)
            for name, weight in zip(map(names.__getitem__, places), amounts, strict=True)
            if weight > SLIGHT
        ]
        for case, (evidence, places, amounts) in enumerate(
            zip(prediction.evidence, order.tolist(), heaviest.tolist(), strict=True)
        )
    ]


def _contrasts(shares: np.ndarray) -> np.ndarray:
    """For each class, the vector that takes its term less the mean term of the other classes."""
    own = np.eye(len(shares))
    others = shares * (1 - own)
    return (own - others / np.maximum(others.sum(axis=1, keepdims=True), 1e-12)).astype(np.float32)


def _heaviest_words(
    classifier: Classifier,
    prediction: Prediction,
    bag: Bag,
    family_weights: dict[str, float],
    contrast: np.ndarray,
    wanted: np.ndarray,
) -> dict[int, tuple[str, ...]]:
    families, name = classifier.families, bag.node.name
    encoded = prediction.scored.encoded[name]
    entries = np.flatnonzero(wanted[encoded.owners])
    owners, codes = encoded.owners[entries], encoded.codes[entries]
    rows = np.zeros((len(codes), len(families.classes)), np.float32)
    if name in families.children:
        rows += family_weights[name] * bag.log_ratios[codes]
    if name in families.inputs:
        rows += family_weights[SOFTMAX] * families.coefficients[name][codes]
    support = np.einsum("ek,ek->e", rows, contrast[owners]) * encoded.numbers[entries]
    order = np.lexsort((-support, owners))
    firsts = np.searchsorted(owners, owners)
    ranked = support[order]
    # A word far lighter than the heaviest one is noise.
    kept = order[(np.arange(len(order)) - firsts < WORDS) & (ranked > np.maximum(ranked[firsts] / 4, 0))]
    words: dict[int, tuple[str, ...]] = {}
    for owner, code in zip(owners[kept].tolist(), codes[kept].tolist(), strict=True):
        words[owner] = (*words.get(owner, ()), bag.states[code - 1])
    return words
