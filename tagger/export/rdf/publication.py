"""How things are named in one catalogue's RDF."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from tagger.export.rdf.nodes import Description, part
from tagger.iris import safe_iri, segment
from tagger.links.series import Series
from tagger.tagging.records import Resource
from tagger.tagging.vocabulary import Vocabulary

# For things that are the same on every portal, and for everything where there is no portal.
URN = "urn:autotag:"


@dataclass(frozen=True)
class Publication:
    vocabulary: Vocabulary
    # Marks a keyword as generated.
    suffix: str = "-auto"
    # The address of the CKAN portal, where there is one.
    site: str = ""
    # IRIs that datasets and resources already have, by id.
    iris: Mapping[str, str] = field(default_factory=dict)
    # That of the report beside it. RDF has labels in every language.
    language: str = "en"
    # The series of each dataset that is in one, by the dataset's id.
    series: Mapping[str, Series] = field(default_factory=dict, repr=False)
    # Each concept is described once, when it is first needed.
    concepts: dict[str, Description] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def scheme(self) -> str:
        return self._on_site("autotag/tag") or f"{URN}tag"

    @property
    def catalogue(self) -> str:
        return self._on_site("") or f"{URN}catalogue"

    def concept(self, identifier: str) -> str:
        return f"{self.scheme}{'/' if self.site else ':'}{segment(identifier)}"

    def with_series(self, series: Iterable[Series | None]) -> "Publication":
        return replace(self, series={member.id: each for each in series if each for member in each.members})

    def series_iri(self, series: Series) -> str:
        return self._on_site(f"autotag/series/{series.id}") or f"{URN}series:{series.id}"

    def publisher(self, name: str) -> str:
        return self._on_site(f"organization/{segment(name)}") or safe_iri(name) or f"{URN}publisher:{segment(name)}"

    def dataset(self, identifier: str) -> str:
        return (
            safe_iri(self.iris.get(identifier, ""))
            or (self.site and self._on_site(f"dataset/{segment(identifier)}"))
            or safe_iri(identifier)
            or f"{URN}dataset:{segment(identifier)}"
        )

    def distribution(self, dataset: str, resource: Resource, position: int) -> str:
        return (
            safe_iri(self.iris.get(resource.id, resource.node))
            or (self.site and self._on_site(f"dataset/{segment(dataset)}/resource/{segment(resource.id)}"))
            or part(self.dataset(dataset), f"file-{position + 1}").value
        )

    def _on_site(self, path: str) -> str | None:
        return safe_iri(f"{self.site.rstrip('/')}/{path}") if self.site else None
