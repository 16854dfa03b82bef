"""A dataset's topics, and what a portal's rules add to them."""

from collections.abc import Sequence

from tagger.tagging.model import Model
from tagger.tagging.records import Dataset, Summary
from tagger.tagging.results import Claim
from tagger.tagging.rules import Rule, apply_rules
from tagger.tagging.topics.inference import TopicInput, infer_topics, published_topics


def infer_claims(
    model: Model, datasets: Sequence[tuple[Dataset, Summary]], rules: Sequence[Rule] = ()
) -> list[tuple[Claim, ...]]:
    inputs = [TopicInput(d.title, d.description, summary.column_names, summary.column_tags) for d, summary in datasets]
    return [
        (*published_topics(topics), *apply_rules(rules, each.tags, [each.title, each.description, *each.columns]))
        for each, topics in zip(inputs, infer_topics(model, inputs), strict=True)
    ]
