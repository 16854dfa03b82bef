import pyarrow as pa
import pytest

from tagger.primitives.columns import column_type
from tagger.primitives.texts import Texts
from tagger.primitives.types import PRIMITIVES


def cells(*texts):
    return pa.array(texts, pa.string())


@pytest.mark.parametrize("name", PRIMITIVES)
def test_examples_match_and_counterexamples_do_not(name):
    primitive = PRIMITIVES[name]
    texts = (*primitive.examples, *primitive.counterexamples)
    matched = Texts(cells(*texts)).matching(primitive.pattern)
    assert tuple(text for text, match in zip(texts, matched, strict=True) if match) == primitive.examples


@pytest.mark.parametrize("name", PRIMITIVES)
def test_a_column_of_examples_has_that_type(name):
    assert column_type(cells(*PRIMITIVES[name].examples)) == name


def test_every_type_comes_before_its_parents():
    order = list(PRIMITIVES)
    assert all(order.index(name) < order.index(parent) for name in order for parent in PRIMITIVES[name].parents)


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["£5", "0", "12.50"], "currency"),
        (["1", "2", "2.5"], "float"),
        ([" 1 ", "n/a", "REDACTED", "", "-", "2"], "integer"),
        (["1", "two", "three"], "string"),
        (["", "n/a"], "string"),
        ([], "string"),
    ],
)
def test_mixed_columns(column, expected):
    assert column_type(cells(*column)) == expected
