"""A table and its columns in the terms of CSV on the Web."""

import re
from collections.abc import Sequence

from tagger.export.rdf.nodes import Node, Ordered, Typed, expanded, part, safe_iri, segment
from tagger.tagging.results import TaggedColumn, TaggedTable
from tagger.tagging.vocabulary import Vocabulary

# By primitive type. Any other is a string.
_DATATYPES = {
    "integer": "xsd:integer",
    "float": "xsd:decimal",
    "currency": "xsd:decimal",
    "percentage": "xsd:decimal",
    "boolean": "xsd:boolean",
    "date": "xsd:date",
    "datetime": "xsd:dateTime",
    "time": "xsd:time",
    "url": "xsd:anyURI",
}


def table_node(table: TaggedTable, iri: str, url: str, vocabulary: Vocabulary) -> tuple[Node, list[Node]]:
    """The table, and the node of each of its columns."""
    columns = []
    for column, name in zip(table.columns, _names(table.columns), strict=True):
        node = Node(part(iri, f"column-{column.index + 1}"), ("csvw:Column",))
        node.add("csvw:name", name).add("csvw:title", column.header)
        node.add("csvw:datatype", Node(expanded(_DATATYPES.get(column.primitive, "xsd:string"))))
        columns.append(node.add("csvw:propertyUrl", _property(column, vocabulary)))
    schema = Node(None, ("csvw:Schema",)).add("csvw:column", Ordered(columns))
    node = Node(iri, ("csvw:Table",)).add("csvw:url", Typed(url, "xsd:anyURI")).add("dct:title", table.name)
    return node.add("csvw:tableSchema", schema), columns


def _property(column: TaggedColumn, vocabulary: Vocabulary) -> Typed | None:
    known = vocabulary.tags.get(column.tags[0].id) if column.tags else None
    iri = safe_iri(known.property) if known and known.property else None
    return Typed(iri, "csvw:uriTemplate") if iri else None


def _names(columns: Sequence[TaggedColumn]) -> list[str]:
    """CSVW wants names that are unique, fit a URI template and do not start with an underscore."""
    names: dict[str, None] = {}
    for column in columns:
        name = segment(re.sub(r"[\W_]+", " ", column.header or "").strip().replace(" ", "_")) or "column"
        while name in names or name == "column":
            name = f"{name}_{column.index + 1}"
        names[name] = None
    return list(names)
