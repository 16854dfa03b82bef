"""Samples the posterior over a classifier's weights with PyMC's NUTS, and checks that the chains converged."""

from dataclasses import dataclass

import numpy as np

from tagger.bayes.classifier import Classifier, posteriors
from tagger.bayes.generator import generate_target
from tagger.bayes.runtime import load_source, pymc_session
from tagger.bayes.weights import DRAWS, Examples, Prior
from tagger.errors import AutotagError

CHAINS, TUNING, STEPS = 4, 60, 250
CANDIDATES = 6
# A case that the mode gets wrong less often than this adds no curvature worth its cost.
SETTLED = 0.002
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
    classifier: Classifier, examples: Examples, prior: Prior, rng: np.random.Generator
) -> tuple[np.ndarray, Convergence]:
    laplace = classifier.weights
    contested = _contested(examples, laplace.mode)
    with pymc_session() as pm:
        generated = load_source(generate_target(classifier.family_names, classifier.classes))
        # What was left out pulls almost evenly near the mode. Shifting the prior's mean puts that pull back.
        tilt = generated.weights_model(*contested, prior.mean, prior.precision).compile_dlogp()(
            {"weights": laplace.mode}
        )
        mean = prior.mean - np.linalg.solve(prior.precision, tilt)
        with generated.weights_model(*contested, mean, prior.precision):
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
    return trace.posterior["weights"].to_numpy().reshape(CHAINS * STEPS, -1)[:: CHAINS * STEPS // DRAWS], convergence


def _contested(examples: Examples, mode: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The terms, candidate classes and importance of the cases in doubt: the right class, then its closest rivals."""
    beliefs = posteriors(examples.terms, mode[None])[:, 0]
    cases = np.arange(len(beliefs))
    doubt = 1 - beliefs[cases, examples.labels]
    beliefs[cases, examples.labels] = 2
    kept = np.flatnonzero(doubt >= min(SETTLED, doubt.max()))
    candidates = np.argsort(-beliefs[kept], axis=1)[:, :CANDIDATES]
    return examples.terms[kept[:, None], :, candidates].astype(np.float64), candidates, examples.importance[kept]
