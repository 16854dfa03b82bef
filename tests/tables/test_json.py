import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.tables.formats import json_stream

RECORDS = [{"town": "Leeds", "code": "007", "rate": 1.5}, {"town": "York", "code": "012", "rate": None}]
HEADERS, ROWS = list(RECORDS[0]), [["Leeds", "007", "1.5"], ["York", "012", ""]]
ARRAYS = [list(record.values()) for record in RECORDS]


@pytest.fixture(params=[2**20, 600], ids=["whole", "streamed"])
def window(request, monkeypatch):
    monkeypatch.setattr(json_stream, "WINDOW", request.param)


@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        [HEADERS, *ARRAYS],
        [{"page": 1, "pages": 1}, RECORDS],
        [RECORDS[:1], RECORDS[1:]],
        {"success": True, "result": {"fields": [{"id": name} for name in HEADERS], "records": RECORDS}},
        {"fields": [{"id": name, "type": "text"} for name in HEADERS], "records": ARRAYS},
        {"meta": {"view": {"columns": [{"name": name} for name in HEADERS]}}, "data": ARRAYS},
        {"features": [{"attributes": record} for record in RECORDS]},
        {"a": RECORDS[0], "b": RECORDS[1]},
        {name: [record[name] for record in RECORDS] for name in HEADERS},
        {name: {str(row): record[name] for row, record in enumerate(RECORDS)} for name in HEADERS},
    ],
)
def test_the_usual_shapes_of_document(read, window, document):
    table = read(json.dumps(document, indent=1).replace('"York"', " " * 2000 + '"York"'))
    assert (table.name, table.headers, table.rows) == ("", HEADERS, ROWS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_lines(read, window, encoding):
    assert read(("\r\n" * 500).join(map(json.dumps, RECORDS)).encode(encoding)).rows == ROWS


def test_nested_mixed_and_late_values(read, window):
    text = '[{"a": {"b": 1.50}, "c": [1, "x"], "d": true}, {"d": "\\ud800"}, {"e": NaN, "a": {"b": 1E+3}}]'
    table = read(text)
    assert table.headers == ["a.b", "c", "d", "e"]
    assert table.rows == [["1.50", "1, x", "true", ""], ["", "", "?", ""], ["1E+3", "", "", ""]]


def test_nothing_comes_through_that_a_database_cannot_store(read):
    table = read('[{"a\\u0000": "b\\u0000c"}]')
    assert (table.headers, table.rows) == (["a"], [["bc"]])


def test_geojson_gives_properties_and_shapes(read, window):
    shapes = [
        {"type": "Point", "coordinates": [-1.5, 53.8]},
        {"type": "MultiPolygon", "coordinates": [[[[9, 1], [10, 1], [10, 2], [9, 1]]]]},
    ]
    features = [{"type": "Feature", "geometry": s, "properties": r} for s, r in zip(shapes, RECORDS, strict=True)]
    table = read(json.dumps({"type": "FeatureCollection", "features": features}))
    assert table.headers == [*HEADERS, None]
    assert [row[-1] for row in table.rows] == ["POINT (-1.5 53.8)", "POLYGON ((9 1, 10 1, 10 2, 9 2, 9 1))"]


@pytest.mark.parametrize("system_first", [True, False])
def test_geojson_in_another_system(read, window, system_first):
    feature = {"type": "Feature", "properties": {"a": "x" * 300}, "geometry": {"coordinates": [500_000, 0]}}
    members = [("crs", {"properties": {"name": "urn:ogc:def:crs:EPSG::32632"}}), ("features", [feature] * 20)]
    table = read(json.dumps(dict(members if system_first else members[::-1])))
    assert [row[-1] for row in table.rows] == ["POINT (9 0)"] * 20


def test_a_bad_shape_spoils_only_its_own_cell(read):
    shapes = [{"coordinates": ["east", 1]}, None, {"coordinates": [[1]]}, {"coordinates": [1, 2]}]
    table = read(json.dumps([{"properties": {"n": 1}, "geometry": shape} for shape in shapes]))
    assert [row[-1] for row in table.rows] == ["", "", "", "POINT (1 2)"]


def test_topojson(read, window):
    shapes = [
        {"type": "Polygon", "arcs": [[0, -2]], "properties": {"name": "Park"}},
        {"type": "Point", "coordinates": [2, 4], "properties": {"name": "Well"}},
        {"type": None, "properties": {"name": "Lost"}},
    ]
    document = {
        "type": "Topology",
        "objects": {"sites": {"type": "GeometryCollection", "geometries": shapes * 10}},
        "arcs": [[[0, 0], [4, 0], [0, 2]], [[0, 0], [0, 6], [4, -4]], *[[[9, 9], [1, 1]]] * 200],
        "transform": {"scale": [0.5, 0.5], "translate": [10, 50]},
    }
    box = "POLYGON ((10 50, 12 50, 12 53, 10 53, 10 50))"
    assert read(json.dumps(document)).rows == [["Park", box], ["Well", "POINT (11 52)"], ["Lost", ""]] * 10


def test_sparse_records_stay_sparse(read):
    records = [{f"k{number % 200}": str(number), "in": {f"n{number % 50}": "x"}} for number in range(600)]
    text = json.dumps(records)
    table = read(text, unpacked_bytes=2 * len(text))
    cells = [{header: cell for header, cell in zip(table.headers, row, strict=True) if cell} for row in table.rows]
    assert cells == [{f"k{number % 200}": str(number), f"in.n{number % 50}": "x"} for number in range(600)]
    assert all(row in table.rows for row in table.sample)


def test_limits(refusal, window):
    assert "unpacks to" in str(refusal(json.dumps(RECORDS * 100), unpacked_bytes=1000))
    assert "more than 2 lists" in str(refusal(json.dumps(dict.fromkeys("abc", RECORDS)), members=2))
    assert "line or record" in str(refusal(json.dumps([{"a": [0] * 100_000}]), line_bytes=100_000))


def test_what_programs_write_although_json_forbids_it(read, window):
    text = '```json\n// towns\n[{"a": "two\nlines", "b": -Infinity},' + " " * 3000 + '{"a": "\\udc00", "b": 1}]\n```'
    assert [[" ".join(cell.split()) for cell in row] for row in read(text).rows] == [["two lines", ""], ["?", "1"]]


def test_each_list_of_records_is_a_table(read_all):
    tables = read_all(json.dumps({"towns": RECORDS, "more": {"rivers": [{"name": "Aire", "km": 148}]}}))
    assert [table.name for table in tables] == ["towns", "more"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"status": "Processing"}', "no list of records"),
        ("[]", "no list of records"),
        ('{"currentVersion": 10.9, "serviceDescription": "", "layers": [{"id": 0}]}', "map service"),
        ('[{"a": 1},\n{"a": 2,}]', "line 2: there is a comma"),
        ('[{"a": 1},\n{"a": ', "stops in the middle"),
        ('{"a": [{"b": 1}], "c": {', "stops in the middle"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_reasons(refusal, window, text, reason):
    assert reason in str(refusal(text))


@pytest.mark.slow
@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.text('a"\\é]}, /'), st.integers()), min_size=1, max_size=30), st.integers(8, 300))
def test_the_size_of_the_window_changes_nothing(read, values, size):
    text = json.dumps({"count": 12345, "rows": [{"a": a, "b": b} for a, b in values]}, ensure_ascii=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_stream, "WINDOW", size)
        assert read(text).rows == [[a, str(b)] for a, b in values]


@pytest.mark.slow
@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(["x", "}, {}, {", "},{},{},{},{}", "é\n{"]), min_size=2, max_size=40),
    st.integers(200, 1500),
    st.sampled_from([("[", ",", "]"), ('{"rows": [\n', ",\n ", "\n]}"), ("", "\n", ""), ("", "\r\n", "\r\n")]),
)
def test_text_and_lists_that_look_like_records_stay_in_their_cells(read, texts, size, layout):
    start, between, end = layout
    records = [{"a": text, "b": [{"c": "x"}, {"c": "y"}, {"c": "z"}]} for text in texts]
    with pytest.MonkeyPatch.context() as patch:
        expected = read(json.dumps(records)).rows
        patch.setattr(json_stream, "WINDOW", size)
        assert read(start + between.join(map(json.dumps, records)) + end).rows == expected
    assert [row[0] for row in expected] == texts


def test_a_long_list_in_the_first_of_many_lines_stays_in_its_cell(read, window):
    lines = [{"town": "Leeds", "stops": [{"n": n} for n in range(200)]}, {"town": "York", "stops": [{"n": 1}]}]
    assert read("\n".join(map(json.dumps, lines))).rows == read(json.dumps(lines)).rows
