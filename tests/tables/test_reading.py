import errno
import gzip
import tempfile
import time

import pandas as pd
import pytest

from tagger.errors import FileError
from tagger.tables.delimited import blocks
from tagger.tables.formats import archives, delimited
from tagger.tables.frames import table_from_frame
from tagger.tables.reading import open_tables

TABLE = b"town,people\nLeeds,812000\nYork,202000\n"
PROSE = """About this data

It was gathered by the parks team, in May, at the gates.
Please write to us if you find a mistake.
"""


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n,,\r\n", "empty"),
        ("\n<!-- hello -->\n<!DOCTYPE html><title>a,b</title>", "web-page"),
        ("<html><body>Sign in</body></html>".encode("utf-16"), "web-page"),
        ("<table><tr><td>1,2</td></tr></table>", "web-page"),
        ('<?xml version="1.0"?>\n<wfs:WFS_Capabilities version="2">', "map-service"),
        ("<feed>\n<entry>a,b</entry></feed>", "not-a-table"),
        ("@prefix a: <https://a.example/> .\na:b a:c 1, 2 .", "not-a-table"),
        (b"%PDF-1.7\n1,2\n", "document"),
        (b"\x89PNG\r\n\x1a\n", "not-a-table"),
        (bytes(range(256)) * 9, "not-a-table"),
        ("Access denied", "message"),
        ("ncols 2\nnrows 2\n1 2\n3 4\n", "not-a-table"),
        ("0.5\n0.0\n0.0\n-0.5\n350000.25\n5640000.75\n", "not-a-table"),
        ('{"dataSets": [{"series": {}}], "structure": {"dimensions": [{"id": "a"}]}}', "not-a-table"),
        ('{"error": {"code": 499}}', "message"),
        (PROSE, "not-a-table"),
        (b"PK\x03\x04 cut short", "damaged"),
        (gzip.compress(TABLE)[:-9], "damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_what_is_not_a_table_gets_a_reason(refusal, content, kind):
    error = refusal(content)
    assert (error.kind, error.retry_after) == (kind, None)


@pytest.mark.parametrize("header", ["<DATE>,<CLOSE>", "[day],[close]", "PARISH,PK", "html,body"])
def test_headers_that_look_like_other_formats(read, header):
    assert read(f"{header}\n20200102,5\n20200103,6\n").headers == header.split(",")


def test_an_archive_gives_its_tables_and_nothing_else(read_all, zipped, workbook):
    members = {
        "../a.csv": TABLE,
        "README.txt": PROSE,
        "guide.pdf": b"%PDF-1.4",
        "__MACOSX/._a.csv": TABLE,
        "map.prj": 'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257]],UNIT["degree",0.01]]',
        "more.zip": zipped({"b.gz": gzip.compress(TABLE)}),
        "c.xlsx": workbook({"Towns": [["town", "people"], ["Bath", 94000]]}),
    }
    assert [table.name for table in read_all(zipped(members))] == ["../a.csv", "more.zip/b.gz", "c.xlsx/Towns"]


def test_archives_without_tables(refusal, zipped):
    assert str(refusal(zipped({"a.pdf": "%PDF-1", "b.pdf": "%PDF-1"}))) == "This archive holds no table."
    assert refusal(zipped({"word/document.xml": "<w/>"})).kind == "document"
    assert refusal(zipped({"a.csv": TABLE * 9}).replace(b"a.csv", b"a", 1)).kind == "damaged"
    locked = bytearray(zipped({"a.csv": TABLE}))
    locked[locked.index(b"PK\1\2") + 8] |= 1
    assert refusal(bytes(locked)).kind == "encrypted"


def test_each_member_that_is_not_read_is_listed(read_all, skipped, zipped, refusal):
    members = {"bad.csv": TABLE * 9, "good.csv": TABLE, "guide.pdf": b"%PDF-1.4", "none.csv": b"", "locked.csv": TABLE}
    content = bytearray(zipped(members))
    content[45] ^= 0xFF
    content[content.rindex(b"PK\1\2") + 8] |= 1
    assert [table.name for table in read_all(bytes(content))] == ["good.csv"]
    causes = {"bad.csv": "damaged", "locked.csv": "encrypted", "guide.pdf": "document", "none.csv": "empty"}
    assert dict(skipped(bytes(content))) == causes
    assert str(refusal(zipped({"a.pdf": "%PDF-1", "b.json": '[{"a": '}))).startswith("b.json: This JSON is not valid")


def test_the_limit_on_seconds_counts_the_work_between_batches(tmp_path, monkeypatch):
    (path := tmp_path / "towns.csv").write_bytes(TABLE)
    with open_tables(path) as [table], pytest.raises(FileError, match="600 seconds"):
        for _ in table.scan([0]):
            monkeypatch.setattr(time, "monotonic", lambda: float("inf"))


def test_limits(refusal, zipped, monkeypatch):
    monkeypatch.setattr(archives, "BOMB_BYTES", 2**20)
    errors = [
        refusal(gzip.compress(TABLE * 100), unpacked_bytes=1000),
        refusal(zipped({"a": TABLE * 20, "b": TABLE * 20}), unpacked_bytes=1000),
        refusal(gzip.compress(bytes(2**23))),
        refusal(zipped(dict.fromkeys("abc", TABLE)), members=2),
        refusal(gzip.compress(gzip.compress(TABLE)), nesting=1),
        refusal(TABLE, columns=1),
        refusal('[{"a": 1, "b": 2}]', columns=1),
        refusal(TABLE, line_bytes=8),
        refusal(TABLE, seconds=0),
        refusal(gzip.compress(TABLE), truncated=True),
        refusal('[{"a": 1}, {"a"', truncated=True),
    ]
    assert [error.kind for error in errors] == ["too-large"] * len(errors)


def test_empty_cells_saved_after_each_row_are_not_columns(read):
    assert read(TABLE.replace(b"\n", b"," * 16_000 + b"\n")).headers == ["town", "people"]


def test_a_wide_table_of_next_to_nothing(read, refusal):
    top = ",".join(f"c{place}" for place in range(1000)) + "\n" + "1," * 999 + "1\n"
    assert len(read(top + "\n" * 100_000).rows) == 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "HELD_CELLS", 100_000)
        patch.setattr(blocks, "MOST_PADDED", 100_000)
        assert refusal(top + "2\n" * 100_000).kind == "too-large"


def test_a_table_is_named_after_its_file(tmp_path):
    (path := tmp_path / "towns.csv.gz").write_bytes(gzip.compress(TABLE))
    with open_tables(path) as [table], open_tables(path, "cities.txt") as [renamed]:
        assert (table.name, renamed.name) == ("towns", "cities")


def test_a_missing_file(tmp_path):
    with pytest.raises(FileError, match="no such file"), open_tables(tmp_path / "none.csv"):
        pass


def test_a_full_temporary_folder_is_tried_again(refusal, monkeypatch):
    def full(**options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "mkstemp", full)
    error = refusal(gzip.compress(TABLE))
    assert (error.kind, error.retry_after) == ("no-space", 600)


def test_a_data_frame_reads_as_its_csv_would():
    columns = {
        "phone": [7700900123456.0, None],
        "day": pd.to_datetime(["2020-01-02", None]),
        "mixed": [1, "x"],
        "month": pd.period_range("2020-01", periods=2, freq="M"),
    }
    table = table_from_frame(pd.DataFrame(columns, index=pd.Index(["a", "b"], name="key")))
    assert table.headers == ("phone", "day", "mixed", "month", "key")
    assert [column.to_pylist() for column in table.sample] == [
        ["7700900123456", ""],
        ["2020-01-02", ""],
        ["1", "x"],
        ["2020-01", "2020-02"],
        ["a", "b"],
    ]
