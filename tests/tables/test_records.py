import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.errors import AutotagError
from tagger.tables.records import read_records, write_csv
from tagger.tables.text_files import read_text


def test_a_file_as_a_spreadsheet_saves_it(tmp_path):
    (path := tmp_path / "labels.csv").write_bytes(
        "Labels;;\r\n\r\nTable ;TAG;\r\ncafé.csv; money ;\r\n".encode("cp1252")
    )
    assert read_records(path, ["table", "tag"]) == {"table": ["café.csv"], "tag": ["money"]}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("id,name\n1,a\n", "no column 'tag'. Its columns are 'id', 'name'"),
        ("tag,Tag ,tag\na,b,c\n", "two columns are named 'tag'"),
        ("id,tag\n1,a\n2,b,c\n3,d\n", "record 2 has more cells"),
        ("", "empty"),
    ],
)
def test_problems_name_the_file_and_the_cause(tmp_path, text, reason):
    (path := tmp_path / "labels.csv").write_text(text)
    with pytest.raises(AutotagError, match=rf"labels\.csv: .*{reason}"):
        read_records(path, ["tag"])


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("id,name\nB1,Hall\n,Barn\n", ["B1", ""]),
        ("id,y,t\n1,2,a\nid,y,t\n3,4,b\nTotal,7,\n", ["1", "3", "Total"]),
        ("id,y,t\n1,2,a\n3,4,b\nTotal,6,\n", ["1", "3"]),
        ("id,y,z\nk,few,many\n3,4,5\n6,7,8\n9,1,2\n", ["k", "3", "6", "9"]),
    ],
)
def test_only_a_repeated_header_or_a_total_that_adds_up_is_left_out(tmp_path, text, ids):
    (path := tmp_path / "records.csv").write_text(text)
    assert read_records(path)["id"] == ids


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_however_it_was_saved(tmp_path, encoding):
    (path := tmp_path / "rules.txt").write_bytes("# Café\r\ncost £\r\n".encode(encoding))
    assert read_text(path) == "# Café\ncost £\n"


def test_formulas_are_written_as_text_and_numbers_as_numbers(tmp_path):
    write_csv(path := tmp_path / "out.csv", ["=a", "b"], [["=1+1", "-1.5"], ["@x", -2], [" +A1", "-1+1"]])
    assert path.read_text() == "'=a,b\n'=1+1,-1.5\n'@x,-2\n' +A1,'-1+1\n"


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises(ZeroDivisionError):
        write_csv(path, ["a"], ([1 / number] for number in (1, 0)))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.slow
@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.text("a1=+-@'\",;\n é#", max_size=6).map(str.strip), max_size=8))
def test_what_is_written_is_read_back(tmp_path_factory, cells):
    ids = [f"r{number}" for number in range(len(cells))]
    write_csv(path := tmp_path_factory.getbasetemp() / "out.csv", ["id", "text"], zip(ids, cells, strict=True))
    assert read_records(path, ["id", "text"]) == {"id": ids, "text": cells}
