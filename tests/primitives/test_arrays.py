import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.primitives.arrays import literal, median, strings, to_arrow, to_numpy
from tagger.primitives.placeholders import are_placeholders, is_placeholder

quick = settings(derandomize=True, max_examples=40, deadline=None)


@quick
@given(st.lists(st.text(max_size=4)))
def test_strings_are_what_pyarrow_makes(texts):
    assert strings(texts).equals(pa.array(texts, pa.string()))
    assert [literal(text) for text in texts] == [pa.scalar(text) for text in texts]


@quick
@given(st.lists(st.integers(0, 100), max_size=30), st.sampled_from([bool, np.uint8, np.int32, np.int64, float]))
def test_numbers_and_flags_are_what_pyarrow_makes(numbers, kind):
    values = np.array(numbers, kind)[::2]
    assert to_arrow(values).equals(pa.array(values))
    assert to_numpy(pa.array(values)).dtype == values.dtype


@quick
@given(st.lists(st.none() | st.integers(0, 2), max_size=30), st.integers(0, 20))
def test_slices_with_nulls(numbers, start):
    array = pa.array(numbers, pa.int32())
    np.testing.assert_array_equal(to_numpy(array[start:]), array[start:].to_numpy(zero_copy_only=False))
    assert to_numpy(array.cast(pa.bool_())[start:]).tolist() == [bool(number) for number in numbers[start:]]


@quick
@given(st.lists(st.integers(-50, 50), min_size=1, max_size=9))
def test_the_median_is_numpys(numbers):
    assert median(np.array(numbers)) == np.median(numbers)


@quick
@given(st.lists(st.sampled_from(["N/A", "null", "k.A.", "[", "]", "-", " ", "é", "7"]), max_size=3).map("".join))
def test_one_cell_is_a_placeholder_as_it_is_among_many(cell):
    assert [is_placeholder(cell), False] == are_placeholders(strings([cell, "Leeds"])).tolist()
