import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.bayes.language.parser import as_dag, parse_graph, read_graph
from tagger.bayes.language.writer import write_graph
from tagger.bayes.network.structure import Softmax
from tagger.errors import AutotagError
from tagger.shipped import GRAPHS
from tests.bayes.networks import networks

SPRINKLER = (GRAPHS / "sprinkler.graph").read_text(encoding="utf-8")
TWO = "node A, B: boolean\n"


@pytest.mark.parametrize("path", sorted(GRAPHS.glob("*.graph")), ids=lambda path: path.name)
def test_each_shipped_graph_is_a_dag_that_survives_writing(path):
    network = read_graph(path)
    assert nx.is_directed_acyclic_graph(as_dag(network))
    assert parse_graph(write_graph(network)) == network


def test_the_article_graph_has_its_thirteen_nodes_and_twelve_edges():
    dag = as_dag(read_graph(GRAPHS / "article.graph"))
    assert (len(dag), len(dag.edges)) == (13, 12)
    assert set(dag.predecessors("Money")) == {"£", "$", "€", "Number"}


def test_statements_come_in_any_order_and_lines_continue():
    network = parse_graph("""
        target tag (threshold = .7)
        plate columns {
          softmax tag <- *  (penalty = 2)
          tag -> size,   # a comment
                 words
          previous tag -> tag
          node tag: categorical(time-of-day, "a b")
          node size: mte
          node words: bag(
             weighting = tfidf,
             min_groups = 3
          )
        }""")
    assert (network.threshold, network.plate, network.chained) == (0.7, "columns", True)
    assert network.softmax == Softmax(("size", "words"), 2)
    assert network.node("tag").states == ("time-of-day", "a b")
    assert (network.node("words").parents, network.node("words").min_groups) == (("tag",), 3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    ("old", "new"), [("\n", "\r\n"), ("\n", "\r"), ("\n", " \t\n"), (" -> ", "->"), (" = ", "="), (" ", "\u00a0")]
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, old, new):
    path = tmp_path / "saved.graph"
    path.write_bytes(SPRINKLER.rstrip().replace(old, new).encode(encoding))
    assert read_graph(path) == parse_graph(SPRINKLER)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("node A, B, C: boolean\nA -> B\nB -> C\nC -> A", "line 4: the edges form a cycle: A -> B -> C -> A"),
        (TWO + "A -> A", "line 2: the edges form a cycle: A -> A"),
        ("node rain: boolean\n\nrian -> rain", "line 3: no node 'rian' is declared. Did you mean 'rain'?"),
        (TWO + "A ->", "line 2: expected a name, but the line ends"),
        (TWO + "A B", "line 2: expected ',' or '->', but found 'B'"),
        ("node A: bool", "line 1: 'bool' is not a kind of node"),
        (TWO + "node A: bag", "line 2: the node 'A' is declared twice"),
        ("node A: bag(min_groups = 0)", "line 1: min_groups must be a whole number from 1"),
        ("node A: mte(weighting = unit)", "line 1: 'weighting' is not an option here"),
        (TWO + "node W: bag\nW -> A", "line 3: the bag 'W' cannot be a parent"),
        (TWO + "P(A) = 0.1, 0.99", "line 2: the probabilities add up to 1.09, not 1"),
        (TWO + "P(A) = 0,2, 0,8", "line 2: the row needs one number for each state of A"),
        (TWO + "P(A) = nan, 1", "line 2: each entry must be a number from 0"),
        (TWO + "A -> B\nP(B | A = true) = 1, 0", "line 3: the row P(B | A = false) is missing"),
        (TWO + "A -> B\nP(B | A = wet) = 1, 0", "line 3: A has no state 'wet'"),
        (TWO + "A -> B\nP(B) = 1, 0", "line 3: a row of B must give a state of each parent: A"),
        (TWO + "softmax A <- B", "line 2: a softmax is only for the target"),
        (TWO + "target A\nprevious A -> A", "line 3: an edge from the previous case needs a plate"),
        (TWO + "target A\ntarget B", "line 3: a graph can have only one target"),
        ("plate p {\n" + TWO, "but the file ends"),
        ("plate p {\n" + TWO + "}\nnode C: boolean", "line 4: the node 'C' is outside the plate"),
        ("version one\n" + TWO, "line 1: the version must be a whole number"),
        (
            f"node z, {', '.join('abcdefghijklmnopq')}: boolean\n{', '.join('abcdefghijklmnopq')} -> z",
            "over 16 parents",
        ),
        ("# nothing", "it declares no node"),
    ],
)
def test_errors_give_file_line_and_cause(text, message):
    with pytest.raises(AutotagError) as raised:
        parse_graph(text, "my.graph")
    assert str(raised.value).startswith("my.graph")
    assert message in str(raised.value)


def test_a_file_that_is_not_utf8_is_named(tmp_path):
    (tmp_path / "old.graph").write_bytes("node £: boolean".encode("cp1252"))
    with pytest.raises(AutotagError, match=r"old\.graph: it is not UTF-8"):
        read_graph(tmp_path / "old.graph")


@pytest.mark.slow
@settings(derandomize=True, max_examples=60, deadline=None)
@given(networks(names=st.text(max_size=4) | st.sampled_from(["node", "P", "a->b", "-", "version", "a\tb"])))
def test_any_network_survives_writing(network):
    assert parse_graph(write_graph(network)) == network


@pytest.mark.slow
@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(0, len(SPRINKLER)), st.integers(0, 6), st.text('AB,:|=(){}#"<->*\n 01.PN\\', max_size=4))
def test_a_damaged_file_is_read_or_refused_in_one_line(start, length, inserted):
    try:
        assert parse_graph(SPRINKLER[:start] + inserted + SPRINKLER[start + length :]).nodes
    except AutotagError as error:
        assert "\n" not in str(error)
