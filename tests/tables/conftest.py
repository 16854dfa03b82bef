import io
import tempfile
import zipfile
from dataclasses import dataclass

import openpyxl
import pytest

from tagger.errors import FileError
from tagger.tables.limits import Limits
from tagger.tables.reading import open_tables


@dataclass
class Seen:
    name: str
    headers: list
    indexes: list
    rows: list
    sample: list
    truncated: bool


def _rows(columns):
    return [list(row) for row in zip(*(column.to_pylist() for column in columns), strict=True)]


def _seen(table):
    rows = [row for batch in table.scan(range(len(table.headers))) for row in _rows(batch.columns)]
    assert sum(map(len, table.scan([]))) == len(rows)
    return Seen(table.name, list(table.headers), list(table.indexes), rows, _rows(table.sample), table.truncated)


@pytest.fixture(scope="session")
def read_all(tmp_path_factory):
    """Reads bytes or text under a name that says nothing of its kind, and checks that nothing is left behind."""
    path, scratch = tmp_path_factory.mktemp("files") / "upload.dat", tmp_path_factory.mktemp("scratch")

    def read(content, truncated=False, **limits):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(tempfile, "tempdir", str(scratch))
            try:
                with open_tables(path, "", Limits(**limits), truncated) as tables:
                    return [_seen(table) for table in tables]
            finally:
                assert not list(scratch.iterdir())

    return read


@pytest.fixture(scope="session")
def read(read_all):
    def only(content, **options):
        [table] = read_all(content, **options)
        return table

    return only


@pytest.fixture(scope="session")
def refusal(read_all):
    def error(content, **options):
        with pytest.raises(FileError) as caught:
            read_all(content, **options)
        return caught.value

    return error


@pytest.fixture
def skipped(tmp_path):
    def parts(content):
        (path := tmp_path / "upload.dat").write_bytes(content.encode() if isinstance(content, str) else content)
        with open_tables(path) as tables:
            return [(part.name, part.kind) for part in tables.skipped]

    return parts


@pytest.fixture(scope="session")
def zipped():
    def pack(members):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return pack


@pytest.fixture(scope="session")
def workbook():
    def build(sheets, change=lambda sheet: None):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
            change(sheet)
        book.save(buffer := io.BytesIO())
        return buffer.getvalue()

    return build
