import datetime
import io
import json
import os
import signal
import struct
import zipfile
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest
import shapely

from tagger.tables.isolated import parent

pytestmark = pytest.mark.slow

SHEET = [["Town", "Postcode", "Opened", "Rate"], ["Paris", 75005, datetime.date(2020, 1, 2), 0.1 + 0.2]]
ROW = ["Paris", "75005", "2020-01-02", "0.3"]


def parts_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        return {name: book.read(name) for name in book.namelist()}


def test_every_sheet_that_holds_a_table(read_all, workbook):
    tables = read_all(workbook({"Empty": [], "Notes": [["Read me"], ["Counted in May."]], "A": SHEET, "B": SHEET}))
    assert [(table.name, table.rows) for table in tables] == [("A", [ROW]), ("B", [ROW])]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
@pytest.mark.parametrize("size", [b"A1:D2", b"1:2"])
def test_a_hidden_sheet_is_not_read_or_named(read_all, skipped, workbook, zipped, state, size):
    def hide(sheet):
        sheet.sheet_state = state if sheet.title == "Salaries" else "visible"

    book = workbook({"A": SHEET, "Salaries": SHEET, "Blank": []}, hide)
    book = zipped({name: xml.replace(b"A1:D2", size) for name, xml in parts_of(book).items()})
    assert [table.name for table in read_all(book)] == ["A"]
    assert skipped(book) == [("", "hidden"), ("Blank", "empty")]


def test_a_workbook_that_was_cut_off(refusal, workbook):
    assert "This workbook is damaged" in str(refusal(workbook({"A": SHEET})[:-900]))


def test_a_reason_from_the_reader_can_be_translated(refusal, workbook):
    assert refusal(workbook({"A": SHEET}), columns=3).message.values["what"].values == {"count": 3}


def test_parquet_with_half_floats_and_shapes(read):
    columns = {"rate": pa.array(np.array([0.1, 2, np.nan], np.float16)), "at": [shapely.Point(7, 51).wkb, None, None]}
    about = {"geo": json.dumps({"columns": {"at": {"encoding": "WKB"}}})}
    pyarrow.parquet.write_table(pa.table(columns, metadata=about), buffer := io.BytesIO())
    assert read(buffer.getvalue()).rows == [["0.1", "POINT (7 51)"], ["2", ""], ["", ""]]


def test_columns_keep_their_place_in_the_sheet(read, workbook):
    table = read(workbook({"A": [[], *([None, None, *row] for row in SHEET)]}))
    assert (table.indexes, table.rows) == ([2, 3, 4, 5], [ROW])


def test_formats_that_change_what_a_number_says(read, workbook):
    def formats(sheet):
        for row in sheet.iter_rows(min_row=2):
            for cell, code in zip(row, ["00000", "0.0%", '"£"#,##0.00', "#,##0_€"], strict=True):
                cell.number_format = code

    rows = [["Zip", "Share", "Cost", "Count"], [501, 0.07, 12.5, 3], [2134, 0.125, -3, 4]]
    assert read(workbook({"A": rows}, formats)).rows == [["00501", "7%", "£12.5", "3"], ["02134", "12.5%", "£-3", "4"]]


def test_a_sheet_that_misstates_its_size(read, workbook, zipped):
    parts = {name: xml.replace(b'ref="A1:D2"', b'ref="1:2"') for name, xml in parts_of(workbook({"A": SHEET})).items()}
    assert read(zipped(parts)).rows == [ROW]


def test_opendocument(read, zipped):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(a)}{cell.format(b)}</table:table-row>" for a, b in ("ab", "12"))
    content = f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    table = read(zipped({"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"}))
    assert (table.name, table.headers, table.rows) == ("S", ["a", "b"], [["1", "2"]])


def test_excel_3(read):
    def record(code, body):
        return struct.pack("<HH", code, len(body)) + body

    labels = [record(0x204, struct.pack("<4H", 0, place, 0, 1) + name) for place, name in enumerate([b"a", b"b"])]
    numbers = [record(0x203, struct.pack("<3Hd", 1, place, 0, 7.0 + place)) for place in (0, 1)]
    start = record(0x209, struct.pack("<3H", 0, 0x10, 0)) + record(0x243, bytes(12))
    table = read(b"".join([start, *labels, *numbers, record(0x0A, b"")]))
    assert (table.headers, table.rows) == (["a", "b"], [["7", "8"]])


def test_a_reader_that_runs_out_of_memory_does_not_stop_the_next_file(read, refusal, workbook, zipped):
    parts = {name: xml.replace(b"Paris", b"x" * 40_000_000) for name, xml in parts_of(workbook({"A": SHEET})).items()}
    assert "memory" in str(refusal(zipped(parts), memory_bytes=30 * 2**20))
    assert read(workbook({"A": SHEET})).rows == [ROW]


def test_a_reader_that_has_died_is_replaced(read, workbook):
    read(workbook({"A": SHEET}))
    os.kill(parent._idle["workbooks"][-1].pid, signal.SIGKILL)
    parent._idle["workbooks"][-1].wait()
    assert read(workbook({"A": SHEET})).rows == [ROW]


def test_a_reader_that_hangs_is_ended(refusal, workbook, tmp_path, monkeypatch):
    (tmp_path / "python_calamine.py").write_text("import time; time.sleep(60)")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(parent, "_idle", defaultdict(list))
    assert "takes more than 1 second" in str(refusal(workbook({"A": SHEET}), seconds=1))


def test_the_reader_starts_whatever_is_on_the_path(read, workbook, tmp_path, monkeypatch):
    (tmp_path / "types.py").write_text("raise ImportError")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(parent, "_idle", defaultdict(list))
    assert read(workbook({"A": SHEET})).rows == [ROW]
    parent._stop_idle()


@pytest.mark.parametrize("limit", [{"sheets": 1}, {"columns": 3}, {"unpacked_bytes": 1000}])
def test_limits(refusal, workbook, limit):
    assert refusal(workbook({"A": SHEET, "B": SHEET}), **limit).kind == "too-large"


def test_parquet(read, refusal):
    columns = {
        "code": pa.array(["007", None]).dictionary_encode(),
        "seen": [datetime.datetime(2020, 1, 2, 3, 4, 5), datetime.datetime(2020, 1, 3)],
        "place": [{"lat": 53.8}, None],
        "tags": [["a", "b"], []],
    }
    pyarrow.parquet.write_table(pa.table(columns), buffer := io.BytesIO())
    table = read(buffer.getvalue())
    assert table.headers == ["code", "seen", "place.lat", "tags"]
    assert table.rows == [["007", "2020-01-02 03:04:05", "53.8", "a, b"], ["", "2020-01-03", "", ""]]
    assert refusal(buffer.getvalue()[:-20]).kind == "damaged"
