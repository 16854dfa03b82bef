"""Infers what datasets are about."""

from collections.abc import Sequence

from tagger.tagging.model import Model
from tagger.tagging.results import Claim
from tagger.tagging.topics_evidence import TopicInput, topic_evidence

__all__ = ["TopicInput", "infer_topics", "published_topics"]


def infer_topics(model: Model, datasets: Sequence[TopicInput]) -> list[tuple[Claim, ...]]:
    """Each dataset's likeliest topics, first choice first."""
    if not datasets:
        return []
    chances = model.topics.predict(list(map(topic_evidence, datasets))).probabilities
    return [
        tuple(Claim(model.topics.classes[at], round(float(row[at]), 4)) for at in (-row).argsort()[:3])
        for row in chances
    ]


def published_topics(claims: Sequence[Claim]) -> tuple[Claim, ...]:
    return tuple(claim for claim in claims if claim.probability >= 0.6)
