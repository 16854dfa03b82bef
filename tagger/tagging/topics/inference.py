"""Infers what datasets are about, with the network of topics.graph."""

from collections.abc import Iterator, Sequence

import numpy as np

from tagger.bayes.classifier.inference import Classifier
from tagger.bayes.classifier.reasons import Term, heaviest_terms
from tagger.messages import Message, Quote
from tagger.tagging.columns import claim_figures
from tagger.tagging.model import Model
from tagger.tagging.results import Claim
from tagger.tagging.topics.evidence import TopicInput, topic_evidence

__all__ = ["NO_TOPIC", "TopicInput", "infer_topics", "published_topics"]

NO_TOPIC = "none"
LIKELIEST = 3
BATCH = 512
CONFIDENT = 0.65
# Two topics are both published when each has this much, and the two leave little for any other.
SHARED, TOGETHER = 0.3, 0.85
# A topic fainter than this is given no reasons.
EXPLAINED = 0.2
_WORDINGS = {
    "title_words": "its title says {words}",
    "description_words": "its description says {words}",
    "column_words": "its column names say {words}",
}


def infer_topics(model: Model, datasets: Sequence[TopicInput]) -> list[tuple[Claim, ...]]:
    """Each dataset's likeliest topics, first choice first, however unlikely they are."""
    batches = (datasets[start : start + BATCH] for start in range(0, len(datasets), BATCH))
    return [claims for batch in batches for claims in _infer(model.topics, batch)]


def published_topics(claims: Sequence[Claim]) -> tuple[Claim, ...]:
    """Of a dataset's likeliest topics, those that are sure enough to show: none, one or two."""
    pair = [claim.probability for claim in claims[:2]]
    if len(pair) == 2 and min(pair) >= SHARED and sum(pair) >= TOGETHER:
        return tuple(claims[:2])
    return tuple(claim for claim in claims if claim.probability >= CONFIDENT)


def _infer(classifier: Classifier, datasets: Sequence[TopicInput]) -> Iterator[tuple[Claim, ...]]:
    evidence = list(map(topic_evidence, datasets))
    prediction = classifier.predict(evidence)
    topics = np.flatnonzero([name != NO_TOPIC for name in classifier.classes])
    ranked = topics[np.argsort(-prediction.probabilities[:, topics], axis=1, kind="stable")[:, :LIKELIEST]]
    cases = np.arange(len(datasets))
    claims: list[list[Claim]] = [[] for _ in datasets]
    for chosen in ranked.T:
        means = prediction.probabilities[cases, chosen]
        explained = (means >= EXPLAINED).tolist()
        terms = heaviest_terms(classifier, prediction, chosen) if any(explained) else []
        for case, (mean, low, high) in enumerate(claim_figures(prediction.draws[cases, :, chosen], means)):
            reasons = _reasons(terms[case], evidence[case]) if explained[case] else ()
            claims[case].append(Claim(classifier.classes[chosen[case]], mean, (low, high), reasons))
    return map(tuple, claims)


def _reasons(terms: Sequence[Term], evidence: dict[str, tuple[str, ...]]) -> tuple[Message, ...]:
    """The heaviest words, each under the first field that has it. Column tags go unsaid, as some are held back."""
    bags = [term.value for term in terms if term.node != "column_tags" and isinstance(term.value, tuple)]
    words = list(dict.fromkeys(word for bag in bags for word in bag if len(word) > 2))[:5]
    reasons = []
    for node, wording in _WORDINGS.items():
        if found := [word for word in words if word in evidence.get(node, ())]:
            reasons.append(Message(wording, words=tuple(map(Quote, found))))
            words = [word for word in words if word not in found]
    return tuple(reasons)
