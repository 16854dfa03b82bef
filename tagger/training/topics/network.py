"""Trains the topic network on datasets whose topics are known."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tagger.bayes.classifier.inference import Classifier
from tagger.bayes.classifier.training import FOLDS, train
from tagger.bayes.language.parser import read_graph
from tagger.errors import AutotagError
from tagger.shipped import GRAPHS
from tagger.tables.records import read_records
from tagger.tagging.listing import ListedDataset
from tagger.tagging.model import Model
from tagger.tagging.topics.inference import NO_TOPIC
from tagger.training.topics.cases import topic_cases

PRIOR = GRAPHS / "topic-prior.csv"
# The log odds that the prior gives a seed word standing alone.
PRIOR_STRENGTH = 6.0
FEWEST_DATASETS = 5 * FOLDS


@dataclass(frozen=True)
class TopicTraining:
    classifier: Classifier
    # Each dataset judged by folds that did not see its portal.
    accuracy: float
    accuracy_of_surest_half: float


def train_topics(
    datasets: Sequence[ListedDataset],
    model: Model,
    *,
    sample: bool = True,
    seed: int = 0,
    report: Callable[[str], object] = lambda stage: None,
) -> TopicTraining:
    """`model` gives the vocabulary, and the column tags of datasets that list none."""
    datasets = [each for each in datasets if each.topic]
    if unknown := {each.topic for each in datasets} - {*model.vocabulary.topics, NO_TOPIC}:
        raise AutotagError(
            f"{min(map(str, unknown))!r} is not a topic. They are: {', '.join(model.vocabulary.topics)}."
        )
    if len(datasets) < FEWEST_DATASETS:
        raise AutotagError(f"Training needs {FEWEST_DATASETS} datasets with a topic, and there are {len(datasets)}.")
    rng = np.random.default_rng(seed)
    prior = _read_prior()
    hints = {word: {topic: PRIOR_STRENGTH * near for topic, near in topics.items()} for word, topics in prior.items()}
    network = read_graph(GRAPHS / "topics.graph")
    cases = topic_cases(datasets, model, prior, rng)
    training = train(network, cases, rng=rng, sample=sample, hints={"words": hints}, report=report)

    classes = np.array(training.classifier.classes)
    chances = training.held_out[: len(datasets)] * (classes != NO_TOPIC)
    right = classes[chances.argmax(axis=1)] == [each.topic for each in datasets]
    surest = np.argsort(-chances.max(axis=1))[: len(right) // 2]
    return TopicTraining(training.classifier, float(right.mean()), float(right[surest].mean()))


def _read_prior() -> dict[str, dict[str, float]]:
    prior: dict[str, dict[str, float]] = defaultdict(dict)
    records = read_records(PRIOR)
    for word, topic, likeness in zip(records["word"], records["topic"], records["likeness"], strict=True):
        prior[word][topic] = float(likeness)
    return dict(prior)
