"""How things are named in one catalogue's RDF."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tagger.export.rdf.nodes import part, safe_iri, segment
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
    # IRIs that datasets and resources already have, by id. They are used as they are.
    iris: Mapping[str, str] = field(default_factory=dict)

    @property
    def scheme(self) -> str:
        return self._on_site("autotag/tag") or f"{URN}tag"

    @property
    def catalogue(self) -> str:
        return self._on_site("") or f"{URN}catalogue"

    def concept(self, identifier: str) -> str:
        return f"{self.scheme}{'/' if self.site else ':'}{segment(identifier)}"

    def publisher(self, name: str) -> str:
        return self._on_site(f"organization/{segment(name)}") or safe_iri(name) or f"{URN}publisher:{segment(name)}"

    def dataset(self, identifier: str) -> str:
        return (
            self.iris.get(identifier)
            or self._on_site(f"dataset/{segment(identifier)}")
            or safe_iri(identifier)
            or f"{URN}dataset:{segment(identifier)}"
        )

    def distribution(self, dataset: str, resource: str, position: int) -> str:
        return (
            self.iris.get(resource)
            or self._on_site(f"dataset/{segment(dataset)}/resource/{segment(resource)}")
            or part(self.dataset(dataset), f"file-{position + 1}")
        )

    def _on_site(self, path: str) -> str | None:
        return safe_iri(f"{self.site.rstrip('/')}/{path}") if self.site else None
