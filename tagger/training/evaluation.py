"""Scores column tags against labels."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tagger.bayes.classifier.training import Training
from tagger.tagging.columns import NO_TAG, Hierarchy, tag_columns
from tagger.tagging.model import Model
from tagger.tagging.vocabulary import Vocabulary
from tagger.training.labelled import LabelledTable, observe_labelled
from tagger.training.rule_labels import SPECIAL_TAGS

BINS = 10

# For each column of a table, by index: the tags published for it and their probabilities, narrowest first.
Published = dict[int, list[tuple[str, float]]]


@dataclass(frozen=True)
class Outcome:
    truth: str
    tag: str
    probability: float
    language: str


@dataclass(frozen=True)
class Score:
    right: int
    claimed: int
    present: int

    @property
    def precision(self) -> float:
        return self.right / max(self.claimed, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.present, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.claimed + self.present, 1)


@dataclass(frozen=True)
class Bin:
    """Claims of like probability: how many, their mean probability, and the share that were right."""

    claims: int
    probability: float
    accuracy: float


@dataclass(frozen=True)
class Evaluation:
    outcomes: Sequence[Outcome]

    @property
    def overall(self) -> Score:
        return _score(self.outcomes, lambda tag: tag != NO_TAG)

    @property
    def by_tag(self) -> dict[str, Score]:
        tags = sorted({tag for outcome in self.outcomes for tag in (outcome.truth, outcome.tag)} - {NO_TAG})
        return {tag: _score(self.outcomes, tag.__eq__) for tag in tags}

    @property
    def by_language(self) -> dict[str, Score]:
        grouped = defaultdict(list)
        for outcome in self.outcomes:
            grouped[outcome.language].append(outcome)
        return {language: Evaluation(grouped[language]).overall for language in sorted(grouped) if language}

    @property
    def macro_f1(self) -> float:
        scores = [score.f1 for score in self.by_tag.values() if score.present]
        return sum(scores) / max(len(scores), 1)

    @property
    def confusion(self) -> Counter[tuple[str, str]]:
        return Counter((outcome.truth, outcome.tag) for outcome in self.outcomes)

    @property
    def reliability(self) -> list[Bin]:
        binned = defaultdict(list)
        for outcome in self.outcomes:
            if outcome.tag != NO_TAG:
                place = min(int(outcome.probability * BINS), BINS - 1)
                binned[place].append((outcome.probability, outcome.tag == outcome.truth))
        return [Bin(len(binned[place]), *np.mean(binned[place], axis=0).tolist()) for place in sorted(binned)]

    @property
    def calibration_error(self) -> float:
        gaps = sum(each.claims * abs(each.probability - each.accuracy) for each in self.reliability)
        return gaps / max(self.overall.claimed, 1)


def evaluate_model(model: Model, tables: Sequence[LabelledTable], engine: str = "exact", seed: int = 0) -> Evaluation:
    published = (
        {column.index: [(claim.id, claim.probability) for claim in column.tags] for column in columns}
        for columns in tag_columns(model, observe_labelled(tables), engine=engine, seed=seed)
    )
    return _compared(tables, published, model.vocabulary)


def evaluate_held_out(training: Training, tables: Sequence[LabelledTable], vocabulary: Vocabulary) -> Evaluation:
    """Cross-validation, from a training whose first cases were the columns of these tables."""
    hierarchy = Hierarchy.of(training.classifier.classes, vocabulary)
    threshold = training.classifier.network.threshold
    rows = iter((training.held_out @ hierarchy.implies).tolist())
    published = (
        {
            index: [claim for claim in zip(hierarchy.tags, next(rows), strict=True) if claim[1] > threshold]
            for index in each.table.indexes
        }
        for each in tables
    )
    return _compared(tables, published, vocabulary)


def _compared(tables: Sequence[LabelledTable], published: Iterable[Published], vocabulary: Vocabulary) -> Evaluation:
    scored = _scored_tags({label.tag for table in tables for label in table.labels.values()}, vocabulary)
    outcomes = []
    for table, claims in zip(tables, published, strict=True):
        for index, label in table.labels.items():
            candidates = [claim for claim in claims.get(index, ()) if claim[0] in scored]
            # A narrower tag than the label's is not a mistake.
            tag, probability = next((c for c in candidates if c[0] == label.tag), next(iter(candidates), (NO_TAG, 0.0)))
            outcomes.append(Outcome(label.tag, tag, probability, label.language.partition("-")[0]))
    return Evaluation(outcomes)


def _scored_tags(labelled: set[str], vocabulary: Vocabulary) -> set[str]:
    """Labels that never use a broad tag, or one that is learnt from rules, write `none` for it."""
    broad = {concept.broader for concept in vocabulary.tags.values()}
    return labelled | {
        tag for tag, concept in vocabulary.tags.items() if concept.findable and tag not in broad | SPECIAL_TAGS.keys()
    }


def _score(outcomes: Sequence[Outcome], counts: Callable[[str], bool]) -> Score:
    return Score(
        right=sum(counts(outcome.tag) for outcome in outcomes if outcome.tag == outcome.truth),
        claimed=sum(counts(outcome.tag) for outcome in outcomes),
        present=sum(counts(outcome.truth) for outcome in outcomes),
    )
