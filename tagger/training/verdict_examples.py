"""What curators have said of tables, as cases for the column network."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tagger.bayes.classifier.inference import Classifier
from tagger.bayes.network.cases import Case, Evidence
from tagger.evidence.observation import ColumnObservation
from tagger.review.verdicts import Verdict
from tagger.store.judged import JudgedTable
from tagger.tagging.columns import NO_TAG
from tagger.tagging.vocabulary import Vocabulary
from tagger.training.labelled import LabelledTable, observe_labelled

# An answer counts as one case where the model agreed, and as this many where it was sure of something else.
CORRECTION_WEIGHT = 10.0
# A new tag has only its few examples to set against the hundreds of each old one.
NEW_TAG_WEIGHT = 25.0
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
class Example:
    columns: Sequence[ColumnObservation]
    # By column index.
    answers: Mapping[int, Answer]
    publisher: str = ""
    private: bool = False


def example_of_verdicts(table: JudgedTable) -> Example:
    every = [verdict for verdicts in table.verdicts.values() for verdict in verdicts]
    answers = {index: _last_word(verdicts) for index, verdicts in table.verdicts.items()}
    return Example(table.columns, answers, every[0].publisher, any(verdict.private for verdict in every))


def examples_of_labels(tables: Sequence[LabelledTable]) -> list[Example]:
    return [
        Example(columns, {index: Answer(label.tag) for index, label in table.labels.items()}, table.source)
        for table, columns in zip(tables, observe_labelled(tables), strict=True)
    ]


def usable(example: Example, vocabulary: Vocabulary) -> Example:
    """Without answers on empty columns, or about tags that the vocabulary no longer has."""
    filled = {column.index for column in example.columns if column.filled}
    answers = {
        index: answer
        for index, answer in example.answers.items()
        if index in filled and (answer.tag == NO_TAG or {answer.tag, *answer.rejected} & vocabulary.tags.keys())
    }
    return replace(example, answers=answers)


def beliefs(classifier: Classifier, examples: Sequence[Example]) -> list[np.ndarray]:
    """For each table, its columns by classes."""
    found = []
    for start in range(0, len(examples), 32):
        tables = [example.columns for example in examples[start : start + 32]]
        lengths = list(map(len, tables))
        prediction = classifier.predict([column.evidence for table in tables for column in table], lengths)
        found += np.split(prediction.probabilities, np.cumsum(lengths)[:-1])
    return found


def example_cases(base: Classifier, examples: Sequence[Example], vocabulary: Vocabulary) -> Iterator[Case]:
    lineages = {name: {name, *vocabulary.broader(name)} for name in base.classes}
    for plate, (example, believed) in enumerate(zip(examples, beliefs(base, examples), strict=True)):
        cases, foils = [], []
        for column, row in zip(example.columns, believed.tolist(), strict=True):
            chances = dict(zip(base.classes, row, strict=True))
            likeliest = max(chances, key=chances.__getitem__)
            evidence = _without(column.evidence, VERBATIM) if example.private else column.evidence
            case = Case(evidence, None, example.publisher, plate, invented=True)
            answer = example.answers.get(column.index)
            if answer and answer != UNSAID:
                label, share = _taught(answer, lineages, chances)
                weight = share * (CORRECTION_WEIGHT - (CORRECTION_WEIGHT - 1) * chances.get(label, 0))
                case = replace(case, label=label, weight=weight, invented=False)
                if label not in chances:
                    foils.append(replace(case, evidence=_without(evidence, DISTINCTIVE), label=likeliest))
                    case = replace(case, weight=NEW_TAG_WEIGHT)
            elif not answer and column.filled and chances[likeliest] >= SURE:
                case = replace(case, label=likeliest, weight=REHEARSAL_WEIGHT)
            cases.append(case)
        cases += [replace(foil, plate=None, invented=True) for foil in foils]
        # A word from cells is learnt once three groups use it. A portal's own code often has only one publisher.
        yield from (replace(case, group=f"table {plate}") for case in cases) if foils else cases


def _last_word(verdicts: Iterable[Verdict]) -> Answer:
    answer = UNSAID
    for verdict in verdicts:
        if verdict.accepted:
            answer = Answer(verdict.subject.value)
        elif answer.tag in (None, verdict.subject.value):
            answer = Answer(None, answer.rejected | {verdict.subject.value})
    return answer


def _taught(answer: Answer, lineages: Mapping[str, set[str]], chances: Mapping[str, float]) -> tuple[str, float]:
    """The class that an answer stands for, and how much of the belief that it leaves open goes to that class."""
    if answer.tag is None:
        allowed = [name for name, lineage in lineages.items() if not lineage & answer.rejected]
    else:
        # A broad tag, such as `location`, leaves open which of its narrower ones is meant.
        allowed = [name for name, lineage in lineages.items() if answer.tag in lineage]
        if answer.tag in lineages or not allowed:
            return answer.tag, 1.0
    best = max(allowed, key=chances.__getitem__)
    return best, chances[best] / sum(chances[name] for name in allowed)


def _without(evidence: Evidence, nodes: frozenset[str]) -> Evidence:
    return {node: value for node, value in evidence.items() if node not in nodes}
