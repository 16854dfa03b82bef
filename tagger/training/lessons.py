"""What curators have said of tables, as cases for the column network."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tagger.bayes.cases import Case, Evidence
from tagger.bayes.classifier import Classifier
from tagger.catalogue.judged import JudgedTable
from tagger.evidence.observation import ColumnObservation
from tagger.review.verdicts import Verdict
from tagger.tagging.columns import NO_TAG
from tagger.tagging.vocabulary import Vocabulary
from tagger.training.labelled import LabelledTable, observe_labelled

# An answer counts as one case where the model agreed, and as this many where it was sure of something else.
CORRECTION_WEIGHT = 10.0
# Unanswered columns of which the model is this sure are rehearsed, so that the answers do not spill onto them.
SURE, REHEARSAL_WEIGHT = 0.95, 0.3
# These nodes hold a publisher's own text, which reasons can quote.
VERBATIM = frozenset({"header_words", "header_grams", "value_words"})
# Stripped of these, an example of a new tag is taught as what it seemed before, or every code would get that tag.
DISTINCTIVE = VERBATIM | {"value_shapes"}


@dataclass(frozen=True)
class Answer:
    """A column's tag (or NO_TAG), or else only the tags that it does not have."""

    tag: str | None = None
    rejected: frozenset[str] = frozenset()


# Stands for an answer that is held out: its column is neither taught nor rehearsed.
UNSAID = Answer()


@dataclass(frozen=True)
class Lesson:
    columns: Sequence[ColumnObservation]
    # By column index.
    answers: Mapping[int, Answer]
    publisher: str = ""
    private: bool = False


def lesson_of_verdicts(table: JudgedTable) -> Lesson:
    every = [verdict for verdicts in table.verdicts.values() for verdict in verdicts]
    answers = {index: _last_word(verdicts) for index, verdicts in table.verdicts.items()}
    return Lesson(table.columns, answers, every[0].publisher, any(verdict.private for verdict in every))


def lessons_of_labels(tables: Sequence[LabelledTable]) -> list[Lesson]:
    return [
        Lesson(columns, {index: Answer(label.tag) for index, label in table.labels.items()}, table.source)
        for table, columns in zip(tables, observe_labelled(tables), strict=True)
    ]


def usable(lesson: Lesson, vocabulary: Vocabulary) -> Lesson:
    """Without answers on empty columns, or about tags that the vocabulary no longer has."""
    filled = {column.index for column in lesson.columns if column.filled}
    answers = {
        index: answer
        for index, answer in lesson.answers.items()
        if index in filled and (answer.tag == NO_TAG or {answer.tag, *answer.rejected} & vocabulary.tags.keys())
    }
    return replace(lesson, answers=answers)


def beliefs(classifier: Classifier, lessons: Sequence[Lesson]) -> list[np.ndarray]:
    """For each table, its columns by classes."""
    found = []
    for start in range(0, len(lessons), 32):
        tables = [lesson.columns for lesson in lessons[start : start + 32]]
        lengths = list(map(len, tables))
        prediction = classifier.predict([column.evidence for table in tables for column in table], lengths)
        found += np.split(prediction.probabilities, np.cumsum(lengths)[:-1])
    return found


def lesson_cases(base: Classifier, lessons: Sequence[Lesson], vocabulary: Vocabulary) -> Iterator[Case]:
    lineages = [{name, *vocabulary.broader(name)} for name in base.classes]
    for plate, (lesson, believed) in enumerate(zip(lessons, beliefs(base, lessons), strict=True)):
        foils = []
        for column, chances in zip(lesson.columns, believed, strict=True):
            likeliest = base.classes[chances.argmax()]
            answer = lesson.answers.get(column.index)
            label, weight = None, 1.0
            if answer and answer != UNSAID:
                label, share = _taught(answer, base.classes, lineages, chances)
                expected = float(chances[base.classes.index(label)]) if label in base.classes else 0.0
                weight = share * (expected + CORRECTION_WEIGHT * (1 - expected))
            elif not answer and column.filled and chances.max() >= SURE:
                label, weight = likeliest, REHEARSAL_WEIGHT
            evidence = _without(column.evidence, VERBATIM) if lesson.private else column.evidence
            yield Case(evidence, label, lesson.publisher, plate, weight, invented=not answer)
            if label and label not in base.classes:
                foils.append(Case(_without(evidence, DISTINCTIVE), likeliest, lesson.publisher, None, weight, True))
        yield from foils


def _last_word(verdicts: Iterable[Verdict]) -> Answer:
    answer = UNSAID
    for verdict in verdicts:
        if verdict.accepted:
            answer = Answer(verdict.subject.value)
        elif answer.tag in (None, verdict.subject.value):
            answer = Answer(None, answer.rejected | {verdict.subject.value})
    return answer


def _taught(answer: Answer, classes: Sequence[str], lineages: list[set[str]], chances: np.ndarray) -> tuple[str, float]:
    """The class that an answer stands for, and how much of the belief that it leaves open goes to that class."""
    if answer.tag is None:
        allowed = np.array([not lineage & answer.rejected for lineage in lineages])
    else:
        # A broad tag, such as `location`, leaves open which of its narrower ones is meant.
        allowed = np.array([answer.tag in lineage for lineage in lineages])
        if answer.tag in classes or not allowed.any():
            return answer.tag, 1.0
    open_chances = (chances + 1e-9) * allowed
    return classes[open_chances.argmax()], float(open_chances.max() / open_chances.sum())


def _without(evidence: Evidence, nodes: frozenset[str]) -> Evidence:
    return {node: value for node, value in evidence.items() if node not in nodes}
