"""Trains a classifier: counts, the softmax CPT, then weights fitted on terms from folds that did not see the case."""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from tagger.bayes.classifier.families import NEIGHBOURS, Families
from tagger.bayes.classifier.folds import NEVER_HELD_OUT, assign_folds, held_out_masks
from tagger.bayes.classifier.inference import Classifier, Provenance, Weights, neighbour_terms, posteriors
from tagger.bayes.classifier.softmax import Hints, fit_softmax
from tagger.bayes.classifier.weights import Examples, Prior, first_prior, fit_weights, updated_prior
from tagger.bayes.network.cases import Case, plate_lengths
from tagger.bayes.network.learner import grown, learn
from tagger.bayes.network.structure import Network
from tagger.errors import AutotagError

if TYPE_CHECKING:
    from tagger.bayes.classifier.weight_sampler import Convergence

FOLDS = 4
SCORING_BATCH = 1024

# Hints that are drawn from labels come as a function of the cases, so that each fold has its own.
HintSource = Hints | Callable[[Sequence[Case]], Hints]


@dataclass(frozen=True)
class Terms:
    families: tuple[str, ...]
    classes: tuple[str, ...]
    # Cases by families by classes, each from the folds other than the case's own.
    scores: np.ndarray
    folds: np.ndarray


@dataclass(frozen=True)
class Training:
    classifier: Classifier
    # Cases by classes, from counts, coefficients and weights that were fitted without the case's fold.
    held_out: np.ndarray
    convergence: "Convergence | None"


def train(
    network: Network,
    cases: Sequence[Case],
    *,
    rng: np.random.Generator,
    sample: bool = True,
    folds: int = FOLDS,
    base: Classifier | None = None,
    hints: HintSource | None = None,
    report: Callable[[str], object] = lambda stage: None,
) -> Training:
    """With `base`, the cases update that classifier. Without `sample`, a Gaussian stands in for PyMC's posterior."""
    report("Counting")
    earlier = base.families if base else None
    families = fit_families(network, cases, base=earlier, hints=hints)
    terms = out_of_fold_terms(network, cases, rng=rng, folds=folds, base=earlier, hints=hints, report=report)
    report("Weighing the evidence")
    labels = families.distributions[families.target].encode([case.label for case in cases]).codes - 1
    importance = np.array([case.weight for case in cases])
    # A correction is counted many times to teach its words, but says no more than one case of whom to trust.
    examples = Examples(terms.scores, labels, np.minimum(importance, 1) if base else importance)
    labelled = (labels >= 0) & (terms.folds != NEVER_HELD_OUT)

    def prior_for(names: Sequence[str], weights: Weights | None) -> Prior:
        size = len(terms.classes)
        return updated_prior(weights, len(names) + size) if weights else first_prior(names, size)

    prior = prior_for(terms.families, base.local_weights if base else None)
    weights = local = fit_weights(examples[labelled], prior, rng)
    if network.chained:
        context = _out_of_fold_context(families, cases, terms, local, earlier)
        examples = replace(examples, terms=np.concatenate([terms.scores, context], axis=1))
        prior = prior_for(terms.families + NEIGHBOURS, base.weights if base else None)
        alone = np.insert(local.mode, len(terms.families), [0.0] * len(NEIGHBOURS))
        weights = fit_weights(examples[labelled], prior, rng, alone)
    held_out = np.zeros((len(cases), len(terms.classes)), np.float32)
    for inside in held_out_masks(terms.folds):
        without = fit_weights(examples[labelled & ~inside], prior, rng, weights.mode)
        held_out[inside] = posteriors(examples.terms[inside], without.draws).mean(axis=1)
    classifier = Classifier(families, weights, local, Provenance(_digest(cases, base)))
    if not sample:
        return Training(classifier, held_out, None)
    report("Sampling the weights with PyMC")
    from tagger.bayes.classifier.weight_sampler import sample_weights

    draws, convergence = sample_weights(classifier, examples[labelled], rng)
    return Training(replace(classifier, weights=replace(weights, draws=draws)), held_out, convergence)


def out_of_fold_terms(
    network: Network,
    cases: Sequence[Case],
    *,
    rng: np.random.Generator,
    folds: int = FOLDS,
    base: Families | None = None,
    hints: HintSource | None = None,
    report: Callable[[str], object] = lambda stage: None,
) -> Terms:
    """The terms of the families that look at one case alone."""
    assigned = assign_folds(cases, folds, rng)
    classes = sorted({case.label for case in cases if case.label is not None})
    masks = held_out_masks(assigned)
    for number, inside in enumerate(masks, 1):
        report(f"Fold {number} of {len(masks)}")
        families = fit_families(network, list(compress(cases, ~inside)), base=base, hints=hints, classes=classes)
        if number == 1:
            scores = np.zeros((len(cases), len(families.names), len(families.classes)), np.float32)
        for batch in np.array_split(np.flatnonzero(inside), inside.sum() // SCORING_BATCH + 1):
            scores[batch] = families.score([cases[place].evidence for place in batch]).terms
    return Terms(families.names, families.classes, scores, assigned)


def fit_families(
    network: Network,
    cases: Sequence[Case],
    *,
    base: Families | None = None,
    hints: HintSource | None = None,
    classes: Sequence[str] = (),
) -> Families:
    """`classes` fixes the target's states and their order, for cases that may lack some."""
    if not network.target:
        raise AutotagError("The graph names no target to train for. Add a line such as: target tag")
    labelled = [case for case in cases if case.label is not None]
    if not classes and all(case.invented for case in labelled):
        raise AutotagError("There are no labelled cases to train on.")
    means = hints(labelled) if callable(hints) else hints or {}
    known: Mapping[str, Collection[str]] = {**means, network.target: classes}
    distributions = learn(network, labelled, base=base.distributions if base else None, extra_states=known)
    states = distributions[network.target].states
    families = Families(network, network.target, distributions, {}, _transitions(cases, states, base))
    return replace(families, coefficients=fit_softmax(families, labelled, base, means))


def _digest(cases: Sequence[Case], base: Classifier | None) -> str:
    digest = hashlib.sha256((base.provenance.data if base and base.provenance else "").encode())
    for case in cases:
        digest.update(msgspec.msgpack.encode((dict(case.evidence), case.label, float(case.weight)), enc_hook=str))
    return digest.hexdigest()[:16]


def _transitions(cases: Sequence[Case], classes: Sequence[str], base: Families | None) -> np.ndarray:
    shape = (len(classes), len(classes))
    counts = grown(base.transitions, shape) if base else np.zeros(shape, np.float32)
    for first, second in pairwise(case for case in cases if not case.invented):
        if first.plate is not None and first.plate == second.plate and first.label and second.label:
            counts[classes.index(first.label), classes.index(second.label)] += min(first.weight, second.weight)
    return counts


def _out_of_fold_context(
    families: Families, cases: Sequence[Case], terms: Terms, local: Weights, base: Families | None
) -> np.ndarray:
    context = np.zeros((len(cases), len(NEIGHBOURS), len(terms.classes)), np.float32)
    for inside in held_out_masks(terms.folds):
        others = replace(families, transitions=_transitions(list(compress(cases, ~inside)), terms.classes, base))
        lengths = plate_lengths(list(compress(cases, inside)))
        context[inside] = neighbour_terms(others, terms.scores[inside], local.mode, lengths)
    return context
