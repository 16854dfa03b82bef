from pathlib import Path

import pytest

from tagger.bayes.language.parser import parse_graph, read_graph
from tagger.bayes.network.structure import Node, Row, Softmax
from tagger.errors import AutotagError

SAMPLE = Path(__file__).parent / "v1" / "network.graph"


def test_version_1_opens():
    network = read_graph(SAMPLE)
    assert (network.target, network.threshold, network.chained) == ("tag", 0.6, True)
    assert network.softmax == Softmax(("primitive", "header_words"), 0.5)
    assert network.node("tag").rows == (Row((), (1, 1, 2), counted=True),)
    assert network.node("header_words") == Node("header_words", "bag", parents=("tag",), scale=2, weighting="tfidf")


def test_a_newer_version_is_refused_whatever_its_syntax():
    with pytest.raises(AutotagError, match="format version 2"):
        parse_graph("version 2\nnode A ~ poisson")
