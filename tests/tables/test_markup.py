from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.tables.formats import markup

ROWS = [["Leeds", "007"], ["York", "012"], ["Hull", "013"]]
TABLE = "<table><tr><th>town<th>code" + "".join(f"<tr><td>{town}<td>{code}" for town, code in ROWS) + "</table>"


def listed(record):
    return "".join(record.format(*row) for row in ROWS)


@pytest.mark.parametrize(
    ("outer", "record", "headers"),
    [
        ("<list>{}</list>", "<r><town>{}</town><code>{}</code></r>", ["town", "code"]),
        ("<table>{}</table>", '<r town="{}" code="{}"/>', ["town", "code"]),
        (
            "<list><by>us</by><b>{}</b></list>",
            '<r><field name="town">{}</field><field name="code">{}</field></r>',
            ["town", "code"],
        ),
        (
            '<list xmlns="urn:a">{}</list>',
            "<r><at><town>{}</town></at><Area_x0020_code>{}</Area_x0020_code></r>",
            ["at.town", "Area code"],
        ),
        (
            '<?xml version="1.0"?><!-- b --><!DOCTYPE list SYSTEM "a.dtd"><list>{}</list>',
            "<r><x:t>{}</x:t><c>{}</c></r>",
            ["t", "c"],
        ),
    ],
)
def test_a_list_of_records(read, outer, record, headers):
    table = read(outer.format(listed(record)))
    assert (table.headers, table.rows) == (headers, ROWS)


def test_records_in_groups_take_what_their_group_says(read):
    groups = "".join(f'<year n="{year}">{listed("<r><t>{}</t><c>{}</c></r>")}</year>' for year in (2020, 2021))
    table = read(f"<list>{groups}</list>")
    assert (table.headers, table.rows) == (
        ["year.n", "t", "c"],
        [[year, *row] for year in ("2020", "2021") for row in ROWS],
    )


def test_a_schema_is_no_list_and_groups_may_wrap_their_records(read):
    schema = '<schema xmlns="http://www.w3.org/2001/XMLSchema">' + '<element name="t" type="string"/>' * 3 + "</schema>"
    records = listed("<r><t>{}</t><c>{}</c></r>") * 3
    groups = "".join(f"<year><n>{year}</n><towns>{records}</towns></year>" for year in (2020, 2021))
    table = read(f"<list>{schema}{groups}</list>")
    assert (table.headers, table.rows[-1]) == (["year.n", "t", "c"], ["2021", *ROWS[-1]])


def test_xml_in_the_encoding_that_it_states(read):
    text = '<?xml version="1.0" encoding="ISO-8859-2"?><list>' + "<r><t>Plzeň</t><c>1</c></r>" * 2 + "</list>"
    assert read(text.encode("iso8859-2")).rows[0] == ["Plzeň", "1"]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.text('a<&é"]>', max_size=6), min_size=2, max_size=20), st.integers(1, 200))
def test_the_size_of_a_chunk_changes_nothing(read, texts, size):
    records = "".join(f"<r><n>{number}</n><t>{escape(text)}</t></r>" for number, text in enumerate(texts))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(markup, "CHUNK_BYTES", size)
        patch.setattr(markup, "BATCH_CELLS", size)
        assert read(f"<list>{records}</list>").rows == [[str(number), text] for number, text in enumerate(texts)]


@pytest.mark.parametrize("end", ["", "<r><t>", "</b>", "<r>&nbsp;</r></list>"])
def test_xml_that_is_cut_or_broken(refusal, end):
    error = refusal('<?xml version="1.0"?>\n<list>\n' + listed("<r><t>{}</t><c>{}</c></r>") + end)
    assert (error.kind, error.message.values) == ("damaged", {"line": 3})


def test_kml(read_all):
    described = escape(
        "<table><tr><td>Trees</td><td>1&amp;2</td></tr><tr><td>Gate</td><td>&lt;Null&gt;</td></tr></table>"
    )
    tables = read_all(f"""<kml xmlns="http://www.opengis.net/kml/2.2"><Document xsi:schemaLocation="a b">
        <Folder><name>Wells</name><Placemark><name>Old</name><TimeStamp><when>2020-01-02</when></TimeStamp>
        <ExtendedData><Data name="depth"><value>12</value></Data></ExtendedData>
        <Point><coordinates> 7.5, 51,0 </coordinates></Point></Placemark></Folder>
        <Folder><name>Parks</name><Placemark><description>{described}</description>
        <LineString><coordinates>1,2 3,4</coordinates></LineString></Placemark></Folder></Document></kml>""")
    assert [(table.name, table.headers, table.rows) for table in tables] == [
        ("Wells", ["name", "timestamp", "depth", None], [["Old", "2020-01-02", "12", "POINT (7.5 51)"]]),
        ("Parks", ["Trees", "Gate", None], [["1&2", "", "POLYGON ((1 2, 3 2, 3 4, 1 4, 1 2))"]]),
    ]


def test_excel_2003(read, skipped):
    def row(*cells):
        written = (f'<Cell {at}><Data ss:Type="{kind}">{text}</Data></Cell>' for at, kind, text in cells)
        return f"<Row>{''.join(written)}</Row>"

    rows = row(*(("", "String", name) for name in ("Day", "Note", "Rate")))
    rows += row(("", "DateTime", "2020-01-02T00:00:00.000"), ('ss:Index="3"', "Number", "0.30000000000000004"))
    hidden = "<WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions>"
    sheets = (
        f'<Worksheet ss:Name="{n}"><Table>{rows}</Table>{end}</Worksheet>' for n, end in (("A", ""), ("B", hidden))
    )
    book = f'<Workbook xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">{"".join(sheets)}</Workbook>'
    table = read(book)
    assert (table.name, table.headers, table.rows) == ("A", ["Day", "Note", "Rate"], [["2020-01-02", "", "0.3"]])
    assert skipped(book) == [("", "hidden")]


@pytest.mark.parametrize(
    "page",
    [
        "{}",
        "<style>td {{ color: red }}</style><div>{}</div>",
        '<?xml version="1.0"?><html><head><title>Towns</title></head><body><h1>Over £500</h1>{}<p>Source: us',
    ],
)
def test_html_that_is_only_a_table(read, page):
    table = read(page.format(TABLE))
    assert (table.headers, table.rows) == (["town", "code"], ROWS)


def test_merged_html_cells(read):
    head = '<tr><th rowspan=2>Town<th colspan="2">Men<th colspan=2>Women<tr><th>Old<th>Young<th>Old<th>Young'
    table = read(f"<table>{head}{listed('<tr><td>{}<td>{}<td>1<td>2<td>3')}</table>")
    assert table.headers == ["Town", "Men Old", "Men Young", "Women Old", "Women Young"]


@pytest.mark.parametrize(
    "page",
    [
        f'<html><a href="/">Home</a>{TABLE}',
        f"<html><nav>Data</nav>{TABLE}",
        f"<html><title>Error 500</title>{TABLE}",
        f"<html><p>{'About this dataset. ' * 30}</p>{TABLE}",
        f"<html><form><input name=user></form>{TABLE}",
        "<html><table><tr><th>Name<th>Size" + '<tr><td><a href="a.csv">a.csv</a><td>1K' * 9,
        "<html><table><tr><th>Module<td>Core<tr><th>Handler<td>Static<tr><th>Code<td>0x8007",
    ],
)
def test_a_page_with_a_table_in_it_is_still_a_page(refusal, page):
    assert refusal(page).kind == "web-page"


@pytest.mark.parametrize(
    "answer",
    [
        "<html><td>ArcGIS REST Services Directory</td>",
        '<?xml version="1.0"?><!DOCTYPE W SYSTEM "w.dtd" [ <!ELEMENT V EMPTY> ]><WMT_MS_Capabilities/>',
        '<ows:ExceptionReport version="2"/>',
        '{"currentVersion": 11, "folders": [], "services": [{"name": "a"}]}',
    ],
)
def test_a_map_service_is_named(refusal, answer):
    assert refusal(answer).kind == "map-service"
