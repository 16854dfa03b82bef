"""The three syntaxes, written one node at a time. rdflib needs a whole graph in memory, and is far slower."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any

from tagger.export.rdf.nodes import NAMESPACES, Node, Ordered, Typed, Value, expanded

_json = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True)
class Syntax:
    """`write` describes a node and the blank nodes under it. It only refers to those that have an IRI."""

    extension: str
    media_type: str
    opening: str
    write: Callable[[Node], str]
    separator: str
    closing: str


def _turtle(node: Node) -> str:
    return f"<{node.iri}> {_turtle_values(node, _NEXT_LINE)} .\n"


_NEXT_LINE = " ;\n    "


def _turtle_values(node: Node, separator: str) -> str:
    kinds = [f"a {kind}" for kind in node.kinds]
    return separator.join(kinds + [f"{predicate} {_turtle_term(value)}" for predicate, value in node.values])


def _turtle_term(value: Value) -> str:
    if isinstance(value, Node):
        return f"<{value.iri}>" if value.iri else f"[ {_turtle_values(value, ' ; ')} ]"
    if isinstance(value, Ordered):
        return f"( {' '.join(map(_turtle_term, value.members))} )"
    # Turtle's string escapes include all of JSON's.
    return _json(value) if isinstance(value, str) else f"{_json(value.text)}^^{value.datatype}"


def _json_object(node: Node) -> dict[str, Any]:
    found: dict[str, Any] = {"@id": node.iri} if node.iri else {}
    if node.kinds:
        found["@type"] = node.kinds
    for predicate, value in node.values:
        found.setdefault(predicate, []).append(_json_term(value))
    return found


def _json_term(value: Value) -> Any:
    if isinstance(value, Node):
        return {"@id": value.iri} if value.iri else _json_object(value)
    if isinstance(value, Ordered):
        return {"@list": [_json_term(member) for member in value.members]}
    return value if isinstance(value, str) else {"@value": value.text, "@type": value.datatype}


def _xml(node: Node) -> str:
    about = f' rdf:about="{escape(node.iri)}"' if node.iri else ""
    kinds = [f'  <rdf:type rdf:resource="{expanded(kind)}"/>\n' for kind in node.kinds]
    values = [f"  {_xml_element(predicate, value)}\n" for predicate, value in node.values]
    return f"<rdf:Description{about}>\n{''.join(kinds + values)}</rdf:Description>"


def _xml_element(name: str, value: Value) -> str:
    if isinstance(value, Node):
        return f'<{name} rdf:resource="{escape(value.iri)}"/>' if value.iri else f"<{name}>{_xml(value)}</{name}>"
    if isinstance(value, Ordered):
        members = "".join(f'<rdf:Description rdf:about="{escape(str(each.iri))}"/>' for each in value.members)
        return f'<{name} rdf:parseType="Collection">{members}</{name}>'
    datatype = f' rdf:datatype="{expanded(value.datatype)}"' if isinstance(value, Typed) else ""
    # A parser would read a bare carriage return as a line feed.
    text = escape(value.text if isinstance(value, Typed) else value, quote=False).replace("\r", "&#13;")
    return f"<{name}{datatype}>{text}</{name}>"


_PREFIXES = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in NAMESPACES.items())
_XMLNS = "".join(f'\n  xmlns:{prefix}="{iri}"' for prefix, iri in NAMESPACES.items())

# By rdflib's names for them.
SYNTAXES = {
    "turtle": Syntax("ttl", "text/turtle", f"{_PREFIXES}\n", _turtle, "\n", ""),
    "json-ld": Syntax(
        "jsonld",
        "application/ld+json",
        f'{{"@context": {_json(NAMESPACES)},\n"@graph": [\n',
        lambda node: _json(_json_object(node)),
        ",\n",
        "\n]}\n",
    ),
    "xml": Syntax(
        "rdf",
        "application/rdf+xml",
        f'<?xml version="1.0" encoding="utf-8"?>\n<rdf:RDF{_XMLNS}>\n',
        _xml,
        "\n",
        "\n</rdf:RDF>\n",
    ),
}
BY_EXTENSION = {syntax.extension: name for name, syntax in SYNTAXES.items()}
