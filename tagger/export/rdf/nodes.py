"""RDF as trees of nodes. Every term is made safe here, so that no text or URL can break a document."""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from urllib.parse import quote

NAMESPACES = {
    "csvw": "http://www.w3.org/ns/csvw#",
    "dcat": "http://www.w3.org/ns/dcat#",
    "dct": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "gsp": "http://www.opengis.net/ont/geosparql#",
    "itsrdf": "http://www.w3.org/2005/11/its/rdf#",
    "oa": "http://www.w3.org/ns/oa#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "schema": "https://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}

# XML cannot hold these even as references.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_HOST = r"(?:[^/?#\s%\[\]]+|\[[0-9a-f:.]+\][:\d]*)(?:[/?#]|$)"
_ABSOLUTE = re.compile(rf"(?:https?|s?ftps?|s3)://{_HOST}|file:///|(?:urn|doi|ark|tag):\S", re.I)
_NOT_IN_IRI = re.compile(r"[^\w.~:/?#\[\]@!$&'()*+,;=%-]+|%(?![0-9A-Fa-f]{2})")


@dataclass(frozen=True, slots=True)
class Typed:
    """A literal with a datatype, such as `xsd:date`."""

    text: str
    datatype: str


@dataclass(frozen=True, slots=True)
class Ordered:
    """An RDF list."""

    members: "list[Node]"


@dataclass(slots=True)
class Node:
    """A resource, blank where it has no IRI. With neither kinds nor values it is only a reference."""

    iri: str | None = None
    kinds: tuple[str, ...] = ()
    values: "list[tuple[str, Value]]" = field(default_factory=list)
    # Described alike wherever it appears, so once in a document is enough.
    shared: bool = False

    def add(self, predicate: str, *values: "Value | None") -> "Node":
        """Add the values that are there: None and blank text are left out."""
        for value in values:
            if isinstance(value, str):
                value = writable(value) if value.strip() else None
            if value is not None:
                self.values.append((predicate, value))
        return self

    @property
    def key(self) -> "Key":
        # One IRI may be described as two things, such as a dataset and its own landing page.
        return self.iri, self.kinds

    @property
    def described(self) -> bool:
        return bool(self.kinds or self.values)


Key = tuple[str | None, tuple[str, ...]]
Value = str | Typed | Ordered | Node


def writable(text: str) -> str:
    return _UNWRITABLE.sub("\ufffd", text)


def safe_iri(address: str) -> str | None:
    """The address with its stray characters escaped, or None where it is no address at all."""
    address = address.strip()
    if not _ABSOLUTE.match(address):
        return None
    head, mark, fragment = _NOT_IN_IRI.sub(lambda stray: segment(stray[0]), address).partition("#")
    return head + mark + fragment.replace("#", "%23")


@lru_cache(maxsize=4096)
def segment(text: str) -> str:
    return quote(text, safe="", errors="replace")


def named(address: str, *kinds: str) -> Node | None:
    iri = safe_iri(address)
    return Node(iri, kinds) if iri else None


def part(iri: str, name: str) -> str:
    """An IRI for a part of something, which resolves to the whole."""
    return f"{iri}{'-' if '#' in iri else '#'}{name}"


def decimal(number: float) -> Typed:
    return Typed(str(round(float(number), 4)), "xsd:decimal")


@cache
def expanded(name: str) -> str:
    prefix, _, local = name.partition(":")
    return NAMESPACES[prefix] + local
