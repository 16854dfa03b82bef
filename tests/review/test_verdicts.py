from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.review.reach import in_series
from tagger.review.verdicts import Subject, column_keys
from tagger.tagging.results import TaggedColumn


def keys(*headers):
    return column_keys([TaggedColumn(index, header, "string", ()) for index, header in enumerate(headers)])


def test_keys_ignore_how_a_header_is_typed_but_not_its_unit():
    assert keys("Post Code", "Spend £", "Spend %", None) == keys(" post_code", "SPEND (£)", "spend, %", "")
    assert keys("Spend £") != keys("Spend %")


@settings(derandomize=True)
@given(st.lists(st.none() | st.text(max_size=3), max_size=8))
def test_keys_are_unique_and_hold_no_space(headers):
    found = keys(*headers)
    assert len(set(found)) == len(headers)
    assert tuple(" ".join(found).split()) == found


def test_a_series_survives_a_new_column_but_needs_a_telling_layout():
    layout = keys("Date", "Supplier", "Amount", "Service")
    assert in_series(Subject("column", "amount", "money", layout=layout), (*layout, "vat"))
    assert not in_series(Subject("column", "amount", "money", layout=layout), keys("Date", "Rain", "Amount", "Site"))
    assert not in_series(Subject("column", "value", "money", layout=keys("Year", "Value")), keys("Year", "Value"))
