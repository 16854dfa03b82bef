"""The choice between exact inference and PyMC."""

from collections.abc import Sequence
from dataclasses import replace

from tagger.bayes.classifier.inference import Classifier, Prediction
from tagger.bayes.network.cases import Evidence


def predict(
    classifier: Classifier,
    evidence: Sequence[Evidence],
    lengths: Sequence[int] | None = None,
    engine: str = "exact",
    seed: int = 0,
) -> Prediction:
    """Under either engine, the terms that reasons are made from are the exact ones."""
    exact = classifier.predict(evidence, lengths)
    if engine != "pymc" or not evidence:
        return exact
    from tagger.bayes.classifier.target_sampler import sample_targets

    return replace(exact, draws=sample_targets(classifier, evidence, lengths or [1] * len(evidence), seed))
