"""Samples the posterior over a classifier's weights with PyMC's NUTS, and checks that the chains converged."""

from dataclasses import dataclass, replace

import numpy as np

from tagger.bayes.classifier.generator import generate_classifier
from tagger.bayes.classifier.inference import Classifier, Weights, posteriors
from tagger.bayes.classifier.weights import DRAWS, Examples, curvature, slope
from tagger.bayes.network.generator import header
from tagger.bayes.network.runtime import load_source, pymc_session
from tagger.errors import AutotagError

CHAINS, TUNING, STEPS = 4, 60, 400
CANDIDATES = 4
# A case that the mode gets wrong less often than this is not in doubt.
SETTLED = 0.05
MAX_R_HAT, MIN_EFFECTIVE_DRAWS, MAX_DIVERGENT_SHARE = 1.05, 100, 0.01


@dataclass(frozen=True)
class Convergence:
    """The worst figures over all weights."""

    r_hat: float
    effective_draws: int
    divergences: int

    @property
    def reached(self) -> bool:
        few_divergences = self.divergences <= MAX_DIVERGENT_SHARE * CHAINS * STEPS
        return self.r_hat <= MAX_R_HAT and self.effective_draws >= MIN_EFFECTIVE_DRAWS and few_divergences

    def __str__(self) -> str:
        return f"R-hat {self.r_hat:.3f}, {self.effective_draws} effective draws, {self.divergences} divergences"


def sample_weights(
    classifier: Classifier, examples: Examples, rng: np.random.Generator
) -> tuple[np.ndarray, Convergence]:
    laplace = classifier.weights
    arguments = _contested(examples, laplace)
    with pymc_session() as pm:
        generated = load_source(header() + generate_classifier(classifier.families))
        with generated.weights_model(*arguments):
            # With the curvature at the mode as the mass matrix, only the step size needs tuning.
            covariance = np.linalg.inv(laplace.precision)
            step = pm.NUTS(scaling=(covariance + covariance.T) / 2, is_cov=True, step_scale=1.2, max_treedepth=6)
            trace = pm.sample(
                STEPS,
                tune=TUNING,
                chains=CHAINS,
                cores=1,
                step=step,
                initvals=[{"weights": start} for start in laplace.draws[:CHAINS]],
                random_seed=int(rng.integers(2**31)),
                progressbar=False,
                compute_convergence_checks=False,
            )
        convergence = Convergence(
            float(pm.stats.rhat(trace)["weights"].max()),
            int(pm.stats.ess(trace)["weights"].min()),
            int(trace.sample_stats["diverging"].sum()),
        )
    if not convergence.reached:
        raise AutotagError(f"PyMC's chains did not converge ({convergence}). Try another seed.")
    samples = trace.posterior["weights"].to_numpy().reshape(CHAINS * STEPS, -1)
    kept = samples[:: len(samples) // DRAWS]
    # Few draws are stored, so they are moved to have the mean of them all.
    return kept - kept.mean(axis=0) + samples.mean(axis=0), convergence


def _contested(examples: Examples, laplace: Weights) -> tuple[np.ndarray, ...]:
    """The generated model's arguments: the cases in doubt, each with its right class and its closest rivals.

    The other cases and classes are nearly Gaussian in the weights, so they join the prior. The result has the same
    mode and curvature as the whole posterior, at a small part of its cost.
    """
    beliefs = posteriors(examples.terms, laplace.mode[None])[:, 0]
    doubt = 1 - beliefs[np.arange(len(beliefs)), examples.labels]
    kept = np.flatnonzero(doubt >= min(SETTLED, doubt.max()))
    hard, beliefs, rows = examples[kept], beliefs[kept], np.arange(len(kept))[:, None]
    candidates = np.argsort(-beliefs - (np.arange(beliefs.shape[1]) == hard.labels[:, None]), axis=1)[:, :CANDIDATES]
    among = np.zeros_like(beliefs)
    among[rows, candidates] = beliefs[rows, candidates]
    mass = among.sum(axis=1)
    among /= mass[:, None]
    hard = replace(hard, importance=hard.importance * mass)
    precision = laplace.precision - curvature(hard, among)
    precision = (precision + precision.T) / 2
    mean = laplace.mode - np.linalg.solve(precision, slope(hard, among))
    return hard.terms[rows, :, candidates].astype(np.float64), candidates, hard.importance, mean, precision
