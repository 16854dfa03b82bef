"""A SKOS thesaurus as a vocabulary. Its concepts stay packed until one is asked for."""

import gzip
import hashlib
import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, cast

import msgspec

from tagger.errors import AutotagError
from tagger.formats import check_version
from tagger.languages import ENGLISH, language_code
from tagger.tagging.vocabulary import SubjectConcept

VERSION = 1
SKOS, SKOS_XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_DEPRECATED = "http://www.w3.org/2002/07/owl#deprecated"
_LABELS = {
    space + name: name == "prefLabel" for space in (SKOS, SKOS_XL) for name in ("prefLabel", "altLabel", "hiddenLabel")
}
_NOT_CONCEPTS = {SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")}
_LONGEST_LABEL = 200
_XML = re.compile(rb"<(\?xml|!DOCTYPE|!--|(\w+:)?RDF\s)")

# By language, which is empty for labels that state none: the preferred label or "", then the others.
Wordings = dict[str, list[str]]


@dataclass(frozen=True)
class _Packed:
    version: int
    concepts: dict[str, msgspec.Raw]


class Thesaurus(Mapping[str, SubjectConcept]):
    def __init__(self, packed: bytes) -> None:
        self.packed = packed
        content = msgspec.msgpack.decode(packed, type=_Packed)
        check_version("The thesaurus", content.version, VERSION)
        self._concepts = content.concepts

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(self.packed).hexdigest()[:16]

    def __len__(self) -> int:
        return len(self._concepts)

    def __iter__(self) -> Iterator[str]:
        return iter(self._concepts)

    def __getitem__(self, iri: str) -> SubjectConcept:
        wordings = self.wordings(iri)
        labels = {code: texts[0] for code, texts in wordings.items() if texts[0]}
        label = labels.get(ENGLISH) or labels.get("") or next(iter(labels.values()))
        labels.pop("", None)
        terms = {code: tuple(texts[1:]) for code, texts in wordings.items()}
        return SubjectConcept(label, uri=iri, labels=labels, terms=terms)

    def wordings(self, iri: str) -> Wordings:
        return msgspec.msgpack.decode(self._concepts[iri])


def read_thesaurus(path: Path, languages: Collection[str] = ()) -> Thesaurus:
    """From SKOS or SKOS-XL in any RDF syntax, perhaps gzipped. With `languages`, labels in others are dropped."""
    concepts: dict[str, Wordings] = defaultdict(dict)
    # SKOS-XL makes each label a resource, whose text may come before or after its use.
    forms: dict[str, tuple[str, str]] = {}
    uses: list[tuple[str, bool, str]] = []
    typed, dropped = set(), set()

    def add(iri: str, preferred: bool, text: str, tag: str) -> None:
        code, text = tag and (language_code(tag) or tag), " ".join(text.replace("\0", "").split())
        if 0 < len(text) <= _LONGEST_LABEL and (not languages or not code or code in languages):
            texts = concepts[iri].setdefault(code, [""])
            if preferred and not texts[0]:
                texts[0] = text
            else:
                texts.append(text)

    for subject, named, predicate, value, tag in _statements(path):
        if predicate == SKOS_XL + "literalForm":
            forms[subject] = value, tag or ""
        elif not named:
            continue
        elif predicate in _LABELS and tag is None:
            uses.append((subject, _LABELS[predicate], value))
        elif predicate in _LABELS:
            add(subject, _LABELS[predicate], value, tag or "")
        elif predicate == _TYPE and value == SKOS + "Concept":
            typed.add(subject)
        elif (predicate == _TYPE and value in _NOT_CONCEPTS) or (predicate == _DEPRECATED and value in ("true", "1")):
            dropped.add(subject)
    for iri, preferred, label in uses:
        if label in forms:
            add(iri, preferred, *forms[label])
    packed = {
        iri: msgspec.Raw(msgspec.msgpack.encode({code: list(dict.fromkeys(each)) for code, each in wordings.items()}))
        for iri, wordings in sorted(concepts.items())
        if iri not in dropped and (iri in typed or not typed) and any(texts[0] for texts in wordings.values())
    }
    if not packed:
        raise AutotagError(
            f"{path} has no SKOS concept with a preferred label{' in those languages' * bool(languages)}."
        )
    return Thesaurus(msgspec.msgpack.encode(_Packed(VERSION, packed)))


def _statements(path: Path) -> Iterator[tuple[str, bool, str, str, str | None]]:
    """Subject, whether it has an IRI, predicate, object, and the object's language, which is None for a resource."""
    from pyoxigraph import Literal, NamedNode, RdfFormat, parse

    wanted = {*_LABELS, SKOS_XL + "literalForm", _TYPE, _DEPRECATED}
    try:
        with cast(IO[bytes], (gzip.open if path.suffix == ".gz" else open)(path, "rb")) as file:
            start = file.read(1024)
            file.seek(3 if start.startswith(b"\xef\xbb\xbf") else 0)
            start = start.removeprefix(b"\xef\xbb\xbf").lstrip()
            if start.startswith(b"PK"):
                raise AutotagError(f"{path} is a zip archive. Unpack it, and give the file inside.")
            # Thesauri are saved under any ending, and TriG includes Turtle and N-Triples.
            syntax = RdfFormat.RDF_XML if _XML.match(start) else RdfFormat.TRIG
            if re.match(rb"(\[\s*)?\{", start):
                syntax = RdfFormat.JSON_LD
            elif ".nq" in path.suffixes:
                syntax = RdfFormat.N_QUADS
            for subject, predicate, value, _ in parse(
                file, syntax, base_iri="https://thesaurus.invalid/", lenient=True
            ):
                if predicate.value in wanted and hasattr(value, "value"):
                    tag = (value.language or "") if isinstance(value, Literal) else None
                    yield subject.value, isinstance(subject, NamedNode), predicate.value, value.value, tag
    except (SyntaxError, ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise AutotagError(f"{path} cannot be read as RDF: {error}") from error
