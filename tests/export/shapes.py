from pathlib import Path

import pyshacl
import pytest
from rdflib import SH, Graph

CHECKOUT = Path(__file__).parents[2]


def own_shapes():
    return Graph().parse(CHECKOUT / "docs/rdf-shapes.ttl")


def official_shapes():
    paths = sorted((CHECKOUT.parent / "shared/standards").glob("dcat-ap-3*.ttl"))
    if not paths:
        pytest.skip("The DCAT-AP shapes are not in ../shared/standards")
    shapes = Graph()
    for path in paths:
        shapes.parse(path)
    return shapes


def violations(graph, shapes):
    _, report, _ = pyshacl.validate(graph, shacl_graph=shapes, inference="none")
    return sorted(str(message) for message in report.objects(None, SH.resultMessage))
