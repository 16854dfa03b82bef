"""A dataset's topics, and what a portal's rules add to them."""

from collections.abc import Sequence

from tagger.catalogue.records import Dataset, Summary
from tagger.tagging.model import Model
from tagger.tagging.results import Claim
from tagger.tagging.topics import TopicInput, infer_topics, published_topics


def infer_claims(model: Model, datasets: Sequence[tuple[Dataset, Summary]]) -> list[tuple[Claim, ...]]:
    inputs = [TopicInput(d.title, d.description, summary.column_names, summary.column_tags) for d, summary in datasets]
    return [tuple(published_topics(claims)) for claims in infer_topics(model, inputs)]
