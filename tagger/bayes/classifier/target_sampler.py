"""The PyMC engine for a classifier: gives the observed nodes to the generated model, and samples each case's target."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from tagger.bayes.classifier.generator import classifier_tables, generate_classifier, observed_data
from tagger.bayes.classifier.inference import Classifier
from tagger.bayes.network.cases import Evidence
from tagger.bayes.network.generator import header
from tagger.bayes.network.runtime import load_source, pymc_session

TRIALS = 10_000

Sampler = Callable[[Sequence[Evidence], Sequence[int], int], np.ndarray]


def sample_targets(
    classifier: Classifier, evidence: Sequence[Evidence], lengths: Sequence[int], seed: int
) -> np.ndarray:
    """Cases by draws by classes: the share of the samples that fell on each class."""
    return _compiled(classifier)(evidence, lengths, seed)


@lru_cache(maxsize=3)
def _compiled(classifier: Classifier) -> Sampler:
    with pymc_session() as pm:
        generated = load_source(header() + generate_classifier(classifier.families))
        model = generated.target_model(classifier_tables(classifier), TRIALS)
        chances_of = pm.compile([], model["(chances)"])
        draw = pm.compile([model["(chances)"]], model["(target)"])
        generators = pm.pytensorf.find_rng_nodes([model["(target)"]])

    def sample(evidence: Sequence[Evidence], lengths: Sequence[int], seed: int) -> np.ndarray:
        for name, values in observed_data(classifier.families, evidence, lengths).items():
            model[name].set_value(values.astype(model[name].dtype))
        with np.errstate(divide="ignore", invalid="ignore"):
            plates = np.split(chances_of(), np.cumsum(lengths)[:-1])
        counts = []
        for chances in filter(len, plates):
            # Each plate starts from the seed, so that its answer does not depend on the batch.
            pm.pytensorf.reseed_rngs(generators, seed)
            counts.append(draw(chances))
        return (np.concatenate(counts) / TRIALS).astype(np.float32)

    return sample
