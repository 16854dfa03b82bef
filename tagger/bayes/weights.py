"""The posterior over the families' weights and the classes' biases: its mode, and the Gaussian that fits it there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import linalg, optimize

from tagger.bayes.classifier import Weights, posteriors
from tagger.bayes.families import SOFTMAX
from tagger.bayes.learner import grown

DRAWS = 40
WEIGHT_SPREAD = 0.15
BIAS_SPREAD = 0.5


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


def slope(examples: Examples, point: np.ndarray) -> np.ndarray:
    """The gradient of the log likelihood."""
    misses = -posteriors(examples.terms, point[None])[:, 0]
    misses[np.arange(len(misses)), examples.labels] += 1
    misses *= examples.importance[:, None]
    by_family = (examples.terms @ misses[:, :, None]).sum(axis=0, dtype=np.float64).ravel()
    return np.concatenate([by_family, misses.sum(axis=0, dtype=np.float64)])


def fit_weights(examples: Examples, prior: Prior, rng: np.random.Generator) -> Weights:
    """The mode, with draws from the Laplace approximation."""
    rows = np.arange(len(examples.labels))

    @lru_cache(maxsize=1)
    def beliefs(point: bytes) -> np.ndarray:
        return posteriors(examples.terms, np.frombuffer(point)[None])[:, 0]

    def loss(point: np.ndarray) -> float:
        right = beliefs(point.tobytes())[rows, examples.labels].astype(np.float64)
        return (point - prior.mean) @ prior.precision @ (point - prior.mean) / 2 - examples.importance @ np.log(right)

    def gradient(point: np.ndarray) -> np.ndarray:
        return prior.precision @ (point - prior.mean) - slope(examples, point)

    def hessian(point: np.ndarray) -> np.ndarray:
        return prior.precision + _curvature(examples, beliefs(point.tobytes()))

    # Starting from doubt keeps every case's curvature in play, which Newton's method needs.
    start = prior.mean if loss(prior.mean) < loss(prior.mean / 8) else prior.mean / 8
    options = {"maxiter": 40, "xtol": 1e-4}
    mode = optimize.minimize(loss, start, jac=gradient, hess=hessian, method="Newton-CG", options=options).x
    precision = hessian(mode)
    # Mirrored pairs, so that few draws still have the right mean.
    noise = rng.standard_normal((len(mode), DRAWS // 2))
    offsets = linalg.solve_triangular(linalg.cholesky(precision), noise).T
    return Weights(mode, precision, np.vstack([mode + offsets, mode - offsets]))


def _curvature(examples: Examples, beliefs: np.ndarray) -> np.ndarray:
    """The covariance of the terms and class indicators under each case's belief, summed over the cases."""
    expected = np.hstack([(examples.terms @ beliefs[:, :, None])[:, :, 0], beliefs])
    # Nearly all classes of a case are too unlikely to matter.
    cases, classes = np.nonzero(beliefs > 1e-4)
    deviations = -expected[cases].astype(np.float64)
    deviations[:, : examples.terms.shape[1]] += examples.terms[cases, :, classes]
    deviations[np.arange(len(cases)), examples.terms.shape[1] + classes] += 1
    deviations *= np.sqrt(beliefs[cases, classes] * examples.importance[cases])[:, None]
    return deviations.T @ deviations
