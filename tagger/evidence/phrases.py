"""Evidence in plain words."""

from tagger.evidence.nodes import NODES
from tagger.evidence.observation import ColumnObservation, Observed


def phrase(node: str, value: Observed, column: ColumnObservation) -> str | None:
    """Why a node speaks for a tag, or None where it has nothing worth saying. Nodes may share a phrase.

    `value` is the node's state or number, or the heaviest words of a bag. Only `value_words` quotes cells, and only
    the words that it is given.
    """
    return NODES[node].phrase(value, column) if node in NODES and value != () else None
