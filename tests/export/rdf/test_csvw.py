"""The `csvw` package reads each CSV by our description of it."""

import datetime as dt
from decimal import Decimal

import csvw
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import CSVW, RDF, XSD, Graph, Literal

from tagger.cli.main import main


def metadata(graph, node):
    """The JSON form of a description, which is what a processor takes."""
    if isinstance(node, Literal):
        return node.toPython() if node.datatype in (XSD.boolean, XSD.integer) else str(node)
    if str(node).startswith(str(XSD)):
        return node.removeprefix(str(XSD))
    found = {}
    for predicate, value in graph.predicate_objects(node):
        name = predicate.removeprefix(str(CSVW))
        if name == "column":
            found["columns"] = [metadata(graph, each) for each in graph.items(value)]
        elif name == "null":
            found.setdefault(name, []).append(str(value))
        elif name != str(predicate):
            found[{"title": "titles"}.get(name, name)] = metadata(graph, value)
    return found


def read(path):
    output = CliRunner().invoke(main, ["tag", str(path), "--format", "turtle"]).stdout
    graph = Graph().parse(data=output)
    [node] = graph.subjects(RDF.type, CSVW.Table)
    table = csvw.Table.fromvalue(metadata(graph, node))
    return [list(row.values()) for row in table.iterdicts(fname=path)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["7", "-12", "n/a"], [7, -12, None]),
        (["007", "12", "13"], ["007", "12", "13"]),
        (["1,5", "20,25", ""], [Decimal("1.5"), Decimal("20.25"), None]),
        (["1.200,50", "3,10", "4"], [Decimal("1200.50"), Decimal("3.10"), 4]),
        (["1,200,000", "950", "1,000"], [1_200_000, 950, 1000]),
        (["1.200", "950", "3.400"], ["1.200", "950", "3.400"]),
        (["£5.00", "£6.50", "£7.25"], ["£5.00", "£6.50", "£7.25"]),
        (["31/01/2020", "01/02/2020", "29/02/2020"], [dt.date(2020, 1, 31), dt.date(2020, 2, 1), dt.date(2020, 2, 29)]),
        (["1/31/2020", "2/1/2020", "-"], [dt.date(2020, 1, 31), dt.date(2020, 2, 1), None]),
        (["01/02/2020", "03/04/2020", "05/06/2020"], ["01/02/2020", "03/04/2020", "05/06/2020"]),
        (["2021-02-28", "2021-02-29", "2021-03-01"], ["2021-02-28", "2021-02-29", "2021-03-01"]),
        (
            ["2020-01-02 03:04", "2020-01-02 13:04", ""],
            [dt.datetime(2020, 1, 2, 3, 4), dt.datetime(2020, 1, 2, 13, 4), None],
        ),
        (["Yes", "No", "Yes"], [True, False, True]),
    ],
)
def test_a_column_is_read_to_its_values_or_left_as_text(tmp_path, cells, values):
    path = tmp_path / "table.csv"
    path.write_text("Site;Reading\n" + "".join(f"Site {n};{cell}\n" for n, cell in enumerate(cells)), encoding="utf-8")
    found = [row[1] for row in read(path)]
    # The package gives a date as its midnight.
    assert [
        each.date() if type(wanted) is dt.date else each for each, wanted in zip(found, values, strict=True)
    ] == values


def test_a_title_an_encoding_and_an_empty_column_are_described(tmp_path):
    path = tmp_path / "table.csv"
    lines = ["Bäume nach Größe", "", 'Straße\t\t"Höhe (m)"', "#1 Mühlenweg\t\t12,5", "Schloßallee über Köln\t\t8,25"]
    path.write_bytes("\r\n".join(lines).encode("cp1252"))
    assert read(path) == [["#1 Mühlenweg", None, Decimal("12.5")], ["Schloßallee über Köln", None, Decimal("8.25")]]


@pytest.mark.slow
def test_a_header_with_a_line_break_is_not_read_as_data(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text('Street,"Height\n(m)"\nMill Lane,12\nHigh Street,8\n')
    assert read(path) == [["Mill Lane", "12"], ["High Street", "8"]]


def test_a_total_that_we_left_out_makes_every_column_text(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("Year,Visits\n2019,10\n2020,12\n2021,14\nTotal,36\n")
    assert read(path)[-1] == ["Total", "36"]


@pytest.mark.slow
@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.lists(st.dates(dt.date(1900, 1, 1), dt.date(2099, 1, 1)), min_size=3),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"]),
)
def test_no_date_is_ever_misread(tmp_path_factory, days, layout):
    path = tmp_path_factory.mktemp("dates") / "table.csv"
    path.write_text("Site,Opened\n" + "".join(f"Site {n},{day:{layout}}\n" for n, day in enumerate(days)))
    assert [each if isinstance(each, str) else f"{each:{layout}}" for _, each in read(path)] == [
        f"{day:{layout}}" for day in days
    ]
