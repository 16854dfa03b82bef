"""Whole tables, as publishers write them, through the shipped model."""

import struct
from datetime import date, timedelta

import pandas as pd
import pytest

from tagger.api import Tagger
from tagger.api.rdf import files_document
from tagger.tagging.description import dated_by_names
from tagger.tagging.records import Resource, TaggedResource
from tagger.tagging.results import TaggedTable

ROWS = 24
ROMAN = ("I", "II", "III", "IV")
DAYS = [date(2021, 2, 3) + timedelta(17 * step) for step in range(ROWS)]
SPAN = ("2021-02-03", "2022-03-01")
# Days that could be read either way.
EARLY = [date(2022, 2 + step // 3, 3 + step % 3 * 4) for step in range(ROWS)]
STEPS = [(step * 7 % ROWS / (ROWS - 1), step * 5 % ROWS / (ROWS - 1)) for step in range(ROWS)]
FIGURES = [str(317 + step * 53 % 400) for step in range(ROWS)]


@pytest.fixture(scope="module")
def tag():
    tagger = Tagger()

    def tagged(columns):
        rows = max(map(len, columns.values()))
        repeated = {header: (list(cells) * rows)[:rows] for header, cells in columns.items()}
        return tagger.tag(pd.DataFrame(repeated)).tables[0]

    return tagged


def written(layout, days=DAYS):
    return [day.strftime(layout) for day in days]


def counted(zero, per_day, days=DAYS):
    return [str((day - zero).days * per_day) for day in days]


def series(layout, parts, first, last):
    every = [(year, part) for year in range(first[0], last[0] + 1) for part in range(1, parts + 1)]
    return [layout.format(y=y, n=n, r=ROMAN[(n - 1) % 4]) for y, n in every if first <= (y, n) <= last]


def school_years(layout):
    return [layout.format(y=year, s=year % 100, n=year % 100 + 1) for year in range(2006, 2011)]


MONTHS = series("{y}-{n:02}", 12, (2023, 1), (2024, 12))
QUARTERS = ("2017-04-01", "2019-09-30")
TIMES = {
    "school years": ({"Läsår": school_years("{y}/{n:02}")}, ("2006", "2011")),
    "school years under any header": ({"Periodo": school_years("{y}-{n:02}")}, ("2006", "2011")),
    "compact years": ({"Boekjaar": school_years("{y}{n:02}")}, ("2006", "2011")),
    "short financial years": ({"Financial year": school_years("{s:02}/{n:02}")}, ("2006", "2011")),
    "one school year": ({"Schuljahr": ["2010-11"] * 9}, ("2010", "2011")),
    "months, not years": ({"Periode": series("{y}-{n:02}", 12, (2010, 9), (2011, 12))}, ("2010-09-01", "2011-12-31")),
    "runs of years": ({"Period": ["2012-16", "2013-17", "2014-18"]}, ("2012", "2018")),
    "month codes": ({"Tid": series("{y}M{n:02}", 12, (2017, 4), (2019, 9))}, QUARTERS),
    "Dutch quarters": ({"Perioden": series("{y}KW{n:02}", 4, (2017, 2), (2019, 3))}, QUARTERS),
    "Spanish quarters": ({"Periodo": series("{y}T{r}", 4, (2017, 2), (2019, 3))}, QUARTERS),
    "Polish quarters": ({"Okres": series("{r} kw. {y}", 4, (2017, 2), (2019, 3))}, QUARTERS),
    "French quarters": ({"Période": series("{n}e trimestre {y}", 4, (2017, 2), (2019, 3))}, QUARTERS),
    "numbered quarters": ({"Trimestre": series("{y} - {n}", 4, (2017, 2), (2019, 3))}, QUARTERS),
    "halves": ({"Periodo": series("{y}S{n}", 2, (2017, 2), (2020, 1))}, ("2017-07-01", "2020-06-30")),
    "weeks": ({"Semaine": series("{y}-S{n:02}", 52, (2021, 40), (2022, 9))}, ("2021-10-04", "2022-03-06")),
    "compact weeks": ({"Vecka": series("{y}{n:02}", 52, (2021, 40), (2022, 9))}, ("2021-10-04", "2022-03-06")),
    "early weeks": ({"Week": series("{y}-{n:02}", 52, (2021, 2), (2021, 9))}, ("2021-01-11", "2021-03-07")),
    "days with no year": ({"Date": written("%b-%d", [DAYS[0] + timedelta(n) for n in range(7, 20)])}, (None, None)),
    "days before months": ({"Tag": written("%d-%b")}, (None, None)),
    "months with short years": ({"Periode": written("%b-%y")}, ("2021-02-01", "2022-03-31")),
    "milliseconds": ({"DATA_RILIEVO": counted(date(1970, 1, 1), 86_400_000)}, SPAN),
    "milliseconds with no word for date": ({"KONTROLLE": counted(date(1970, 1, 1), 86_400_000)}, SPAN),
    "milliseconds before 1970": (
        {"Date": counted(date(1970, 1, 1), 86_400_000, [day.replace(year=day.year - 60) for day in DAYS])},
        ("1961-02-03", "1962-03-01"),
    ),
    "day numbers": ({"Fecha de pago": counted(date(1899, 12, 30), 1)}, SPAN),
    "amounts like day numbers": ({"Spent to date": counted(date(1899, 12, 30), 1)}, (None, None)),
    "flagged figures": (
        {"2015": ["1,5 (p)", "..", "2,5"], "2016": ["3,1*", "4,0 e", ":"]},
        ("2015-01-01", "2016-12-31"),
    ),
    "years over other headers": ({"2015 Men": FIGURES, "2016 pro Kopf": FIGURES}, ("2015", "2016")),
    "old short years": (
        {"Fecha": written("%d/%m/%y", [day.replace(year=day.year - 70) for day in DAYS])},
        ("1951-02-03", "1952-03-01"),
    ),
    "short years ahead": (
        {"Échéance": written("%d/%m/%y", [day.replace(year=day.year + 30) for day in DAYS])},
        ("2051-02-03", "2052-03-01"),
    ),
    "order in the header": ({"Date (MM/JJ/AAAA)": written("%m/%d/%Y", EARLY)}, ("2022-02-03", "2022-09-11")),
    "order in words": ({"Fecha (día/mes/año)": written("%d/%m/%Y", EARLY)}, ("2022-02-03", "2022-09-11")),
    "year first by the header": ({"Datum (YY-MM-DD)": written("%y-%m-%d")}, SPAN),
    "order in a sister column": (
        {"Inizio": written("%d/%m/%Y", EARLY), "Fine": written("%d/%m/%Y", [day + timedelta(15) for day in EARLY])},
        ("2022-02-03", "2022-09-26"),
    ),
    "order unknown": ({"Date": written("%d/%m/%Y", EARLY)}, ("2022", "2022")),
    "stand-ins": ({"Datum": [*written("%d.%m.%y"), "01.01.01", "31.12.99", "31.12.99"]}, SPAN),
    "births": ({"Data wizyty": written("%F"), "Data urodzenia": written("1960-%m-%d")}, SPAN),
    "codes by their header": ({"Codice": [f"{1 + n}.0{1 + n % 4}.1{n % 7}" for n in range(ROWS)]}, (None, None)),
    "codes by their values": ({"Post": [f"2{a}.0{b}.0{c}" for a in "012" for b in "123" for c in "12"]}, (None, None)),
    "ends of quarters": (
        {"Ultimo": [f"{day}.{year}" for year in (18, 19, 20) for day in ("31.03", "30.06", "30.09", "31.12")]},
        ("2018-03-31", "2020-12-31"),
    ),
    "weeks under any header": ({"SE": series("{y}-{n:02}", 52, (2021, 40), (2022, 9))}, ("2021-10-04", "2022-03-06")),
    "years among quarters": ({"Trimestre": ["2018", "2018 - 3", "2018 - 4", "2019 - 1"]}, ("2018-01-01", "2019-03-31")),
    "Japanese": ({"日付": [f"令和{day.year - 2018}年{day.month}月{day.day}日" for day in DAYS]}, SPAN),
    "Devanagari": (
        {"तारीख": [d.translate(str.maketrans("0123456789", "०१२३४५६७८९")) for d in written("%d/%m/%Y")]},
        SPAN,
    ),
    "rows for the future": (
        {"Mes": MONTHS, "Centro": ["Norte"], "Visitas": FIGURES[:15] + ["-"] * 9, "Total": FIGURES[:15] + ["0"] * 9},
        ("2023-01-01", "2024-03-31"),
    ),
    "events with no amount yet": (
        {"Date": written("%F"), "Case": [f"C{n}" for n in range(ROWS)], "Fine": FIGURES[:15] + [""] * 9},
        SPAN,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("columns", "span"), TIMES.values(), ids=TIMES)
def test_time(tag, columns, span):
    coverage = tag(columns).coverage
    assert (coverage.start, coverage.end) == span


@pytest.mark.parametrize(
    ("cells", "time"),
    [
        ("Ward,Trees\nNorth,12\nSouth,7\n", "2019, from the file's name"),
        ("Year,Trees\n2001,12\n2011,7\n", "2001-01-01 to 2011-12-31, with data for 2001, 2011"),
    ],
)
def test_a_files_name_stands_in_for_a_date_column(tmp_path, cells, time):
    path = tmp_path / "trees_2019.csv"
    path.write_text(cells)
    assert Tagger().tag(path).coverage.time_in_words() == time


def test_a_title_counts_only_where_no_table_or_resource_gives_a_time():
    table = TaggedTable("Sheet1", 3, False, ())

    def times(*names):
        resources = [
            TaggedResource(Resource("id", f"https://example.org/2024/{name}?v=2023"), (table,)) for name in names
        ]
        return [each.tables[0].coverage.time_in_words() for each in dated_by_names(resources, "Trees 2015–2016")]

    assert times("trees.xlsx") == ["2015 to 2016, from the title"]
    assert times("trees%202015.xlsx", "codes.xlsx") == ["2015, from the file's name", None]


def test_widths_and_lengths_are_no_box(tag):
    assert tag({"Breite": ["2,55", "3,25", "4,75"], "Länge": ["12,45", "30,15", "8,35"]}).coverage.bbox is None


def test_a_box_across_the_antimeridian_is_exported_in_two_halves(tmp_path):
    rows = [((x + 180) % 360 - 180, y) for x, y in points(CHUKOTKA)]
    pd.DataFrame(two_columns(rows)).to_csv(tmp_path / "huts.csv", index=False)
    tagger = Tagger()
    turtle = files_document([tagger.tag(tmp_path / "huts.csv")], tagger.model, "turtle", "")
    assert "MULTIPOLYGON(((176 64, 180 64, 180 67, 176 67, 176 64)), ((-180 64, -173 64," in turtle


def test_years_without_rows_are_not_covered(tag):
    assert tag({"Year": ["2001", "2021"], "Households": FIGURES}).coverage.years == (2001, 2021)
    assert tag({"Date": written("2018-%m-%d") + written("2020-%m-%d")}).coverage.years == (2018, 2020)


def points(box, mistake=None):
    west, south, east, north = box
    right = [(west + (east - west) * across, south + (north - south) * up) for across, up in STEPS]
    return right + [mistake(*point) for point in right[3:7] if mistake]


def figure(degrees):
    return f"{degrees:.5f}"


def minutes(degrees, letters):
    return f"{int(abs(degrees))}° {abs(degrees) % 1 * 60:.3f}' {letters[degrees < 0]}"


def two_columns(rows, latitude="Latitude", longitude="Longitude", write=figure):
    return {latitude: [write(y) for _, y in rows], longitude: [write(x) for x, _ in rows]}


LIMA, GRAZ, NANTES = (-77.2, -12.3, -76.8, -11.9), (15.3, 47.0, 15.6, 47.2), (-1.7, 47.1, -1.4, 47.3)
CHUKOTKA = (176.0, 64.0, 187.0, 67.0)
BOXES = {
    "minutes": (
        {"Lat": [minutes(y, "NS") for _, y in points(LIMA)], "Lon": [minutes(x, "EO") for x, _ in points(LIMA)]},
        LIMA,
    ),
    "O for Ost": ({"Lage": [f"{minutes(y, 'NS')} {minutes(x, 'OW')}" for x, y in points(GRAZ)]}, GRAZ),
    "O for ouest": ({"Position": [f"{minutes(y, 'NS')}, {minutes(x, 'EO')}" for x, y in points(NANTES)]}, NANTES),
    "three places after a comma": (
        two_columns(points(GRAZ), "Breite", "Länge", lambda d: f"{d:.3f}".replace(".", ",")),
        GRAZ,
    ),
    "a pair with commas": ({"Koordinaten": [f"{y:.4f}; {x:.4f}".replace(".", ",") for x, y in points(GRAZ)]}, GRAZ),
    "hemispheres in headers": (two_columns(points(LIMA), "Latitude Sul", "Longitude (°O)", lambda d: figure(-d)), LIMA),
    "hemispheres in columns": (
        {
            "Lat": [figure(-y) for _, y in points(LIMA)],
            "NS": ["S"],
            "Lon": [figure(-x) for x, _ in points(LIMA)],
            "EW": ["W"],
        },
        LIMA,
    ),
    "only compass points": (two_columns(points(LIMA), "Degrees south", "Degrees west", lambda d: figure(-d)), LIMA),
    "longitude first in words": ({"Ort (Länge, Breite)": [f"{x:.5f}, {y:.5f}" for x, y in points(GRAZ)]}, GRAZ),
    "hemispheres said twice": (two_columns(points(LIMA), "Latitude (S)", "Longitude (W)"), LIMA),
    "typographic minus": ({"Location": [f"{y:.5f}, {x:.5f}".replace("-", "−") for x, y in points(LIMA)]}, LIMA),
    "longitudes to 360": (two_columns([(x + 360, y) for x, y in points(LIMA)]), LIMA),
    "antimeridian": (two_columns([((x + 180) % 360 - 180, y) for x, y in points(CHUKOTKA)]), (176, 64, -173, 67)),
    "a shape round the world": ({"WKT": ["POLYGON ((-180 -60, 180 -60, 180 80, -180 -60))"] * 3}, (-180, -60, 180, 80)),
    "longitude first": ({"lng_lat": [f"[{x:.5f}, {y:.5f}]" for x, y in points(GRAZ)]}, GRAZ),
    "big-endian WKB": ({"geom": [struct.pack(">bidd", 0, 1, *point).hex() for point in points(LIMA)]}, LIMA),
    "named members": ({"Location": [f"{{'latitude': '{y}', 'longitude': '{x}'}}" for x, y in points(LIMA)]}, LIMA),
    "swapped rows": (two_columns(points(LIMA, lambda x, y: (y, x))), LIMA),
    "lost minus": (two_columns(points(NANTES, lambda x, y: (-x, y))), NANTES),
    "near zero": (two_columns(points(GRAZ, lambda x, y: (x / 100, -y / 100))), GRAZ),
    "one zero": (two_columns(points(GRAZ, lambda x, y: (0, y))), GRAZ),
    "mistakes in one cell": ({"WKT": [f"POINT ({x} {y})" for x, y in points(LIMA, lambda x, y: (x, -y))]}, LIMA),
    "another town": (two_columns([*points(GRAZ) * 3, (9.7, 47.5), (9.8, 47.4)]), (9.7, 47.0, 15.6, 47.5)),
    "whole degrees": ({"WKT": ["LINESTRING (100 0, 101 1, 104 0, 105 1)", "POINT (102 0.5)"]}, (100, 0, 105, 1)),
    "a count called N": ({"N": ["0", "3", "12"], **two_columns(points(GRAZ, lambda x, y: (y, x)))}, GRAZ),
    "brackets for minus": (two_columns(points(LIMA), write=lambda d: f"({-d:.5f})"), LIMA),
    "trailing minus": (two_columns(points(LIMA), write=lambda d: f"{-d:.5f}-"), LIMA),
    "lon in Swedish": ({"Antal": FIGURES, **two_columns(points(GRAZ), "lat", "lon")}, GRAZ),
    "round 0,0": (two_columns(points((-3, -3, 9, 6))), (-3, -3, 9, 6)),
}


@pytest.mark.slow
@pytest.mark.parametrize(("columns", "box"), BOXES.values(), ids=BOXES)
def test_box(tag, columns, box):
    assert tag(columns).coverage.bbox == pytest.approx(box, abs=0.002)


@pytest.mark.parametrize(
    ("cells", "neighbour", "primitive"),
    [
        (["1,250", "17,300", "4"], ["2,5", "3,75"], "float"),
        (["1,250", "17,300", "4"], ["2.5", "3.75"], "integer"),
        (["1.250", "17.300", "4"], ["2,5", "3,75"], "integer"),
        (["1.250", "17.300", "4"], ["2.5", "3.75"], "float"),
    ],
)
def test_neighbours_settle_the_decimal_mark(tag, cells, neighbour, primitive):
    assert tag({"Peso": cells, "Altura": neighbour}).columns[0].primitive == primitive
