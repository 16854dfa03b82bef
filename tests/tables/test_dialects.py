import pytest

from tagger.tables.formats import delimited
from tagger.tables.outcomes import CsvDialect
from tagger.tables.reading import open_tables

NAMES = "Park;Area;Visits\n"
DATA = "".join(f"Park {letter};{size}.5;{size * 7}\n" for size, letter in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZ" * 4))


@pytest.mark.slow
@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ((NAMES + DATA).encode("utf-8-sig"), {}),
        ((NAMES + DATA).encode("utf-16"), {"encoding": "utf-16"}),
        (DATA.encode(), {"header_rows": 0}),
        (f"Parks\n\n\n\n{NAMES};(ha);(people)\n{DATA}\n\n".encode(), {"skip_rows": 4, "header_rows": 2}),
        (f"{NAMES}{DATA}{NAMES}{DATA}".encode(), {"filtered": True}),
        (f"{NAMES}{DATA}\nSource: the council\n".encode(), {"filtered": True}),
        (f'{NAMES}The 5" park;1.5;2\n{DATA}'.encode(), {"repaired": True}),
    ],
    ids=range(7),
)
def test_a_table_says_how_to_read_its_file(tmp_path, monkeypatch, streamed, content, expected):
    if streamed:
        monkeypatch.setattr(delimited, "BLOCK_BYTES", 256)
        monkeypatch.setattr(delimited, "HEAD_BYTES", 128)
    (path := tmp_path / "parks.csv").write_bytes(content)
    with open_tables(path) as [table]:
        list(table.scan([]))
        assert table.dialect() == CsvDialect(delimiter=";", **expected)


def test_a_member_of_an_archive_has_no_dialect(tmp_path, zipped):
    (path := tmp_path / "parks.zip").write_bytes(zipped({"parks.csv": NAMES + DATA}))
    with open_tables(path) as [table]:
        assert table.dialect is None
