"""The cases that the topic network learns from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from tagger.bayes.network.cases import Case
from tagger.evidence.nodes import NODES
from tagger.evidence.observer import observe
from tagger.tables.table import Table
from tagger.tagging.columns import NO_TAG
from tagger.tagging.dataset_text import DatasetText
from tagger.tagging.listing import ListedDataset
from tagger.tagging.model import Model
from tagger.tagging.topics.evidence import COLUMNS, text_words, topic_evidence
from tagger.tagging.topics.inference import NO_TOPIC

# How far the weights even out a portal's run of datasets on one topic, editions of one dataset, and the topics' sizes.
RUNS, EDITIONS, SIZES = 0.6, 0.5, 0.3
PARTIAL_WEIGHT = 0.4
OFF_TOPIC_SHARE = 0.06


def topic_cases(
    datasets: Sequence[ListedDataset], model: Model, prior: Mapping[str, Mapping[str, float]], rng: np.random.Generator
) -> list[Case]:
    """One case for each dataset, in order. Then each with only its columns, as a bare file has; then off-topic ones."""
    inputs = [each.as_text() for each in datasets]
    guessed = _tags_from_names([each.columns for each in inputs], model)
    # Tags are left unobserved in half of the cases, because a dataset's files may not be readable.
    inputs = [
        replace(each, tags=(each.tags or tags) if rng.random() < 0.5 else ())
        for each, tags in zip(inputs, guessed, strict=True)
    ]
    whole = [
        Case(topic_evidence(each), dataset.topic, dataset.portal or "", weight=weight)
        for each, dataset, weight in zip(inputs, datasets, _weights(datasets).tolist(), strict=True)
    ]
    partial = [
        replace(
            case,
            evidence=topic_evidence(DatasetText(columns=each.columns, tags=each.tags)),
            weight=case.weight * PARTIAL_WEIGHT,
        )
        for case, each in zip(whole, inputs, strict=True)
        if each.columns and (each.title or each.description)
    ]
    strange = sorted(word for word, topics in prior.items() if topics.get(NO_TOPIC, 0) > 0.4)
    off_topic = [
        Case(topic_evidence(_emptied(inputs[place], prior, strange, rng)), NO_TOPIC, whole[place].group)
        for place in rng.choice(len(whole), int(OFF_TOPIC_SHARE * len(whole)), replace=False)
    ]
    return [*whole, *partial, *off_topic]


def _weights(datasets: Sequence[ListedDataset]) -> np.ndarray:
    def sizes(keys: list) -> np.ndarray:
        counts = Counter(keys)
        return np.array([counts[key] for key in keys], dtype=float)

    runs = sizes([(each.portal, each.topic) for each in datasets])
    editions = sizes([(each.portal, text_words(each.description or each.title or "")[:12]) for each in datasets])
    weights = runs**-RUNS * editions**-EDITIONS
    topics = np.unique([each.topic or "" for each in datasets], return_inverse=True)[1]
    weights /= np.bincount(topics, weights)[topics] ** SIZES
    return weights / weights.mean()


def _emptied(
    dataset: DatasetText, prior: Mapping[str, Mapping[str, float]], strange: Sequence[str], rng: np.random.Generator
) -> DatasetText:
    """A real dataset's wording, with whatever points to a topic swapped for words on some other subject."""
    subject = rng.choice(strange, 3).tolist()

    def swapped(text: str) -> str:
        return " ".join(
            subject[place % 3] if max(prior.get(word, {}).values(), default=0) > 0.1 else word
            for place, word in enumerate(text_words(text))
        )

    if rng.random() < 0.3:
        return DatasetText(columns=list(map(swapped, dataset.columns)), tags=dataset.tags)
    return DatasetText(
        swapped(dataset.title), swapped(dataset.description), list(map(swapped, dataset.columns)), dataset.tags
    )


def _tags_from_names(tables: Sequence[Sequence[str]], model: Model) -> list[tuple[str, ...]]:
    """A listing has no cells, so its column tags are what the column network makes of each name alone."""
    names = sorted({name for columns in tables for name in columns[:COLUMNS]})
    nodes = [node for node in NODES if node.startswith("header")]
    blank = (pa.array([""]),)
    observed = observe([Table("", (name,), (0,), blank, lambda positions: iter(())) for name in names], nodes)
    tags_of: dict[str, list[str]] = {}
    for start in range(0, len(names), 2000):
        chances = model.columns.predict([column.evidence for (column,) in observed[start : start + 2000]]).probabilities
        for name, row in zip(names[start:], chances, strict=False):
            tag = model.columns.classes[row.argmax()]
            tags_of[name] = [tag, *model.vocabulary.broader(tag)] if row.max() > 0.5 and tag != NO_TAG else []
    return [tuple(sorted({tag for name in columns[:COLUMNS] for tag in tags_of[name]})) for columns in tables]
