"""Fits the softmax CPT: the most probable coefficients under a Gaussian prior."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import optimize, sparse

from tagger.bayes.classifier.families import Families
from tagger.bayes.network.cases import Case
from tagger.bayes.network.learner import grown

# Node -> word or state -> class -> the prior mean of that coefficient.
Hints = Mapping[str, Mapping[str, Mapping[str, float]]]

MAX_STEPS = 60
# A rarer feature has coefficients only for the classes that it was seen with, which keeps the model small.
COMMON = 20
# Roughly the curvature that a case adds for each of its features: for its own class, and for each other class.
OWN_CURVATURE = 0.05
OTHER_CURVATURE = 0.002


def fit_softmax(
    families: Families, cases: Sequence[Case], base: Families | None, hints: Hints
) -> dict[str, np.ndarray]:
    """The coefficients of each input, with the intercepts under the target's name."""
    if not families.network.softmax:
        return {}
    classes = families.classes
    labels = families.distributions[families.target].encode([case.label for case in cases]).codes - 1
    weights = np.array([case.weight for case in cases], np.float32)
    truth = np.zeros((len(cases), len(classes)), np.float32)
    truth[np.arange(len(cases)), labels] = weights
    blocks = _design(families, cases)
    penalty = families.network.softmax.penalty
    means, precisions = [], []
    for name, block in blocks.items():
        shape = (block.shape[1], len(classes))
        precision = np.full(shape, penalty / families.network.node(name).scale ** 2)
        if base:
            means.append(grown(base.coefficients[name], shape))
            precision += grown(base.coefficients[curvature_key(name)], (shape[0], 1))
        else:
            means.append(_hinted(families, name, hints.get(name, {}), shape))
        precisions.append(precision)
    design = sparse.hstack(list(blocks.values()), format="csr", dtype=np.float32)
    fitted = _most_probable(design, truth, np.vstack(means), np.vstack(precisions))
    starts = np.cumsum([block.shape[1] for block in blocks.values()])[:-1]
    coefficients = dict(zip(blocks, np.split(fitted, starts), strict=True))
    for name, block in blocks.items():
        curvature = (OWN_CURVATURE * (block.power(2).T @ weights))[:, None].astype(np.float32)
        earlier = grown(base.coefficients[curvature_key(name)], curvature.shape) if base else 0
        coefficients[curvature_key(name)] = curvature + earlier
    return coefficients


def curvature_key(name: str) -> str:
    """Where it is kept how firmly the cases so far hold a node's coefficients, so that an update moves them less."""
    return f"(curvature) {name}"


def _design(families: Families, cases: Sequence[Case]) -> dict[str, sparse.csr_array]:
    blocks = {families.target: sparse.csr_array(np.ones((len(cases), 1), np.float32))}
    for name in families.inputs:
        distribution = families.distributions[name]
        encoded = distribution.encode([case.evidence.get(name) for case in cases])
        entries = (distribution.amounts(encoded), (encoded.owners, encoded.codes))
        blocks[name] = sparse.csr_array(entries, shape=(len(cases), len(distribution.states) + 1))
        blocks[name].eliminate_zeros()
    return blocks


def _hinted(
    families: Families, name: str, hints: Mapping[str, Mapping[str, float]], shape: tuple[int, int]
) -> np.ndarray:
    means = np.zeros(shape, np.float32)
    for code, state in enumerate(families.distributions[name].states, 1):
        if state in hints:
            means[code] = [hints[state].get(label, 0.0) for label in families.classes]
    return means


def _most_probable(design: sparse.csr_array, truth: np.ndarray, mean: np.ndarray, precision: np.ndarray) -> np.ndarray:
    coefficients = mean.astype(np.float32)
    uses = np.bincount(design.indices, minlength=design.shape[1])
    used = np.flatnonzero(uses)
    design = design[:, used]
    seen = design.power(2).T @ truth
    free = np.flatnonzero((seen > 0) | (uses[used] >= COMMON)[:, None])
    current = coefficients[used]
    centre, stiffness = current.ravel()[free], precision[used].ravel()[free]
    # Steps are measured against the curvature, or common and rare features would need very different numbers of them.
    curvature = OWN_CURVATURE * seen + OTHER_CURVATURE * seen.sum(axis=1, keepdims=True)
    step = 1 / np.sqrt(stiffness + curvature.ravel()[free])
    weights = truth.sum(axis=1, keepdims=True)

    def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
        shift = steps * step
        current.ravel()[free] = centre + shift
        logits = design @ current
        logits -= logits.max(axis=1, keepdims=True)
        odds = np.exp(np.maximum(logits, -40))
        totals = odds.sum(axis=1, keepdims=True)
        surprise = (weights * np.log(totals)).sum(dtype=np.float64) - (truth * logits).sum(dtype=np.float64)
        slope = (design.T @ (odds * (weights / totals) - truth)).ravel()[free]
        pull = stiffness * shift
        return surprise + pull @ shift / 2, (slope + pull) * step

    options = {"maxiter": MAX_STEPS, "maxcor": 6, "ftol": 1e-4}
    best = optimize.minimize(loss, np.zeros(len(free)), jac=True, method="L-BFGS-B", options=options)
    current.ravel()[free] = centre + best.x * step
    coefficients[used] = current
    return coefficients
