"""Writes the report a dataset at a time.

The first datasets are plain HTML, readable without scripts. The rest are the same HTML, compressed in chunks that
the page unpacks one at a time, so that a browser holds only a line of index for each dataset.
"""

import base64
import gzip
import hashlib
import json
from collections.abc import Sequence
from functools import partial
from importlib.resources import files
from typing import Any, TextIO

import jinja2
from markupsafe import Markup

from tagger.errors import is_not_a_table
from tagger.export.neighbourhood import KIND_LABELS, neighbourhood_svg
from tagger.iris import safe_iri
from tagger.links.cards import Link
from tagger.tagging.records import TaggedDataset
from tagger.tagging.results import percent
from tagger.tagging.vocabulary import Vocabulary

PLAIN_DATASETS = 400
CHUNK_DATASETS = 100
# A dataset with more has them all in its RDF.
MOST_COLUMNS_SHOWN = 2000
_SUMMARY_LETTERS = 240


class Report:
    def __init__(
        self, out: TextIO, vocabulary: Vocabulary, title: str, source: str, gaps: Sequence[str], language: str = "en"
    ) -> None:
        self._out = out
        self._count = 0
        self._rows: list[dict[str, Any]] = []
        self._articles: list[str] = []
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__, "page"), autoescape=True, trim_blocks=True, lstrip_blocks=True
        )
        environment.filters |= {
            "web_address": _web_address,
            "percent": percent,
            "label": partial(vocabulary.label, language=language),
        }
        environment.globals |= {"neighbourhood_svg": neighbourhood_svg, "kinds": KIND_LABELS, "language": language}
        self._dataset = environment.get_template("dataset.html")
        frame: Any = environment.get_template("frame.html").module
        self._frame = frame
        page = files(__package__) / "page"
        self._script = (page / "report.js").read_text(encoding="utf-8")
        self._concepts = {
            identifier: (concept.label, concept.definition)
            for identifier, concept in {**vocabulary.tags, **vocabulary.topics}.items()
        }
        script_hash = base64.b64encode(hashlib.sha256(self._script.encode()).digest()).decode()
        style = Markup((page / "report.css").read_text(encoding="utf-8"))
        out.write(self._frame.opening(title, source, gaps, style, script_hash))

    def add(self, tagged: TaggedDataset, links: Sequence[Link]) -> None:
        article = self._dataset.render(tagged=tagged, links=links, most_columns=MOST_COLUMNS_SHOWN)
        self._count += 1
        if self._count <= PLAIN_DATASETS:
            self._out.write(article)
        else:
            self._articles.append(article)
        self._rows.append(_index_row(tagged, links))
        if len(self._rows) == CHUNK_DATASETS:
            self._write_chunk()

    def close(self) -> None:
        self._write_chunk()
        self._out.write(self._frame.closing(max(self._count - PLAIN_DATASETS, 0), self._concepts, Markup(self._script)))

    def _write_chunk(self) -> None:
        self._out.write(self._frame.chunk(_packed(self._rows), _packed(self._articles)))
        self._rows, self._articles = [], []


def _index_row(tagged: TaggedDataset, links: Sequence[Link]) -> dict[str, Any]:
    record, summary = tagged.dataset, tagged.summary
    return {
        "name": record.name,
        "title": record.title or record.name,
        "publisher": record.publisher_title or record.publisher,
        "summary": record.description[:_SUMMARY_LETTERS],
        "words": " ".join((*record.keywords, *summary.column_names, *summary.column_tags)),
        "tags": [claim.id for claim in summary.tags],
        "topics": [claim.id for claim in summary.topics],
        "years": summary.coverage.year_runs(),
        "all_years": " ".join(map(str, summary.coverage.years)),
        "tables": sum(len(each.tables) for each in tagged.resources),
        "links": len(links),
        "failures": [
            (each.resource.name or each.resource.url, each.failure.kind, each.failure.message)
            for each in tagged.resources
            if each.failure and not is_not_a_table(each.failure.kind)
        ],
    }


def _packed(content: object) -> Markup:
    return Markup(base64.b64encode(gzip.compress(json.dumps(content).encode(), compresslevel=6, mtime=0)).decode())


def _web_address(url: str) -> str | None:
    iri = safe_iri(url)
    return iri if iri and iri.lower().startswith(("http://", "https://")) else None
