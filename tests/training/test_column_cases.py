import random
from collections import Counter

import numpy as np
import pytest

from tagger.tagging.vocabulary import shipped_vocabulary
from tagger.training.column_cases import column_cases
from tagger.training.labelled import LabelledTable
from tagger.training.labels import Label
from tagger.training.reference.tables import invented_tables
from tests.evidence.made_tables import table

COLUMNS = {"Case id": range(100, 160), "ZIP": ["97201", "97330"], "Status": ["Open", "Closed"]}


def labels_learnt(*tags):
    labels = {index: Label("t", index, "", tag) for index, tag in enumerate(tags)}
    cases = column_cases([LabelledTable(table(COLUMNS), "town", labels)], np.random.default_rng(0))
    return [[case.label for case in cases[start : start + 3]] for start in range(0, len(cases), 3)]


def test_copies_keep_their_labels_but_bare_numbers_need_a_name():
    published, by_senses, garbled, headless, renamed = labels_learnt("none", "postcode", "none")
    assert published == by_senses == garbled == headless == ["identifier", "postcode", "category"]
    assert renamed == ["identifier", "none", "category"]


def test_labels_that_use_general_tags_mean_it_when_they_say_none():
    assert labels_learnt("identifier", "postcode", "none")[0] == ["identifier", "postcode", "none"]


@pytest.mark.slow
def test_invented_tables_are_repeatable_and_use_the_vocabulary():
    first, second = (list(invented_tables(100, random.Random(3))) for _ in range(2))
    assert [(each.table.headers, each.table.sample) for each in first] == [
        (each.table.headers, each.table.sample) for each in second
    ]
    tags = Counter(label.tag for each in first for label in each.labels.values())
    assert len(tags) > 35
    assert set(tags) - {"none"} <= set(shipped_vocabulary().tags)
