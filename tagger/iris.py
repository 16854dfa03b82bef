"""Making addresses and text safe for RDF, so that none can break a document."""

import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote

from pyoxigraph import NamedNode

from tagger.text import NOT_IN_XML

# Stands for a dataset in the statements that are kept of it, since it may be blank at its source.
THIS_DATASET = NamedNode("urn:autotag:this")
_HOST = r"(?:[^/?#\s%\[\]]+|\[[0-9a-f:.]+\][:\d]*)(?=[/?#]|$)"
_START = re.compile(rf"(?:https?|s?ftps?|s3)://{_HOST}|file:///|(?:urn|doi|ark|tag):(?=\S)", re.I)
_NOT_IN_IRI = re.compile(r"[^\w.~:/?#@!$&'()*+,;=%-]+|[\uf8ff-\U0010ffff]+|%(?![0-9A-Fa-f]{2})")
_PLAIN = re.compile(r"[\w.:/-]*", re.ASCII)


def writable(words: str) -> str:
    return words if words.isprintable() else NOT_IN_XML.sub("\ufffd", words)


@lru_cache(maxsize=512)
def safe_iri(address: str) -> str | None:
    """The address with its stray characters escaped, or None where it is no address at all."""
    if start := _START.match(address := address.strip()):
        rest = address[start.end() :]
        if not _PLAIN.fullmatch(rest):
            rest = _NOT_IN_IRI.sub(lambda stray: segment(stray[0]), rest)
        head, mark, fragment = rest.partition("#")
        with suppress(ValueError):
            return NamedNode(start[0] + head + mark + fragment.replace("#", "%23")).value
    return None


def reference(address: str) -> NamedNode | None:
    iri = safe_iri(address)
    return NamedNode(iri) if iri else None


@lru_cache(maxsize=512)
def segment(words: str) -> str:
    return words if words.isascii() and words.isidentifier() else quote(words, safe="", errors="replace")
