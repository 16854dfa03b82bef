"""The posterior over the families' weights and the classes' biases: its mode, and the Gaussian that fits it there."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tagger.bayes.classifier.families import SOFTMAX
from tagger.bayes.classifier.inference import Weights, posteriors
from tagger.bayes.network.learner import grown

DRAWS = 40
WEIGHT_SPREAD = 0.15
BIAS_SPREAD = 0.2
MAX_STEPS = 30
# The squared distance from the mode, in posterior standard deviations, that is close enough.
CLOSE_ENOUGH = 0.01


@dataclass(frozen=True)
class Prior:
    mean: np.ndarray
    precision: np.ndarray


@dataclass(frozen=True)
class Examples:
    """Cases as the weights see them: terms from a model that never saw the case, and the right class."""

    # Cases by families by classes.
    terms: np.ndarray
    labels: np.ndarray
    importance: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> "Examples":
        return Examples(self.terms[chosen], self.labels[chosen], self.importance[chosen])


def first_prior(families: Sequence[str], class_count: int) -> Prior:
    """Centred on the softmax CPT alone if there is one, and otherwise on a tempered product of the counted CPTs."""
    means = [float(name == SOFTMAX) for name in families] if SOFTMAX in families else [0.5] * len(families)
    spreads = [WEIGHT_SPREAD if SOFTMAX in families else 0.5] * len(families) + [BIAS_SPREAD] * class_count
    return Prior(np.array(means + [0.0] * class_count), np.diag(np.array(spreads) ** -2.0))


def updated_prior(earlier: Weights, size: int) -> Prior:
    """An earlier posterior as the prior, with room for the biases of new classes."""
    precision = grown(earlier.precision.astype(np.float64), (size, size))
    added = np.arange(len(earlier.mode), size)
    precision[added, added] = BIAS_SPREAD**-2
    return Prior(grown(earlier.mode.astype(np.float64), (size,)), precision)


def fit_weights(examples: Examples, prior: Prior, rng: np.random.Generator, start: np.ndarray | None = None) -> Weights:
    """The mode, by Newton's method from `start`, with draws from the Laplace approximation."""

    def assess(point: np.ndarray) -> tuple[float, np.ndarray]:
        beliefs = posteriors(examples.terms, point[None])[:, 0]
        right = beliefs[np.arange(len(beliefs)), examples.labels].astype(np.float64)
        distance = point - prior.mean
        return distance @ prior.precision @ distance / 2 - examples.importance @ np.log(right), beliefs

    # A tempered start has curvature in every case, which overconfident weights would not.
    mode = min([prior.mean, prior.mean / 8], key=lambda point: assess(point)[0]) if start is None else start
    loss, beliefs = assess(mode)
    for _ in range(MAX_STEPS):
        precision = prior.precision + curvature(examples, beliefs)
        gradient = slope(examples, beliefs) - prior.precision @ (mode - prior.mean)
        step = np.linalg.solve(precision, gradient)
        if step @ gradient < CLOSE_ENOUGH:
            break
        for halvings in range(MAX_STEPS):
            trial = mode + step / 2**halvings
            trial_loss, beliefs = assess(trial)
            if trial_loss <= loss:
                break
        mode, loss = trial, trial_loss
    # Mirrored pairs, so that few draws still have the right mean.
    offsets = np.linalg.solve(np.linalg.cholesky(precision).T, rng.standard_normal((len(mode), DRAWS // 2))).T
    return Weights(mode, precision, np.vstack([mode + offsets, mode - offsets]))


def slope(examples: Examples, beliefs: np.ndarray) -> np.ndarray:
    """The gradient of the log likelihood, at the weights that give these beliefs."""
    misses = -beliefs
    misses[np.arange(len(misses)), examples.labels] += 1
    misses *= examples.importance[:, None]
    by_family = (examples.terms @ misses[:, :, None]).sum(axis=0, dtype=np.float64).ravel()
    return np.concatenate([by_family, misses.sum(axis=0, dtype=np.float64)])


def curvature(examples: Examples, beliefs: np.ndarray) -> np.ndarray:
    """The covariance of the terms and of the class indicators under each case's belief, summed over the cases."""
    expected = (examples.terms @ beliefs[:, :, None])[:, :, 0]
    # Nearly all classes of a case are too unlikely to matter.
    cases, classes = np.nonzero(beliefs > 1e-6)
    masses = beliefs[cases, classes] * examples.importance[cases]
    deviations = (examples.terms[cases, :, classes] - expected[cases]).astype(np.float64)
    by_class = sparse.csc_array((masses, classes, np.arange(len(cases) + 1)), shape=(beliefs.shape[1], len(cases)))
    mixed = by_class @ deviations
    weighted = beliefs * examples.importance[:, None]
    biases = np.diag(weighted.sum(axis=0)) - weighted.T @ beliefs
    deviations *= np.sqrt(masses)[:, None]
    return np.block([[deviations.T @ deviations, mixed.T], [mixed, biases]])
