"""The PyMC engine for a classifier: samples each case's target from the generated model."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from tagger.bayes.network.generator import generate_target
from tagger.bayes.network.runtime import load_source, pymc_session

if TYPE_CHECKING:
    from tagger.bayes.classifier.inference import Classifier

TRIALS = 10_000


def sample_targets(classifier: "Classifier", terms: np.ndarray, lengths: Sequence[int], seed: int) -> np.ndarray:
    """Cases by draws by classes: the share of the samples that fell on each class."""
    sample = _compiled(classifier)
    shares = np.empty((len(terms), len(classifier.weights.draws), len(classifier.classes)), np.float32)
    for stop, length in zip(np.cumsum(lengths), lengths, strict=True):
        if length:
            shares[stop - length : stop] = sample(terms[stop - length : stop], seed) / TRIALS
    return shares


@lru_cache(maxsize=2)
def _compiled(classifier: "Classifier") -> Callable[[np.ndarray, int], np.ndarray]:
    with pymc_session() as pm:
        generated = load_source(generate_target(classifier.family_names, classifier.classes))
        model = generated.target_model(classifier.weights.draws.astype(np.float64), TRIALS)
        draw = pm.compile([], model["target"])
        generators = pm.pytensorf.find_rng_nodes([model["target"]])

    def sample(terms: np.ndarray, seed: int) -> np.ndarray:
        # Each plate starts from the seed, so that its answer does not depend on the batch.
        pm.pytensorf.reseed_rngs(generators, seed)
        model["terms"].set_value(terms.astype(np.float64))
        return draw()

    return sample
