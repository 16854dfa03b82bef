import csv
import io

import chardet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.errors import FileError
from tagger.tables.delimited.blocks import rows_of
from tagger.tables.delimited.dialect import Dialect
from tagger.tables.delimited.quoting import whole_rows

HEADER = ["Town", "Code", "Paid (£)"]
ROWS = [["Orléans", "00123", "1,5"], ["Bath; Avon", "04000", "20,25"], ['The "Lakes"', "00077", "3,75"]]


def written(rows, **options):
    csv.writer(text := io.StringIO(), **options).writerows(rows)
    return text.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
def test_any_usual_delimiter_line_end_and_encoding(read, delimiter, end, encoding):
    table = read(written([HEADER, *ROWS], delimiter=delimiter, lineterminator=end).encode(encoding))
    assert (table.headers, table.rows) == (HEADER, ROWS)


@pytest.mark.parametrize(
    ("towns", "encoding"),
    [
        ("Москва Казань Самара", "cp1251"),
        ("Plzeň Třebíč Břeclav", "cp1250"),
        ("北京市 上海市 广州市", "gbk"),
        ("さいたま市 横浜市 つくば市", "cp932"),
        ("Gärtnerstraße Müllerweg Försterhügel", "cp850"),
        ("Conceição Guimarães Setúbal", "cp850"),
        ("Bogotá Medellín Cúcuta", "cp1252"),
    ],
)
@pytest.mark.skipif(chardet.__version__ < "7", reason="older releases of chardet need more text")
def test_national_encodings(read, towns, encoding):
    rows = [[town, "12"] for town in towns.split()]
    assert read(written([["town", "schools"], *rows]).encode(encoding)).rows == rows


def test_replacement_characters_are_no_sign_of_another_encoding(read, monkeypatch):
    monkeypatch.delattr(chardet, "detect")
    assert read("town,schools\nK\ufffdln,12\nBonn,9\n").rows == [["K\ufffdln", "12"], ["Bonn", "9"]]


@pytest.mark.slow
def test_a_late_pound_sign(read):
    assert read(b"item,cost\n" + b"paper,12\n" * 150_000 + b"ink,\xa35\n").rows[-1] == ["ink", "£5"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("sep=;\nname;size\na,b;1\nc,d;2\n", [["a,b", "1"], ["c,d", "2"]]),
        ('name, size\n"a, b", "1"\n"c", "2"\n', [["a, b", "1"], ["c", "2"]]),
        ("'name','size'\n'a, b','1'\n'c','2'\n", [["a, b", "1"], ["c", "2"]]),
        ("name   size\na      1\nc      2\n", [["a", "1"], ["c", "2"]]),
        ("name^size\na^1\nc^2\n\x1a", [["a", "1"], ["c", "2"]]),
        ('name,size\n5" pipe,1\n"c",2\n', [['5" pipe', "1"], ["c", "2"]]),
        ('name,size\n"never closed,1\nc,2\n', [["never closed", "1"], ["c", "2"]]),
        ('name,size\n"never closed,1\n"c",2\n', [['"never closed', "1"], ["c", "2"]]),
        ('name,size\n"the "big" old one",1\nc,2\n', [['the "big" old one', "1"], ["c", "2"]]),
        ('name,size\n"a \\"b\\" c",1\nc,2\n', [['a "b" c', "1"], ["c", "2"]]),
        ("name,size\na\0\0,1\nc\nd,3\n", [["a", "1"], ["c", ""], ["d", "3"]]),
    ],
)
def test_unusual_dialects_and_stray_quotes(read, text, rows):
    table = read(text)
    assert (table.headers, table.rows) == (["name", "size"], rows)


@pytest.mark.parametrize(
    "cells",
    [
        ["High Street 4", "Mill Lane 12"],
        ["Leeds", "Newcastle, Staffs", "York", "Bath"],
        ["1,5", "20,25", "3,75"],
        ["229,932.50", "1,010,105.40", "12.00"],
        ["12:30", "14:00"],
        ["https://a.example/x", "https://b.example/y"],
        ["the lamp outside the library has been out for a week", "a bin was not emptied on the usual day"],
    ],
)
def test_one_column(read, cells):
    table = read("\n".join(["value", *cells]))
    assert (table.headers, table.rows) == (["value"], [[cell] for cell in cells])


def test_decimal_commas_are_not_delimiters_without_a_header(read):
    assert read("1,5;2,25\n3,5;4,75\n7,1;0,5\n").rows == [["1,5", "2,25"], ["3,5", "4,75"], ["7,1", "0,5"]]


def test_a_truncated_file_loses_its_cut_row(read):
    table = read('name,size\na,1\nb,2\n"c\nd', truncated=True)
    assert (table.rows, table.truncated) == ([["a", "1"], ["b", "2"]], True)


@pytest.mark.slow
@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.lists(st.text('a,"\n\r é', max_size=5), min_size=2, max_size=2).filter(any), max_size=6), st.data())
def test_rows_survive_a_cut_at_any_byte(rows, data):
    text = written(rows).encode()
    first, taken = whole_rows(text[: data.draw(st.integers(0, len(text)))], Dialect(), last=False)
    rest, _ = whole_rows(text[taken:], Dialect(), last=True)
    assert [*rows_of(first, Dialect()), *rows_of(rest, Dialect())] == rows


@pytest.mark.slow
@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.binary(max_size=60) | st.text("ab1 ,,;\"'\n\n\r#-:{[\t£\x1f\x1c\u2028", max_size=80))
def test_any_bytes_give_tables_or_a_reason(read_all, content):
    try:
        tables = read_all(content)
    except FileError as error:
        assert "\n" not in str(error)
    else:
        assert tables and all(table.sample == table.rows and table.headers for table in tables)


def test_codes_written_as_formulas_for_excel_are_plain_codes(read):
    table = read('Code;Town;Rule\n="01067";Dresden;a="b"\n"=""04109""";Leipzig;=A1\n')
    assert table.rows == [["01067", "Dresden", 'a="b"'], ["04109", "Leipzig", "=A1"]]


def test_rows_that_a_spreadsheet_saved_whole_in_one_cell_are_unwrapped(read):
    table = read('"id,town,rate"\r\n"1,""Leeds, West"",1.5"\r\n"2,York,2.5"\r\n')
    assert (table.headers, table.rows) == (["id", "town", "rate"], [["1", "Leeds, West", "1.5"], ["2", "York", "2.5"]])


def test_one_column_with_commas_in_its_name_stays_one(read):
    table = read('"Street, town, county"\n"1 Mill Lane, Otley, Yorkshire"\n"22 Kirkgate, Leeds, Yorkshire"\n')
    assert len(table.headers) == 1


def test_row_numbers_written_by_r_do_not_shift_the_header(read):
    rows = '"1" "Leeds" 800\n"2" "York" 200\n"3" "Hull" 260\n'.replace(" ", "\t")
    assert read('"city"\t"pop"\n' + rows).headers == [None, "city", "pop"]
    assert read('"id"\t"city"\n' + rows).headers == ["id", "city", None]
