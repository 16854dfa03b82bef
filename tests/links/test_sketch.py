import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.links.containment import containment, read_sketch
from tagger.links.sketch import sketch_accumulator
from tests.store.links.shelf import observation, packed_sketch

CODES = [f"K{number:07}" for number in range(300_000)]


def sketch(values):
    return read_sketch(packed_sketch(tuple(values)))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text(max_size=300), max_size=30), st.integers(0, 400), st.integers(1, 200), st.integers(1, 3))
def test_batches_of_any_size_give_one_sketch(odd, count, size, repeats):
    values = CODES[:48] + odd + CODES[:count]
    cells = pa.array(values)
    results = []
    for step in (size, len(values)):
        accumulator = sketch_accumulator(observation(CODES[:48] * repeats), cells[:48])
        for start in range(0, len(values), step):
            accumulator.add(cells[start : start + step])
        results.append(accumulator.result())
    assert results[0] == results[1]


@pytest.mark.parametrize(("size", "part"), [(100, 40), (1000, 20), (1000, 900), (300_000, 50), (300_000, 20_000)])
@pytest.mark.parametrize("share", [0, 0.8, 1])
def test_containment_is_close_to_the_exact_share(size, part, share):
    inside = round(part * share)
    values = CODES[:inside] + [f"X{number}" for number in range(part - inside)]
    whole = sketch(CODES[:size])
    assert containment(sketch(values), whole) == pytest.approx(share, abs=0.15)
    assert whole.distinct == pytest.approx(size, rel=0.02)


def test_a_sketch_has_a_fixed_greatest_size():
    assert len(packed_sketch(tuple(CODES))) < 67_000
    assert len(packed_sketch(tuple(CODES[:5000] * 3))) < 1200


@pytest.mark.parametrize(
    ("plain", "saved"),
    [("AB{} 1CD", " ab{}1cd "), ("100{}", "0100{}"), ("100{}", "100{}.0"), ("École {}", "ÉCOLE {}")],
)
def test_how_a_value_was_saved_does_not_matter(plain, saved):
    assert containment(sketch(map(saved.format, range(20))), sketch(map(plain.format, range(20)))) == 1


@pytest.mark.parametrize("form", ["{}.25", "£{}", "2024-01-{:02}", "{}/01/2024", "{}%", "{} " + "word " * 30, "yes"])
def test_quantities_dates_prose_and_flags_are_not_sketched(form):
    assert packed_sketch(tuple(map(form.format, range(1, 21)))) is None
