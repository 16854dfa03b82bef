from datetime import date, timedelta

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.coverage.measuring import Measurer
from tagger.coverage.periods import read_periods
from tagger.evidence.observer import observe
from tagger.tables.frames import table_from_frame

JANUARY = [date(2011, 1, 4) + timedelta(days) for days in range(28)]
ISO = [day.isoformat() for day in JANUARY]
TOWN = [f"{51.4 + step / 500:.5f}" for step in range(100)]


def extent(cells, header="Column"):
    table = table_from_frame(pd.DataFrame({header: cells}))
    measurer = Measurer(table, observe([table])[0])
    for start in range(0, len(cells), 3000):
        measurer.add({0: pa.array(["padding", *cells[start : start + 3000]])[1:]})
    return measurer.extents().get(0)


@pytest.mark.parametrize(
    "layout",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%y",
        "%d-%b-%y",
        "%d %B %Y",
        "%Y%m%d",
        " %d/%m/%Y ",
        "%Y-%m-%dT09:30:00Z",
        "%m/%d/%Y 09:30:00 PM",
    ],
)
def test_dates_in_any_layout(layout):
    assert extent([day.strftime(layout) for day in JANUARY] + ["", "n/a"]).days == ("2011-01-04", "2011-01-31")


@pytest.mark.parametrize("cells", [["1294099200", "1296432000"], ["40547", "40574"]])
def test_counted_dates(cells):
    assert extent(cells, "createdAt").days == ("2011-01-04", "2011-01-31")


def test_a_date_in_another_layout_counts():
    assert extent([*ISO, "3 February 2011"]).days == ("2011-01-04", "2011-02-03")


@pytest.mark.parametrize(
    "placeholder", ["1900-01-01", "1899-12-30", "1970-01-01", "9999-12-31", "0001-01-01", "2099-12-31"]
)
@pytest.mark.parametrize("count", [1, 60])
def test_placeholders_are_left_out_however_many(placeholder, count):
    assert extent(ISO + [placeholder] * count).days == ("2011-01-04", "2011-01-31")


def test_only_placeholders_give_no_span():
    assert extent(["1900-01-01"] * 9) is None


def test_a_series_may_honestly_start_on_a_placeholder():
    assert extent([f"{year}-01-01" for year in range(1970, 2000)]).days[0] == "1970-01-01"
    assert extent([str(year) for year in range(1900, 2021, 10)]).days == ("1900-01-01", "2020-12-31")


def test_mistyped_years_are_left_out():
    assert extent([*ISO * 2, "2101-01-09", "1911-01-20"]).days == ("2011-01-04", "2011-01-31")
    assert extent([*ISO[:6], "1911-01-20"]).days[0] == "2011-01-04"


def test_a_thin_honest_tail_is_kept():
    assert extent([*ISO * 40, "2008-06-02"]).days[0] == "2008-06-02"
    assert extent(["1961", "1975", "1986", "1994"] + [str(2000 + n % 20) for n in range(900)]).days[0] == "1961-01-01"


def test_every_row_counts_not_only_the_sample():
    cells = ISO * 400
    cells[7777] = "2011-03-09"
    assert extent(cells).days[1] == "2011-03-09"


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("2019", "2019-01-01", "2019-12-31"),
        ("2,019", "2019-01-01", "2019-12-31"),
        ("2020-02", "2020-02-01", "2020-02-29"),
        ("202109", "2021-09-01", "2021-09-30"),
        ("2011/12", "2011", "2012"),
        ("1999-00", "1999", "2000"),
        ("2015 to 2019", "2015", "2019"),
        ("2019 - 29/7 a 1/9", "2019", "2019"),
        ("Q3 2014", "2014-07-01", "2014-09-30"),
        ("2021-W01", "2021-01-04", "2021-01-10"),
        ("Décembre 2016", "2016-12-01", "2016-12-31"),
        ("Mar-19", "2019-03-01", "2019-03-31"),
        ("FY17", "2017", "2017"),
    ],
)
def test_periods(text, first, last):
    assert read_periods([text])[0].span == (first, last)


def test_a_column_of_periods_runs_to_the_end_of_the_last():
    assert extent(["2019 Q4", "2020 Q1", "2020 Q2"]).days == ("2019-10-01", "2020-06-30")


@pytest.mark.parametrize("noise", [["0"] * 70, ["-51.45"], ["99", "999", "NULL", ""] * 9, ["-1"] * 20])
def test_degrees_ignore_zeros_placeholders_and_strays(noise):
    assert extent(TOWN + noise, "Latitude").degrees == (51.4, 51.598)


def test_degrees_with_a_decimal_comma():
    assert extent([cell.replace(".", ",") for cell in TOWN]).degrees == (51.4, 51.598)


def test_a_distant_group_of_places_is_kept():
    islands = [f"{21 + step / 7:.4f}" for step in range(6)]
    assert extent(TOWN * 2 + islands).degrees == (21, 51.598)


def test_extremes_stay_exact_in_a_long_column():
    assert extent([f"{40 + step / 70001:.6f}" for step in range(1, 20001)]).degrees == (40.000014, 40.28571)


@pytest.mark.parametrize(
    "layout",
    [
        "POINT ({x} {y})",
        "SRID=4326;POINT({x} {y})",
        "POINT Z ({x} {y} 12.5)",
        "({y}, {x})",
        "12 High St.\nLeeds, 10-4\n({y}, {x})",
        '{{"type": "Point", "coordinates": [{x}, {y}]}}',
        "LINESTRING ({x} {y}, {x} {y})",
    ],
)
def test_geometry(layout):
    points = [(f"{-1.6 + step / 100:.4f}", f"{53.7 + step / 200:.4f}") for step in range(21)] + [("0.0000", "0.0000")]
    assert extent([layout.format(x=x, y=y) for x, y in points] + [""]).bbox == (-1.6, 53.7, -1.4, 53.8)


def test_every_vertex_of_a_shape_counts():
    assert extent(["POLYGON ((4.1 52.1, 4.9 52.1, 4.9 52.7, 4.1 52.1))"] * 3).bbox == (4.1, 52.1, 4.9, 52.7)


@pytest.mark.parametrize(
    "cells", [["Leeds", "York"], ["12.50", "7.25"], ["17", "230"], ["", ""], ["POINT (429157.5 433804.5)"] * 3]
)
def test_other_columns_have_no_extent(cells):
    assert extent(cells) is None


FIRST_ROWS = [
    ("Date", "2011-01-04 09:30"),
    ("Date", "4/1/11 9:30"),
    ("Date", "4 May 2011"),
    ("Date", "40547"),
    ("Period", "2011Q1"),
    ("Latitude", "51°30′N"),
    ("Where", "(1.500, 2.500)"),
    ("Where", "51°30′N 0°7′W"),
    ("Shape", "POLYGON ((1 2, 3 4))"),
    ("Shape", "01010000009a999999999913403333333333334a40"),
]
PIECES = [*"0129-/.,: ()QWTNé٣°′²", "2019", "12", "53", "Jan", "年", "1e9", "IV", "FY", "180", "POINT (", "nan", "inf"]
NOISE = st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.sampled_from(ISO + TOWN)


@pytest.mark.slow
@pytest.mark.parametrize(("header", "first"), FIRST_ROWS)
@settings(derandomize=True, max_examples=12, deadline=None)
@given(st.lists(NOISE, max_size=30))
def test_any_text_gives_an_ordered_extent_or_none(header, first, cells):
    found = extent([first] * 400 + cells, header)
    if found and (bounds := found.days or found.degrees or (found.bbox and found.bbox[1::2])):
        assert bounds[0] <= bounds[1] + ("~" if found.days else 0)


@pytest.mark.slow
@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(NOISE, max_size=6))
def test_any_text_is_an_ordered_period_or_none(texts):
    assert all(period.first <= period.last for period in read_periods(texts) if period)
