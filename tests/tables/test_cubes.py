import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

ROWS = [["Åre", "2020", "1.5"], ["Åre", "2021", ""], ["Umeå", "2020", "3"], ["Umeå", "2021", "4"]]
PX = """CHARSET="ANSI";
CODEPAGE="iso-8859-1";
LANGUAGES="sv","en";
NOTE="a=b; c" "and a 5" stray quote";
STUB="län";
STUB[en]="county";
HEADING="år";
VALUES("län")="Åre","Um"
"eå";
VALUES[en]("county")="Are","Umea";
VALUES("år")="2020","2021";
CODES("län")="01","02";
"""
DIMENSIONS = {
    "area": {"label": "län", "category": {"index": {"02": 1, "01": 0}, "label": {"01": "Åre", "02": "Umeå"}}},
    "år": {"category": {"index": ["2020", "2021"]}},
}
SHAPE = {"id": ["area", "år"], "size": [2, 2]}


@pytest.mark.parametrize("data", ['DATA=\n1.5 ".."\n3 4;', 'DATA=1.5,"-";\r\n3\t4'])
def test_px(read, data):
    table = read((PX + data).encode("latin-1"))
    assert (table.headers, table.rows) == (["län", "år", "value"], ROWS)


def test_px_with_only_some_rows(read):
    assert read(PX + 'KEYS("län")=CODES;\nDATA=\n"02",3 4\n;').rows == ROWS[2:]


@pytest.mark.parametrize("data", ["", "DATA=1 2 3", 'KEYS("län")=CODES;\nDATA=\n"09",3 4;'])
def test_px_that_does_not_add_up(refusal, data):
    assert refusal(PX + data).kind == "damaged"


@pytest.mark.parametrize(
    "document",
    [
        {"class": "dataset", **SHAPE, "dimension": DIMENSIONS, "value": [1.5, None, 3, 4]},
        {"bundled": {"dimension": DIMENSIONS | SHAPE, "value": [1.5, None, 3, 4]}},
        {"class": "dataset", **SHAPE, "dimension": DIMENSIONS, "value": {"3": 4, "0": 1.5, "1": None, "2": 3}},
    ],
)
def test_json_stat(read, document):
    table = read(json.dumps(document))
    assert (table.headers, table.rows) == (["län", "år", "value"], ROWS)


def test_a_period_is_given_by_its_code(read):
    month = {"category": {"label": {"2020M01": "tammikuu 2020"}}}
    document = {"id": ["m"], "size": [1], "role": {"time": ["m"]}, "dimension": {"m": month}, "value": [5]}
    assert read(json.dumps([document])).rows == [["2020M01", "5"]]


@pytest.mark.parametrize("values", [[1, 2, 3], {"4": 1}, {"x": 1}, 7])
def test_json_stat_that_does_not_add_up(refusal, values):
    assert refusal(json.dumps({**SHAPE, "dimension": DIMENSIONS, "value": values})).kind == "damaged"


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.integers(1, 4), min_size=1, max_size=4), st.data())
def test_each_figure_keeps_its_categories(read, sizes, data):
    labels = [[f"c{number}" for number in range(size)] for size in sizes]
    cells = list(itertools.product(*labels))
    kept = sorted(data.draw(st.sets(st.integers(0, len(cells) - 1), min_size=1)))
    dimensions = {f"d{place}": {"category": {"index": index}} for place, index in enumerate(labels)}
    document = {"id": list(dimensions), "size": sizes, "dimension": dimensions, "value": {n: n for n in kept}}
    assert read(json.dumps(document)).rows == [[*cells[number], str(number)] for number in kept]


def test_eurostat(read):
    table = read("unit,geo\\time\t2021 \t2020 \r\nPC,AT\t-1.5 bp\t: c\r\nPC,BE\t3 \t: \r\n")
    assert table.headers == ["unit", "geo", "time", "value", "flag"]
    assert table.rows == [
        ["PC", "AT", "2021", "-1.5", "bp"],
        ["PC", "AT", "2020", "", "c"],
        ["PC", "BE", "2021", "3", ""],
        ["PC", "BE", "2020", "", ""],
    ]


@pytest.mark.parametrize(
    ("key", "observation"),
    [
        (' AREA="FI">', '<Obs TIME_PERIOD="{}" OBS_VALUE="7"/>'),
        (
            '><SeriesKey><Value id="AREA" value="FI"/></SeriesKey>',
            '<Obs><ObsDimension value="{}"/><ObsValue value="7"/></Obs>',
        ),
        (
            '><SeriesKey><Value concept="AREA" value="FI"/></SeriesKey>',
            '<Obs><Time>{}</Time><ObsValue value="7"/></Obs>',
        ),
    ],
)
def test_sdmx(read, key, observation):
    series = f"<Series{key}{observation.format(2020)}{observation.format(2021)}</Series>"
    namespace = "http://www.sdmx.org/resources/sdmxml/schemas/v2_1/message"
    table = read(f'<Data xmlns="{namespace}"><DataSet>{series}{series.replace("FI", "SE")}</DataSet></Data>')
    assert table.headers == ["AREA", "TIME_PERIOD", "OBS_VALUE"]
    assert table.rows == [[area, year, "7"] for area in ("FI", "SE") for year in ("2020", "2021")]
