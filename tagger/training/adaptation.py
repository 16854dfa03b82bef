"""Adapts a model to one portal from its curators' verdicts, with no need of the data it was first trained on."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np

from tagger.bayes.classifier.inference import Classifier
from tagger.bayes.classifier.training import train
from tagger.errors import AutotagError
from tagger.store.judged import JudgedTable
from tagger.tagging.columns import NO_TAG, Hierarchy
from tagger.tagging.model import Model, check_destination, copy_learning, save_model
from tagger.tagging.patterns import check_patterns
from tagger.tagging.vocabulary import Vocabulary, parse_vocabulary, shipped_vocabulary
from tagger.training.labelled import read_labelled
from tagger.training.verdict_examples import (
    SURE,
    UNSAID,
    Answer,
    Example,
    beliefs,
    example_cases,
    example_of_verdicts,
    examples_of_labels,
    usable,
)

FOLDS = 3
# A model may change this share of the tags that the old one was sure of, and one more for each answer it gains.
MAY_FORGET = 0.02
ENOUGH_EXAMPLES = 10


@dataclass(frozen=True)
class Adaptation:
    answers: int
    # Of the answers that could be held out, how many each model agrees with without having learnt from them.
    held_out: int
    right_before: int
    right_after: int
    # Unanswered columns of those tables that the old model was sure of, and how many of them lose their tag.
    settled: int
    forgotten: int
    # For each of the portal's own tags that has no pattern, its labelled columns.
    examples: dict[str, int]

    @property
    def worse(self) -> bool:
        gained = self.right_after - self.right_before
        return gained < 0 or self.forgotten > gained + MAY_FORGET * self.settled

    def lines(self) -> Iterator[str]:
        yield f"Learnt from {self.answers:,} answers about columns."
        if self.held_out:
            yield f"Of {self.held_out:,} held out, {self.right_before:,} were right before, {self.right_after:,} after."
            yield f"Of {self.settled:,} settled columns beside them, {self.forgotten:,} lost their tag."
        elif self.answers:
            yield "One answer is too few to hold any out."
        for tag, count in self.examples.items():
            if count < ENOUGH_EXAMPLES:
                yield f"The tag {tag} has {count} labelled columns. Give it about {ENOUGH_EXAMPLES}, or a pattern."


def adapt(
    base: Model,
    judged: Iterable[JudgedTable],
    own_vocabulary: str,
    out: Path,
    seed: int = 0,
    label_files: Sequence[Path] = (),
) -> Adaptation:
    """Write the adapted model to `out`, worse or not. `own_vocabulary` is the portal's own tags, as TOML."""
    check_destination(out)
    own = parse_vocabulary(own_vocabulary, "The portal's vocabulary")
    vocabulary = shipped_vocabulary() | own
    _check_own_tags(own, vocabulary)
    examples = list(map(example_of_verdicts, judged))
    examples += examples_of_labels(read_labelled(label_files, vocabulary)) if label_files else []
    examples = [kept for example in examples if (kept := usable(example, vocabulary)).answers]
    if not examples and own_vocabulary == base.vocabulary_text:
        raise AutotagError("There is nothing to learn from: no verdict on a column, and no new tag.")

    rng = np.random.default_rng(seed)
    tally = _cross_validate(base.columns, examples, vocabulary, rng)
    columns = update(base.columns, examples, vocabulary, rng, sample=True) if examples else None
    save_model(out, columns=columns, vocabulary_text=own_vocabulary, seed=seed)
    copy_learning(base, out, ("topics",) if examples else ("columns", "topics"))
    said = Counter(answer.tag for example in examples for answer in example.answers.values())
    taught = [tag for tag, concept in own.tags.items() if not (concept.pattern or tag in shipped_vocabulary().tags)]
    return Adaptation(answers=said.total(), examples={tag: said[tag] for tag in taught}, **tally)


def update(
    base: Classifier,
    examples: Sequence[Example],
    vocabulary: Vocabulary,
    rng: np.random.Generator,
    sample: bool = False,
) -> Classifier:
    cases = list(example_cases(base, examples, vocabulary))
    return train(base.network, cases, rng=rng, sample=sample, folds=2, base=base).classifier


def _check_own_tags(own: Vocabulary, vocabulary: Vocabulary) -> None:
    check_patterns(own)
    for tag, concept in own.tags.items():
        if tag == NO_TAG or tag in vocabulary.topics:
            raise AutotagError(f"A tag cannot be called {tag!r}: that name is taken.")
        if concept.broader and (concept.broader not in vocabulary.tags or tag in vocabulary.broader(tag)):
            raise AutotagError(f"The tag {tag} cannot be narrower than {concept.broader!r}.")


def _cross_validate(
    base: Classifier, examples: Sequence[Example], vocabulary: Vocabulary, rng: np.random.Generator
) -> Counter[str]:
    tally = Counter(held_out=0, right_before=0, right_after=0, settled=0, forgotten=0)
    known = set(Hierarchy.of(base.classes, vocabulary).tags)
    for rest, held in _splits(examples, rng):
        before, after = (_chances(each, held, vocabulary) for each in (base, update(base, rest, vocabulary, rng)))
        columns = ((example.answers.get(column.index), column) for example in held for column in example.columns)
        for (answer, column), old, new in zip(columns, before, after, strict=True):
            if answer == UNSAID:
                continue
            if answer:
                tally.update(held_out=1, right_before=_agrees(answer, old), right_after=_agrees(answer, new))
            elif column.filled and (sure := {tag for tag, chance in old.items() if chance >= SURE}):
                # To move to a tag that the old model could not give is not to forget.
                tally.update(settled=1, forgotten=int(not sure <= new.keys() and new.keys() <= known))
    return tally


def _splits(examples: Sequence[Example], rng: np.random.Generator) -> Iterator[tuple[list[Example], list[Example]]]:
    """What to learn from, and what to judge by. Whole tables are held out, unless there is only one."""
    size = len(examples[0].answers) if len(examples) == 1 else len(examples)
    folds = rng.permutation(size) % FOLDS
    for fold in range(min(FOLDS, size) if size > 1 else 0):
        rest, held = (_part(examples, chosen) for chosen in (folds != fold, folds == fold))
        yield rest, held


def _part(examples: Sequence[Example], chosen: np.ndarray) -> list[Example]:
    if len(examples) > 1:
        return list(compress(examples, chosen))
    answers = examples[0].answers
    return [replace(examples[0], answers=dict.fromkeys(answers, UNSAID) | dict(compress(answers.items(), chosen)))]


def _chances(classifier: Classifier, examples: Sequence[Example], vocabulary: Vocabulary) -> list[dict[str, float]]:
    """For each column, the tags that would be published."""
    hierarchy = Hierarchy.of(classifier.classes, vocabulary)
    return [
        {tag: chance for tag, chance in zip(hierarchy.tags, row, strict=True) if chance > classifier.network.threshold}
        for table in beliefs(classifier, examples)
        for row in (table @ hierarchy.implies).tolist()
    ]


def _agrees(answer: Answer, published: dict[str, float]) -> int:
    if answer.tag is None:
        return int(not answer.rejected & published.keys())
    return int(not published if answer.tag == NO_TAG else answer.tag in published)
