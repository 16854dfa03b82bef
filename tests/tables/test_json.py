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


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.text('a"\\é]}, /'), st.integers()), min_size=1, max_size=30), st.integers(8, 300))
def test_the_size_of_the_window_changes_nothing(read, values, size):
    text = json.dumps({"count": 12345, "rows": [{"a": a, "b": b} for a, b in values]}, ensure_ascii=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_stream, "WINDOW", size)
        assert read(text).rows == [[a, str(b)] for a, b in values]
