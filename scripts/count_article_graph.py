"""Count the CPTs of graphs/article.graph again, from the cells of labelled tables.

python scripts/count_article_graph.py CORPUS/columns/train.csv
"""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import numpy as np

from tagger.bayes.language.parser import read_graph
from tagger.bayes.language.writer import write_graph
from tagger.bayes.network.cases import Case
from tagger.bayes.network.learner import learn
from tagger.bayes.network.listing import listed_rows
from tagger.bayes.network.structure import Row
from tagger.primitives.texts import trimmed
from tagger.primitives.types import PRIMITIVES
from tagger.shipped import GRAPHS
from tagger.tagging.vocabulary import shipped_vocabulary
from tagger.training.labelled import LabelledTable, read_labelled

GRAPH = GRAPHS / "article.graph"
CELLS_A_COLUMN = 10
LABELLED = {
    "LatLon": {"latitude", "longitude"},
    "Date": {"date"},
    "Money": {"money"},
    "PostCode": {"postcode"},
    "Name": {"person-name"},
    "Location": {"location"},
}


def cell_facts(labelled: LabelledTable) -> Iterator[dict[str, bool]]:
    for index, cells in zip(labelled.table.indexes, labelled.table.sample, strict=True):
        if label := labelled.labels.get(index):
            tags = {label.tag, *shipped_vocabulary().broader(label.tag)}
            texts = trimmed(cells[:CELLS_A_COLUMN])
            fits = [texts.matching(PRIMITIVES[name].pattern) for name in ("integer", "float", "currency")]
            for text, (whole, decimal, priced) in zip(texts.array.to_pylist(), np.transpose(fits), strict=True):
                if text:
                    number = whole or decimal or priced
                    facts = {"Int": whole, "Float": decimal and not whole, "Number": number, "String": not number}
                    signs = {sign: sign in text for sign in "£$€"}
                    yield facts | signs | {node: bool(tags & wanted) for node, wanted in LABELLED.items()}


def main(labels: Path) -> None:
    tables = read_labelled([labels], shipped_vocabulary())
    kinds = Counter(tuple(facts.items()) for table in tables for facts in cell_facts(table))
    cases = [Case({node: str(fact).lower() for node, fact in kind}, weight=count) for kind, count in kinds.items()]
    network = read_graph(GRAPH)
    network = replace(network, nodes=tuple(replace(node, rows=()) for node in network.nodes))
    learnt = learn(network, cases)

    def rows(name: str) -> tuple[Row, ...]:
        reached = (row for row in listed_rows(network, learnt, name) if row.cases)
        return tuple(Row(tuple(row.given.values()), tuple((row.counts or {}).values()), True) for row in reached)

    counted = replace(network, nodes=tuple(replace(node, rows=rows(node.name)) for node in network.nodes))
    comments = takewhile(lambda line: line.startswith("#"), GRAPH.read_text(encoding="utf-8").splitlines(True))
    GRAPH.write_text("".join(comments) + write_graph(counted), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
