"""The cases that the column network learns from."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from tagger.bayes.network.cases import Case
from tagger.evidence.headers import read_headers
from tagger.evidence.observation import ColumnObservation
from tagger.primitives.arrays import strings
from tagger.tagging.columns import NO_TAG
from tagger.training.labelled import LabelledTable, observe_labelled
from tagger.training.rule_labels import GENERAL_TAGS, general_tag, special_tag

# What a column counts for, beside one of a real table as it was published.
COPY_WEIGHT = 0.2
INVENTED_WEIGHT = 0.45
RENAMED_SHARE = 0.15
# Without these a column is as it would be in a language that no labelled table is in.
SPELLINGS = frozenset(("header_words", "header_grams", "value_words"))
TRANSLATED_WEIGHT, GARBLED_WEIGHT = 0.7, 0.4
KNOWN_BY_WORDS = frozenset(("words", "ordinary", "place", "state", "body", "person", "role", "street"))
OTHER_VOWELS = str.maketrans("aeiouAEIOU", "ouaeiOUAEI")
MEANINGLESS_HEADERS = ("col{}", "Column {}", "field_{}", "V{}", "Unnamed: {}")
# Any numbers might look like these by chance, so under a header that says nothing they are not claimed.
NEED_A_NAME = frozenset(("postcode", "latitude", "longitude", "easting", "northing"))


def column_cases(tables: Sequence[LabelledTable], rng: np.random.Generator) -> list[Case]:
    """One case for each column of the tables as they are, in order, followed by those of altered copies."""
    observed = observe_labelled(tables)
    real = {label.tag for table in tables if not table.invented for label in table.labels.values()}
    tags = [
        _tags(table, columns, real.isdisjoint(GENERAL_TAGS)) for table, columns in zip(tables, observed, strict=True)
    ]
    originals = list(zip(tables, observed, tags, strict=True))
    plates = [
        (table, _senses_only(columns) if table.invented else columns, own, 1.0) for table, columns, own in originals
    ]
    plates += [
        (table, _senses_only(columns), own, TRANSLATED_WEIGHT)
        for table, columns, own in originals
        if not table.invented
    ]

    published = [(table, columns, own) for table, columns, own in originals if not table.invented]
    garbled = observe_labelled([_garbled(table, columns, rng) for table, columns, _ in published])
    plates += [
        (table, _senses_only(columns), own, GARBLED_WEIGHT)
        for (table, _, own), columns in zip(published, garbled, strict=True)
    ]

    headless = observe_labelled([table.without_headers() for table in tables])
    plates += [(table, columns, own, COPY_WEIGHT) for table, columns, own in zip(tables, headless, tags, strict=True)]

    chosen = [
        (table, own)
        for table, own in zip(tables, tags, strict=True)
        if not NEED_A_NAME.isdisjoint(own.values()) or rng.random() < RENAMED_SHARE
    ]
    renamed = observe_labelled([_renamed(table, rng) for table, _ in chosen])
    for (table, own), columns in zip(chosen, renamed, strict=True):
        doubted = {c.index: NO_TAG for c in columns if own.get(c.index) in NEED_A_NAME and _is_bare_numbers(c)}
        plates.append((table, columns, own | doubted, COPY_WEIGHT))
    return [case for number, plate in enumerate(plates) for case in _cases(number, *plate)]


def _tags(table: LabelledTable, columns: Sequence[ColumnObservation], refine: bool) -> dict[int, str]:
    tags = {index: label.tag for index, label in table.labels.items()}
    if refine and not table.invented:
        for column, header in zip(columns, read_headers(table.table.headers), strict=True):
            if tags.get(column.index) == NO_TAG:
                tags[column.index] = special_tag(column, header) or general_tag(column, header) or NO_TAG
    return tags


def _senses_only(columns: Sequence[ColumnObservation]) -> tuple[ColumnObservation, ...]:
    return tuple(
        replace(column, evidence={node: value for node, value in column.evidence.items() if node not in SPELLINGS})
        for column in columns
    )


def _garbled(labelled: LabelledTable, columns: Sequence[ColumnObservation], rng: np.random.Generator) -> LabelledTable:
    """With some headers or some names made unknown, as they are in a language whose folder has gaps."""
    headers, sample = list(labelled.table.headers), list(labelled.table.sample)
    for place, (column, luck) in enumerate(zip(columns, rng.random(len(columns)).tolist(), strict=True)):
        if column.evidence["gist"] in KNOWN_BY_WORDS:
            if luck < 0.5:
                sample[place] = strings(cell.translate(OTHER_VOWELS) for cell in sample[place].to_pylist())
            elif luck < 0.8 and column.header:
                headers[place] = column.header.translate(OTHER_VOWELS)
    return replace(labelled, table=replace(labelled.table, headers=tuple(headers), sample=tuple(sample)))


def _renamed(labelled: LabelledTable, rng: np.random.Generator) -> LabelledTable:
    pattern = MEANINGLESS_HEADERS[rng.integers(len(MEANINGLESS_HEADERS))]
    headers = tuple(pattern.format(index % 1000) for index in labelled.table.indexes)
    return replace(labelled, table=replace(labelled.table, headers=headers))


def _is_bare_numbers(column: ColumnObservation) -> bool:
    return "magnitude" in column.evidence


def _cases(
    plate: int, table: LabelledTable, columns: Sequence[ColumnObservation], tags: Mapping[int, str], weight: float
) -> Iterator[Case]:
    # Thirty columns of one wide table teach less than thirty from as many publishers.
    alike = Counter(tags.values())
    weight *= INVENTED_WEIGHT if table.invented else 1
    for column in columns:
        tag = tags.get(column.index)
        yield Case(
            column.evidence, tag, table.source, plate, weight * (alike[tag] ** -0.25 if tag else 1), table.invented
        )
