import subprocess
import sys

import pytest

from tagger.coverage.extent import Extent
from tagger.coverage.summary import merge_coverage, table_coverage
from tagger.tagging.results import Claim, Coverage, TaggedColumn

JANUARY = Extent(days=("2011-01-04", "2011-01-31"))
LONG_AGO = Extent(days=("1950-02-02", "1990-05-05"))


def coverage(*described):
    columns = [
        TaggedColumn(index, header, "string", (Claim(tag, 0.9),) if tag else ())
        for index, (header, tag, _) in enumerate(described)
    ]
    return table_coverage(columns, {index: extent for index, (_, _, extent) in enumerate(described)})


@pytest.mark.parametrize(
    "header", ["Date of birth", "DOB", "geboortedatum", "Geb.-Datum", "year_built", "Expiry", "Last updated"]
)
def test_incidental_dates_do_not_set_the_span(header):
    assert coverage(("Paid", "date", JANUARY), (header, "date", LONG_AGO)) == Coverage(*JANUARY.days)


def test_an_update_stands_in_alone_but_a_birth_never():
    assert coverage(("Last updated", "date", JANUARY)) == Coverage(*JANUARY.days)
    assert coverage(("Born", "date", LONG_AGO)) == Coverage()


def test_an_extent_counts_only_under_its_tag():
    assert coverage(("Rooms", None, JANUARY), ("Share", "percentage", Extent(degrees=(1, 2)))) == Coverage()


def test_a_year_column_widens_the_span_only_with_other_years():
    assert (
        coverage(("Paid", "date", JANUARY), ("Year", "year", Extent(days=("2010-01-01", "2011-12-31")))).end
        == "2011-01-31"
    )
    assert coverage(("Paid", "date", JANUARY), ("Year", "year", LONG_AGO)).start == "1950-02-02"


@pytest.mark.parametrize(
    ("headers", "span"),
    [
        (["2020", "2021", "2022"], ("2020-01-01", "2022-12-31")),
        (["Jan-24", "Feb-24", "Total"], ("2024-01-01", "2024-02-29")),
        (["Tract 2010", "Households"], (None, None)),
        (["Built 1940 to 1949", "Built 1950 to 1959"], (None, None)),
        (["Under 1500", "1500-1999", "2000-2499"], (None, None)),
    ],
)
def test_periods_across_the_page(headers, span):
    columns = [TaggedColumn(index, header, "integer", ()) for index, header in enumerate(headers)]
    assert table_coverage(columns, {}) == Coverage(*span)


def test_a_box_needs_both_coordinates_in_range():
    latitude, longitude = ("Y", "latitude", Extent(degrees=(53, 54))), ("X", "longitude", Extent(degrees=(-2, -1)))
    assert coverage(latitude, longitude).bbox == (-2, 53, -1, 54)
    assert coverage(latitude).bbox is None
    assert coverage(("Y", "latitude", Extent(degrees=(120, 121))), longitude).bbox is None


def test_tables_merge():
    parts = [
        Coverage("2011-01-01", "2011-02-01", (0, 50, 1, 51)),
        Coverage(),
        Coverage("2012-01-01", "2012-02-01", (-3, 52, -2, 53)),
    ]
    assert merge_coverage(iter(parts)) == Coverage("2011-01-01", "2012-02-01", (-3, 50, 1, 53))
    assert merge_coverage([]) == Coverage()


def test_a_web_process_can_redo_dataset_tags_without_the_engine():
    code = "import sys, tagger.coverage.summary, tagger.tagging.rollup, tagger.review.questions; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pyarrow", "tagger.tagging.model"} & set(loaded)


@pytest.mark.parametrize("headers", [("2019-12-31", "2021-06-30"), ("31.12.2019", "30.06.2021")])
def test_days_across_the_page(headers):
    columns = [TaggedColumn(index, header, "integer", ()) for index, header in enumerate(headers)]
    assert table_coverage(columns, {}) == Coverage("2019-12-31", "2021-06-30")
