"""Parsing RDF from elsewhere. Left to itself, rdflib would open any URL or file that a JSON-LD document names."""

import json
import re
from typing import Any
from urllib.parse import urljoin, urlsplit
from xml.etree import ElementTree

from rdflib import Dataset, Graph

from tagger.download.downloader import Downloader
from tagger.errors import FileError
from tagger.messages import Message
from tagger.sources.documents import Document, fetch_document

MOST_CONTEXTS = 20
_TURTLE = re.compile(r"(?:#.*\n\s*)*(?:@?(?:prefix|base)\s|(?:<[a-z][\w+.-]*:[^\s<>]*>|_:\S+)\s+(?:<|a\s))", re.I)
# The `data.json` of Socrata, ArcGIS and US agencies is JSON-LD only by a context that it often leaves out.
_DATA_JSON = {
    "@vocab": "http://purl.org/dc/terms/",
    "dcat": "http://www.w3.org/ns/dcat#",
    "name": "http://xmlns.com/foaf/0.1/name",
    **{
        term: f"dcat:{term}"
        for term in (
            "dataset",
            "distribution",
            "downloadURL",
            "accessURL",
            "mediaType",
            "keyword",
            "landingPage",
            "theme",
        )
    },
}


def rdf_syntax(document: Document) -> str | None:
    """Judged from the bytes first, since servers label RDF as anything."""
    start = document.start
    if _TURTLE.match(start):
        return "turtle"
    if start.startswith("<"):
        is_rdf = "22-rdf-syntax-ns#" in start or "rdf+xml" in document.content_type
        return "xml" if is_rdf and "<html" not in start.lower() else None
    labelled = "turtle" in document.content_type or urlsplit(document.url).path.endswith((".ttl", ".nt"))
    if start.startswith("{") or (start.startswith("[") and not labelled):
        return "json-ld"
    return "turtle" if labelled else None


def _is_data_json(content: Any) -> bool:
    if not isinstance(content, dict) or not isinstance(content.get("dataset"), list):
        return False
    context = content.get("@context", "project-open-data")
    return isinstance(context, str) and "project-open-data" in context


class RdfReader:
    def __init__(self, downloader: Downloader) -> None:
        self._downloader = downloader
        self._contexts: dict[str, Any] = {}

    def parse(self, document: Document) -> tuple[Graph, bool]:
        """The graph, and whether the document was RDF as it stood."""
        syntax = rdf_syntax(document)
        if syntax is None:
            raise FileError("not-rdf", "This is not Turtle, RDF/XML or JSON-LD.")
        try:
            data: str | bytes = document.body.removeprefix(b"\xef\xbb\xbf")
            content = json.loads(data) if syntax == "json-ld" else None
            if plain := _is_data_json(content):
                data = json.dumps(self._inlined({**(content or {}), "@context": _DATA_JSON}, document.url))
            elif syntax == "json-ld":
                data = json.dumps(self._inlined(content, document.url))
            elif syntax == "xml":
                # ElementTree refuses external entities and bounds the others, which rdflib expands in quadratic time.
                data = ElementTree.tostring(ElementTree.fromstring(data))
            # JSON-LD may put a catalogue in a named graph.
            graph = Dataset(default_union=True)
            graph.parse(data=data, format=syntax, publicID=document.url)
            return graph, not plain
        except FileError:
            raise
        except Exception as error:
            # rdflib's parsers have no error in common.
            detail = " ".join(str(error).split())[:160]
            message = Message("This is not valid {syntax}: {detail}", syntax=str(syntax), detail=str(detail))
            raise FileError("bad-rdf", message) from error

    def _inlined(self, value: Any, base: str) -> Any:
        if isinstance(value, list):
            return [self._inlined(each, base) for each in value]
        if not isinstance(value, dict):
            return value
        own = {
            key: self._context(each, base) if key == "@context" else self._inlined(each, base)
            for key, each in value.items()
            if key != "@import"
        }
        return self._context(value["@import"], base) | own if "@import" in value else own

    def _context(self, context: Any, base: str) -> Any:
        if isinstance(context, list):
            return [self._context(each, base) for each in context]
        if not isinstance(context, str):
            return self._inlined(context, base)
        url = urljoin(base, context)
        if url not in self._contexts:
            if len(self._contexts) >= MOST_CONTEXTS:
                message = Message("The catalogue names more than {count} JSON-LD contexts.", count=MOST_CONTEXTS)
                raise FileError("bad-rdf", message)
            # A context that includes itself finds this.
            self._contexts[url] = {}
            try:
                fetched = fetch_document(self._downloader, url, "application/ld+json, application/json")
            except FileError as error:
                message = Message("Its JSON-LD context could not be fetched. {why}", why=error.message)
                raise FileError(error.kind, message) from error
            self._contexts[url] = self._context(json.loads(fetched.body)["@context"], fetched.url)
        return self._contexts[url]
