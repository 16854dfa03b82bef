import subprocess
import sys

import pytest

from tagger.coverage.boxes import halves
from tagger.coverage.extent import Extent
from tagger.coverage.names import named_time, years_named
from tagger.coverage.summary import merge_coverage, table_coverage
from tagger.messages import Message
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


def test_only_years_with_data_are_kept():
    merged = merge_coverage(
        [Coverage("2001-04-29", "2001-04-29"), Coverage("2020", "2021"), Coverage("2021-03", "2021-03")]
    )
    assert (merged.end, merged.years, merged.year_runs()) == ("2021", (2001, 2020, 2021), ["2001", "2020–2021"])


@pytest.mark.parametrize(
    ("ranges", "merged"),
    [
        ([(177, -179), (175, 176)], (175, -179)),
        ([(177, 179), (-179, -178)], (177, -178)),
        ([(177, -179), (-60, -50)], (177, -50)),
        ([(-170, 175), (10, 20)], (-170, 175)),
        ([(170, -170), (-175, 175)], (-180, 180)),
        ([(-120, -70), (0, 10), (100, 150)], (-120, 150)),
    ],
)
def test_boxes_merge_round_the_globe(ranges, merged):
    assert merge_coverage(Coverage(bbox=(west, 0, east, 1)) for west, east in ranges).bbox[::2] == merged


def test_a_box_across_the_antimeridian_is_two_shapes():
    assert halves((177, -19, -178, -16)) == [(177, -19, 180, -16), (-180, -19, -178, -16)]


@pytest.mark.parametrize(
    ("name", "years"),
    [
        ("Budget 2019", [2019]),
        ("haushalt2019_final", [2019]),
        ("Spending 2011-12", [2011, 2012]),
        ("spend_201516", [2015, 2016]),
        ("spend-2019-03", [2019]),
        ("Accidents de 2015 à 2017", [2015, 2016, 2017]),
        ("Juni 2010 bis Juni 2012", [2010, 2011, 2012]),
        ("Percelen, toestand 01/01/2004", [2004]),
        ("Census 2001 and 2021", [2001, 2021]),
        ("2019年度 予算", [2019]),
        ("Licences under the Gambling Act 2005", []),
        ("Permits since March 2010", []),
        ("Crimes - 2001 to Present", []),
        ("Ley 1712/2014", []),
        ("Agenda 2090", []),
        ("Trees_20240512", []),
        ("export-2024-05-12T10-20", []),
        ("3f2a9c1e-2019-4b7a-9c1e-0a1b2c3d4e5f", []),
        ("Payments over 2000.50", []),
    ],
)
def test_years_in_a_name(name, years):
    assert list(years_named(name)) == years


def test_a_name_gives_a_time_only_where_the_table_gives_none():
    names = [(Message("the file's name"), "trees"), (Message("the title"), "Trees 2019")]
    assert named_time(Coverage(), names) == Coverage("2019", "2019", time_source=Message("the title"))
    assert named_time(Coverage(*JANUARY.days), names) == Coverage(*JANUARY.days)


def test_a_web_process_can_redo_dataset_tags_without_the_engine():
    code = "import sys, tagger.coverage.summary, tagger.tagging.rollup, tagger.review.questions; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pyarrow", "tagger.tagging.model"} & set(loaded)


@pytest.mark.parametrize("headers", [("2019-12-31", "2021-06-30"), ("31.12.2019", "30.06.2021")])
def test_days_across_the_page(headers):
    columns = [TaggedColumn(index, header, "integer", ()) for index, header in enumerate(headers)]
    assert table_coverage(columns, {}) == Coverage("2019-12-31", "2021-06-30", years=(2019, 2021))
