import pytest

from tagger.tables.formats import delimited
from tagger.tables.reading import open_tables

COUNT = 20_000
HEADER = "id,note,amount\n"


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 20_000)
    monkeypatch.setattr(delimited, "HEAD_BYTES", 10_000)


def lines(note):
    return [f"{number:06},{note(number)},{number % 97}.5\n" for number in range(COUNT)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("written", "read_as"),
    [("plain", "plain"), ('"two\nlines, ""quoted"""', 'two\nlines, "quoted"'), ('5" pipe', '5" pipe'), ("é", "é")],
)
def test_every_row_is_scanned_and_the_sample_is_spread(read, written, read_as):
    table = read(HEADER + "".join(lines(lambda _: written)))
    assert table.rows == [[f"{number:06}", read_as, f"{number % 97}.5"] for number in range(COUNT)]
    assert all(row == table.rows[int(row[0])] for row in table.sample)
    tenths = [int(row[0]) * 10 // COUNT for row in table.sample]
    assert all(60 < tenths.count(tenth) < 140 for tenth in range(10))


def test_what_is_not_data_is_left_out_whichever_columns_are_scanned(tmp_path):
    body = lines(lambda _: "paid")
    for place, extra in ((15_000, HEADER), (11_000, ",,\n\n"), (7_000, ",Subtotal,99\n")):
        body.insert(place, extra)
    body[3_000] = "003000,short\n"
    path = tmp_path / "large.csv"
    path.write_text("Payments\n\n" + HEADER + "".join(body) + "Total,,12345\n\nSource: the ledger\n")
    with open_tables(path) as [table]:
        assert (table.name, table.headers) == ("large", ("id", "note", "amount"))
        batches = list(table.scan([2, 0]))
        assert [cell for batch in batches for cell in batch.column(1).to_pylist()] == [f"{n:06}" for n in range(COUNT)]
        assert max(map(len, batches)) < COUNT / 5
        assert sum(map(len, table.scan([1]))) == sum(map(len, table.scan([]))) == COUNT


def test_a_row_longer_than_a_block(read):
    body = lines(lambda number: '"' + "x\n" * 50_000 + '"' if number in (0, 9_000) else "paid")
    table = read(HEADER + "".join(body))
    assert (len(table.rows), len(table.rows[9_000][1])) == (COUNT, 100_000)


def test_long_rows_are_sampled_from_the_whole_file(read):
    table = read(",,\n" * 5000 + HEADER + "".join(lines(lambda _: "word " * 200)[:1500]))
    assert len(table.rows) == 1500
    assert len(table.sample) > 800 and int(table.sample[-1][0]) > 1450


def test_a_late_line_past_the_limit(refusal):
    error = refusal(HEADER + "".join(lines(lambda _: "paid")) + "x" * 300_000, line_bytes=100_000)
    assert error.kind == "too-large"
