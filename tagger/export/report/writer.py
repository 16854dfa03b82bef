"""Writes the report a dataset at a time. The page's script draws it from the records in `contents`."""

import base64
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, TextIO

import jinja2
from markupsafe import Markup

from tagger.coverage.places.maps import map_svg
from tagger.export.rdf.listing import Catalogue
from tagger.export.report.contents import Contents, Record, web_address
from tagger.export.report.parts import Parts
from tagger.export.report.wording import ReportWording
from tagger.languages import language_codes
from tagger.links.cards import Link
from tagger.links.series import Series
from tagger.sources.listing import Gap
from tagger.tagging.records import TaggedDataset
from tagger.tagging.vocabulary import Vocabulary
from tagger.text import fold

# About how many letters of the first datasets a reader without JavaScript gets.
PLAIN_LETTERS = 150_000
# Of each facet, the values that are counted here so that the first view needs no index.
_MOST_COUNTED = 500
_SCRIPTS = ("data.js", "search.js", "facets.js", "lists.js", "dataset.js", "routes.js")
_NUMBER = re.compile(r"\d+")


class Report:
    def __init__(self, folder: Path, vocabulary: Vocabulary, language: str) -> None:
        self._vocabulary, self._language = vocabulary, language
        self._wording = ReportWording(language)
        self._contents = Contents(self._wording, vocabulary)
        self.parts = Parts(folder)
        self._positions: dict[str, Record] = {}
        self._totals: Counter[str] = Counter()
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._years: set[int] = set()
        self._causes: set[str] = set()
        self._plain: list[Record] = []
        self._plain_room = PLAIN_LETTERS

    def add_series(self, series: Series) -> None:
        """Series come before their datasets."""
        self._totals["series"] += 1
        self.parts.add("series", series.id, self._contents.series(series))
        self._positions |= {member.id: self._contents.position(series, member) for member in series.members}

    def add(self, tagged: TaggedDataset, links: Sequence[Link], further: Sequence[Link]) -> None:
        position = self._positions.pop(tagged.dataset.id, None)
        row = self._contents.row(tagged, position["name"] if position else None)
        self.parts.add("rows", _NUMBER.sub(lambda digits: digits[0].zfill(9), fold(row["title"][:200])), row)
        self.parts.add("datasets", row["name"], self._contents.dataset(tagged, links, further, position))
        self._count(tagged, row)
        if self._plain_room > 0 and (size := len(str(row))) < PLAIN_LETTERS:
            self._plain_room -= size
            self._plain.append(row)

    def write(self, page: TextIO, catalogue: Catalogue, gaps: Sequence[Gap]) -> None:
        labels = {each: self._wording.label(each, self._vocabulary) for each in sorted(self._contents.concepts)}
        places = {key: place.label(self._language) for key, place in self._contents.places.items()}
        self._add_concepts(labels)
        self._add_places(places)
        for gap in gaps:
            self.parts.add("gaps", str(gap.reason), (self._wording(gap.reason), gap.failed))
        self.parts.write("names", "rows", "gaps", "terms", "series", "datasets", "maps")

        folder = files(__package__) / "page"
        script = "".join((folder / name).read_text(encoding="utf-8") for name in _SCRIPTS)
        values = {
            "catalogue": catalogue,
            "source": web_address(catalogue.homepage),
            "incomplete": any(gap.failed for gap in gaps),
            "totals": self._totals,
            "plain": self._plain,
            "labels": labels,
            "places": places,
            "overview": self._overview() | {"gaps": len(gaps)},
            "embedded": self.parts.embedded,
            "style": Markup((folder / "report.css").read_text(encoding="utf-8")),
            "script": Markup(script),
            "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        }
        page.writelines(self._environment().get_template("frame.html").generate(values))

    def _count(self, tagged: TaggedDataset, row: Record) -> None:
        coverage, totals, counts = tagged.summary.coverage, self._totals, self._counts
        totals["datasets"] += 1
        totals["tables"] += row["tables"]
        totals["with subjects"] += bool(row["subjects"])
        for entry in row["unread"]:
            totals[entry["group"]] += 1
            self._causes.add(entry["cause"])
        for facet in ("subject", "topic", "tag"):
            counts[facet].update(row[f"{facet}s"])
        if row["publisher"]:
            counts["publisher"][row["publisher"]] += 1
        if coverage.place:
            counts["place"].update(place.id for place in coverage.place.chain)
        self._years.update(coverage.years)

    def _overview(self) -> Record:
        wording = self._wording
        return {
            "locale": str(wording.locale),
            "totals": {name: self._totals[name] for name in ("datasets", "series")},
            "counts": {
                facet: sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:_MOST_COUNTED]
                for facet, counts in self._counts.items()
            },
            "years": [min(self._years), max(self._years)] if self._years else None,
            "causes": {kind: (wording.cause(kind), wording.remedy(kind)) for kind in self._causes},
            "kinds": wording.link_kinds(),
            "parts": self.parts.listed,
        }

    def _add_concepts(self, labels: dict[str, str]) -> None:
        vocabulary = self._vocabulary
        for identifier, label in labels.items():
            tag = vocabulary.tags.get(identifier)
            definition = self._wording.gettext(tag.definition) if tag and tag.definition else ""
            broader = vocabulary.broader(identifier)
            self.parts.add("names", identifier, ("concept", identifier, label, broader, definition))
            named = dict.fromkeys((label, vocabulary.label(identifier), *vocabulary.labels(identifier).values()))
            # A topic's terms are too broad to stand for it: "school" would find all of education.
            terms = vocabulary.terms(identifier) if vocabulary.subject(identifier) else ()
            self.parts.add("terms", identifier, ("concept", identifier, list(named), terms))

    def _add_places(self, labels: dict[str, str]) -> None:
        for key, place in self._contents.places.items():
            self.parts.add("names", key, ("place", key, labels[key], [wider.id for wider in place.wider], ""))
            self.parts.add("terms", key, ("place", key, place.search_names(language_codes()), ()))
        for key in self._contents.mapped:
            self.parts.add("maps", key, {"name": key, "svg": map_svg(self._contents.places[key], None, self._language)})

    def _environment(self) -> jinja2.Environment:
        environment: Any = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__, "page"),
            extensions=["jinja2.ext.i18n"],
            autoescape=True,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.install_gettext_translations(self._wording.catalogue)
        environment.globals["wording"] = self._wording
        return environment
