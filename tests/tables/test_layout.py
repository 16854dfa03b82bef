import csv
import json
from pathlib import Path

import pytest

from tagger.errors import FileError
from tagger.tables.layout import grid
from tagger.tables.reading import open_tables

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="the corpus is not beside the repository")

NAMES = "Park,Opened,Area,Visits\n"
DATA = """Roundhay,1872-09-19,283.5,9100
Victoria,1845-05-01,86.2,870
Heaton,1902-09-24,243.0,5200
Stanley,1926-10-02,158.1,64
"""
ROWS = [line.split(",") for line in DATA.splitlines()]


@pytest.mark.parametrize(
    "text",
    [
        NAMES + DATA,
        "Parks of England\n\n" + NAMES + DATA,
        "Parks of England,,,\n,,,\n" + NAMES + ",,,\n" + DATA + ",,,\n",
        "Publisher:,Parks Trust\nYear:,2020\n" + NAMES + DATA,
        "Publisher,Parks Trust\nYear,2020\nVersion,3\n\n" + NAMES + DATA,
        "".join(f"# setting {number}, as exported\n" for number in range(150)) + NAMES + DATA,
        "About,,Size,\n" + NAMES + DATA,
        "About,About,Size,Size\n" + NAMES + DATA,
        NAMES + ",,(ha),(thousands)\n" + DATA,
        NAMES + ",,ha,\n" + DATA,
        NAMES + "#loc+name,#date,,#reached\n" + DATA,
        NAMES + "park_name,date_opened,area_ha,visit_count\n" + DATA,
        NAMES + "-----,------,----,------\n" + DATA,
        NAMES + DATA.replace("Heaton", NAMES + "Heaton"),
        NAMES + DATA.replace("Heaton", "North total,,369.7,9970\nHeaton") + "Grand Total,-,770.8,15234\n",
        NAMES + DATA + ",,770.8,15234\n",
        NAMES + DATA + ",Total:,770.8,15234\n",
        NAMES + DATA + "Zusammen,,770.8,15234\n",
        NAMES + DATA + "\nEstimates\n1,Counted at the gates\n",
        NAMES + DATA + "Source: Parks Trust,,,\n* provisional,,,\n",
    ],
)
def test_the_table_is_found_among_what_surrounds_it(read, text):
    table = read(text)
    assert (table.headers, table.rows) == (NAMES.strip().split(","), ROWS)


@pytest.mark.parametrize(
    "extra",
    ["Sefton,,,", "Total Fitness,1990-01-01,2.0,30", "Sefton,unknown,n/a,n/a", "Sefton,1872-05-20,small,12"],
)
@pytest.mark.parametrize("place", [0, 2, 4])
def test_an_odd_row_of_data_is_kept(read, extra, place):
    rows = [*ROWS[:place], extra.split(","), *ROWS[place:]]
    assert read(NAMES + "\n".join(map(",".join, rows))).rows == rows


def test_total_as_a_value_is_kept(read):
    rows = [[sex, str(year), str(year % 7)] for year in (2019, 2020) for sex in ("Men", "Women", "Total")]
    assert read("sex,year,cases\n" + "\n".join(map(",".join, rows))).rows == rows


@pytest.mark.parametrize(
    ("top", "headers"),
    [
        ("Region,2019,2020,2021\n", ["Region", "2019", "2020", "2021"]),
        ("Births by region\n,2019,2020,2021\n", [None, "2019", "2020", "2021"]),
        ("Region,1/1/20,1/2/20,1/3/20\n", ["Region", "1/1/20", "1/2/20", "1/3/20"]),
        ("Region,0-14,15-64,65+\n", ["Region", "0-14", "15-64", "65+"]),
        (",1,5,10\n", [None, "1", "5", "10"]),
        ("Region,2019,2020,2021*\n", ["Region", "2019", "2020", "2021*"]),
        ("Region,Count,Count,\n", ["Region", "Count", "Count", None]),
        ("Region,Births,,Deaths\n,Boys,Girls,\n", ["Region", "Boys", "Girls", "Deaths"]),
        (",Town,,Country\nRegion,Boys,Girls,Boys\n", ["Region", "Town Boys", "Girls", "Country Boys"]),
        ("Region,Births,,\n,2019,2020,2021\n", ["Region", "2019", "2020", "2021"]),
        ("#adm1,#affected+f,#affected+m,#reached\n", ["#adm1", "#affected+f", "#affected+m", "#reached"]),
        ("", [None] * 4),
        ("Births by region\n\n", [None] * 4),
    ],
)
def test_headers(read, top, headers):
    table = read(top + "North,310,290,415\nSouth,1250,1190,980\nEast,77,64,91\nWest,505,498,620\n")
    assert (table.headers, len(table.rows)) == (headers, 4)


@pytest.mark.parametrize(
    "top",
    [
        "",
        "Sample,Glass\nOperator,Night shift\n\n",
        "Sample,Glass\nPoints,3\nOperator,Night shift\n",
        "Run,7\nStep,0.5\n",
    ],
)
def test_details_above_a_narrow_table(read, top):
    table = read(top + "Wavelength,Absorbance\n" + "".join(f"{400 + step},0.{step}\n" for step in range(40)))
    assert (table.headers, len(table.rows)) == (["Wavelength", "Absorbance"], 40)


def test_one_year_as_a_header(read):
    assert read("Region,2020\nNorth,310\nSouth,12\nEast,77\nWest,505\n").headers == ["Region", "2020"]


def test_a_row_in_another_case_is_not_a_second_header(read):
    rows = [["TREASURY", f"{letter * 5} LTD"] for letter in "ABCDEFGHIJKLMNOP"]
    rows[4] = ["Capacity Trust", "Skills Council"]
    assert read("Entity,Supplier\n" + "\n".join(map(",".join, rows))).rows == rows


def test_a_table_of_words(read):
    table = read("Our libraries\n\nLibrary,Town\nCentral,Leeds\nRiverside,York\nEastgate,Bath\n")
    assert (table.headers, len(table.rows)) == (["Library", "Town"], 3)


def test_columns_keep_their_place_in_the_file(read):
    table = read("".join(f",{line},,\n" for line in (NAMES + DATA).splitlines()))
    assert (table.indexes, table.rows) == ([1, 2, 3, 4], ROWS)


def test_tables_one_above_another(read_all):
    parks, staff = read_all(NAMES + DATA + "\nStaff\nRole,Posts\nRanger,12\nGardener,30\nClerk,2\n")
    assert (parks.rows, staff.name, staff.headers, len(staff.rows)) == (ROWS, "(2)", ["Role", "Posts"], 3)


@needs_corpus
def test_real_uploads():
    def names(headers):
        return [" ".join(name.split()) for name in headers if name and name.strip()]

    def is_right(case):
        try:
            with open_tables(CORPUS / "messy" / case["file"]) as tables:
                return not case.get("refuse") and names(case.get("header", [])) in [names(t.headers) for t in tables]
        except FileError:
            return case.get("refuse")

    cases = map(json.loads, (CORPUS / "messy/expected.jsonl").read_text(encoding="utf-8").splitlines())
    assert [case["file"] for case in cases if not is_right(case)] == []


@pytest.mark.slow
@needs_corpus
def test_clean_tables_keep_their_headers_with_or_without_the_short_cut(read, monkeypatch):
    paths = sorted((CORPUS / "columns/dev").iterdir())[::3]
    tables = [read(path.read_bytes()) for path in paths]
    monkeypatch.setattr(grid, "plain_header", lambda _: None)
    for path, table in zip(paths, tables, strict=True):
        with path.open(encoding="utf-8-sig", newline="") as file:
            assert table.headers == [name.strip() or None for name in next(csv.reader(file))]
        assert read(path.read_bytes()) == table


def test_dates_with_points_across_the_page_are_a_header(read):
    rows = [
        ["Ahaus", "3911", "3920"],
        ["Borken", "4262", "4255"],
        ["Greven", "3770", "3801"],
        ["Velen", "1310", "1325"],
    ]
    table = read("Einwohner;;\n;31.12.2019;31.12.2020\n" + "\n".join(map(";".join, rows)))
    assert (table.headers, table.rows) == ([None, "31.12.2019", "31.12.2020"], rows)


@pytest.mark.parametrize(("last", "count"), [(",770.8,15234", 4), (",770.8,12", 5)])
def test_a_last_row_with_no_label_is_a_total_only_if_all_of_it_adds_up(read, last, count):
    lines = [",".join([park, *figures]) for park, _, *figures in ROWS]
    assert len(read("\n".join(["Park,Area,Visits", *lines, last])).rows) == count


@pytest.mark.parametrize(
    "top",
    [
        ",2019,,,,2020,,,\n,Bus,,Rail,,Bus,,Rail,\n",
        "Journeys\n\n,2019,2019,2019,2019,2020,2020,2020,2020\n,Bus,Bus,Rail,Rail,Bus,Bus,Rail,Rail\n",
    ],
)
def test_a_header_of_three_rows(read, top):
    body = "".join(
        f"Zone {zone}," + ",".join(str(ord(zone) * n % 89) for n in range(3, 11)) + "\n" for zone in "ABCDEF"
    )
    table = read(top + "Zone" + ",In,Out" * 4 + "\n" + body)
    names = [f"{year} {mode} {way}" for year in (2019, 2020) for mode in ("Bus", "Rail") for way in ("In", "Out")]
    assert (table.headers, len(table.rows)) == (["Zone", *names], 6)


@pytest.mark.parametrize(
    ("second", "is_data"),
    [
        ("-,-,°C,-", False),
        ("name,yyyy-mm-dd,km²,mg/l", False),
        (",,1000,EUR", False),
        (",,£'000,£000", False),
        ("Quay,2020-01-31,n/a,t", True),
        ("Quay,,1000,1000", True),
    ],
)
def test_a_row_of_units(read, second, is_data):
    body = "".join(f"Pier {chr(65 + day)},2020-01-{day:02},{day * 1.5},{day * 7 % 11}\n" for day in range(1, 13))
    table = read(f"Site,Day,Level,Load\n{second}\n{body}")
    assert (table.headers, len(table.rows)) == (["Site", "Day", "Level", "Load"], 12 + is_data)
