"""Tags columns: from the network's posterior over classes to claims in the vocabulary."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np

from tagger.bayes.classifier.engines import predict
from tagger.evidence.observation import ColumnObservation
from tagger.tagging.explanations import column_reasons, follows_from
from tagger.tagging.model import Model
from tagger.tagging.patterns import apply_check_digits, apply_patterns
from tagger.tagging.results import Claim, TaggedColumn
from tagger.tagging.vocabulary import Vocabulary

# The class of a column that has no tag.
NO_TAG = "none"
# Columns inferred together: enough to share the overhead, and few enough to stay in the processor's cache.
BATCH = 256
GUESSES, FAINTEST_GUESS = 3, 0.01
# The share of the posterior draws that a credible interval leaves out at each end.
TAIL = 0.05
SUREST = 0.9999


@dataclass(frozen=True)
class Hierarchy:
    """The tags that a classifier's classes stand for, each before those that follow from it."""

    tags: tuple[str, ...]
    # Classes by tags: 1 where the class is that tag or a narrower one.
    implies: np.ndarray
    # Which tags are classes themselves, not only broader than one.
    learnt: np.ndarray
    broader: Mapping[str, Sequence[str]]

    @classmethod
    def of(cls, classes: Sequence[str], vocabulary: Vocabulary) -> "Hierarchy":
        chains = [[] if name == NO_TAG else [name, *vocabulary.broader(name)] for name in classes]
        tags = sorted({tag for chain in chains for tag in chain}, key=lambda tag: (-len(vocabulary.broader(tag)), tag))
        implies = np.array([[tag in chain for tag in tags] for chain in chains], np.float32)
        learnt = np.array([tag in classes for tag in tags], bool)
        return cls(tuple(tags), implies, learnt, {tag: vocabulary.broader(tag) for tag in tags})


def tag_columns(
    model: Model,
    tables: Sequence[Sequence[ColumnObservation]],
    *,
    engine: str = "exact",
    explain: bool = False,
    seed: int = 0,
) -> list[tuple[TaggedColumn, ...]]:
    tagged = []
    for batch in _batches(tables):
        inferred = _tag_batch(model, batch, engine, explain, seed)
        observed = [column for table in batch for column in table]
        checked = apply_check_digits(model.vocabulary, observed, inferred)
        columns = iter(apply_patterns(model.vocabulary, observed, checked))
        tagged += [tuple(islice(columns, len(table))) for table in batch]
    return tagged


def _batches(tables: Sequence[Sequence[ColumnObservation]]) -> Iterator[Sequence[Sequence[ColumnObservation]]]:
    start = size = 0
    for stop, table in enumerate(tables, 1):
        size += len(table)
        if size >= BATCH or stop == len(tables):
            yield tables[start:stop]
            start, size = stop, 0


@lru_cache(maxsize=2)
def _hierarchy(model: Model) -> Hierarchy:
    return Hierarchy.of(model.columns.classes, model.vocabulary)


def _tag_batch(
    model: Model, tables: Sequence[Sequence[ColumnObservation]], engine: str, explain: bool, seed: int
) -> list[TaggedColumn]:
    columns = [column for table in tables for column in table]
    if not columns:
        return []
    hierarchy, threshold = _hierarchy(model), model.columns.network.threshold
    prediction = predict(model.columns, [column.evidence for column in columns], list(map(len, tables)), engine, seed)
    draws = prediction.draws @ hierarchy.implies
    # A header alone does not show what a column holds.
    draws[[not column.filled for column in columns]] = 0
    means = draws.mean(axis=1)
    published, guessed = means > threshold, _guessed(hierarchy, means)
    # The tag to give reasons for: the narrowest that is published, or else the best guess.
    leads = np.where(published.any(axis=1), published.argmax(axis=1), (means * guessed).argmax(axis=1))
    reasons = column_reasons(model, columns, prediction, hierarchy.implies.T[leads]) if explain else [()] * len(columns)

    claims: list[list[Claim]] = [[] for _ in columns]
    guesses: list[list[Claim]] = [[] for _ in columns]
    cases, places = np.nonzero(published | guessed)
    figures = claim_figures(draws[cases, :, places], means[cases, places])
    for case, place, (mean, low, high) in zip(cases.tolist(), places.tolist(), figures, strict=True):
        tag, lead = hierarchy.tags[place], hierarchy.tags[leads[case]]
        why = reasons[case] if tag == lead else ()
        if explain and tag in hierarchy.broader[lead]:
            why = follows_from(model.vocabulary.label(lead))
        claim = Claim(tag, mean, (low, high), why)
        if published[case, place]:
            claims[case].append(claim)
        if guessed[case, place]:
            guesses[case].append(claim)
    votes = _votes(hierarchy, draws, threshold)
    return [
        TaggedColumn(
            column.index, column.header, column.primitive, tuple(said), _best_first(maybe), votes.get(case, ())
        )
        for case, (column, said, maybe) in enumerate(zip(columns, claims, guesses, strict=True))
    ]


def _guessed(hierarchy: Hierarchy, means: np.ndarray) -> np.ndarray:
    chances = means * hierarchy.learnt
    guessed = np.zeros(means.shape, bool)
    np.put_along_axis(guessed, np.argsort(-chances, axis=1, kind="stable")[:, :GUESSES], True, axis=1)
    return guessed & (chances >= FAINTEST_GUESS)


def _best_first(claims: list[Claim]) -> tuple[Claim, ...]:
    return tuple(sorted(claims, key=lambda claim: -claim.probability) if len(claims) > 1 else claims)


def claim_figures(draws: np.ndarray, means: np.ndarray) -> list[list[float]]:
    """Each claim's probability and credible interval."""
    ordered = np.sort(draws, axis=1)
    skipped = int(TAIL * draws.shape[1])
    low, high = np.minimum(ordered[:, skipped], means), np.maximum(ordered[:, -1 - skipped], means)
    return np.minimum(np.column_stack([means, low, high]).astype(np.float64).round(4), SUREST).tolist()


def _votes(hierarchy: Hierarchy, draws: np.ndarray, threshold: float) -> dict[int, tuple[str, ...]]:
    """The narrowest tag that each draw would publish, for the cases on which the draws differ."""
    passing = draws > threshold
    doubtful = np.flatnonzero((passing != passing[:, :1]).any(axis=(1, 2)))
    choices = np.where(passing[doubtful].any(axis=2), passing[doubtful].argmax(axis=2), len(hierarchy.tags))
    names = (*hierarchy.tags, NO_TAG)
    return {
        case: tuple(map(names.__getitem__, chosen))
        for case, chosen in zip(doubtful.tolist(), choices.tolist(), strict=True)
        if len(set(chosen)) > 1
    }
