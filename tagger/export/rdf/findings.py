"""What the tagger adds to a dataset's RDF: keywords, themes, coverage, tables, claims and links."""

from collections.abc import Collection, Sequence
from datetime import datetime, timezone

from tagger.export.neighbourhood import KIND_LABELS
from tagger.export.rdf.concepts import concept, theme
from tagger.export.rdf.coverage import box, period
from tagger.export.rdf.csvw import table_node
from tagger.export.rdf.nodes import Node, Typed, decimal, part, safe_iri, segment
from tagger.export.rdf.publication import URN, Publication
from tagger.links.cards import Link
from tagger.tagging.records import TaggedDataset
from tagger.tagging.results import Claim

# The publisher's word on any of these is the only one given.
PUBLISHERS_FIRST = ("dcat:theme", "dct:temporal", "dct:spatial")
_ORIGINS = {
    "model": "Inferred by the model",
    "rule": "Given by a rule",
    "curator": "Accepted by a curator",
    "plugin": "Added by another plugin",
}


def findings(
    tagged: TaggedDataset, links: Sequence[Link], publication: Publication, stated: Collection[str] = ()
) -> list[Node]:
    """The dataset's node first. `stated` has those of `PUBLISHERS_FIRST` that the publisher gave."""
    summary = tagged.summary
    dataset = Node(publication.dataset(tagged.dataset.id))
    claims = _Claims(tagged, publication)
    own = (*summary.tags, *summary.topics)
    dataset.add("dcat:keyword", *(claim.id + publication.suffix for claim in own))
    for claim in own:
        claims.make(dataset, claim)
    if "dcat:theme" not in stated:
        topics = (publication.vocabulary.topics.get(claim.id) for claim in summary.topics)
        dataset.add("dcat:theme", *map(theme, dict.fromkeys(t.theme for t in topics if t and t.theme)))
    if "dct:temporal" not in stated:
        dataset.add("dct:temporal", period(summary.coverage))
    if "dct:spatial" not in stated:
        dataset.add("dct:spatial", box(summary.coverage))
    for other in dict.fromkeys(link.other for link in links):
        dataset.add("dct:relation", Node(publication.dataset(other)))
    dataset.add("dcat:qualifiedRelation", *(_relationship(link, publication) for link in links))
    return [dataset, *_distributions(tagged, publication, claims), *claims.annotations]


def _distributions(tagged: TaggedDataset, publication: Publication, claims: "_Claims") -> list[Node]:
    nodes = []
    for position, read in enumerate(tagged.resources):
        iri = publication.distribution(tagged.dataset.id, read.resource.id, position)
        distribution = Node(iri)
        for number, table in enumerate(read.tables, 1):
            url = safe_iri(read.resource.url) or iri
            node, columns = table_node(table, part(iri, f"table-{number}"), url, publication.vocabulary)
            distribution.add("dct:hasPart", node)
            for column, described in zip(table.columns, columns, strict=True):
                for claim in column.tags:
                    claims.make(described, claim)
        if distribution.described:
            nodes.append(distribution)
    return nodes


def _relationship(link: Link, publication: Publication) -> Node:
    role = Node(f"{URN}role:{segment(link.kind)}", ("dcat:Role",), shared=True).add(
        "rdfs:label", KIND_LABELS[link.kind]
    )
    node = Node(None, ("dcat:Relationship",)).add("dct:relation", Node(publication.dataset(link.other)))
    return node.add("dcat:hadRole", role).add("dct:description", link.reason).add("rdf:value", decimal(link.score))


class _Claims:
    """One dataset's annotations, which share the description of each concept and origin."""

    def __init__(self, tagged: TaggedDataset, publication: Publication) -> None:
        self.annotations: list[Node] = []
        self._tagged = tagged
        self._publication = publication
        self._concepts: dict[str, Node] = {}
        self._activities: dict[str, Node] = {}
        self._agent = Node(f"{URN}software", ("prov:SoftwareAgent",), shared=True).add("rdfs:label", "ckanext-autotag")
        self._motive = Node("http://www.w3.org/ns/oa#classifying")

    def make(self, target: Node, claim: Claim) -> None:
        if claim.id not in self._concepts:
            self._concepts[claim.id] = concept(claim.id, self._publication)
        if claim.origin not in self._activities:
            self._activities[claim.origin] = self._activity(claim.origin)
        target.add("dct:subject", self._concepts[claim.id])
        node = Node(part(str(target.iri), f"tag-{segment(claim.id)}"), ("oa:Annotation",))
        node.add("oa:hasTarget", Node(target.iri)).add("oa:hasBody", self._concepts[claim.id])
        node.add("oa:motivatedBy", self._motive).add("prov:wasGeneratedBy", self._activities[claim.origin])
        node.add("itsrdf:taConfidence", decimal(claim.probability)).add("itsrdf:taAnnotatorsRef", self._agent)
        self.annotations.append(node)

    def _activity(self, origin: str) -> Node:
        tagged = self._tagged
        node = Node(part(self._publication.dataset(tagged.dataset.id), f"by-{origin}"), ("prov:Activity",))
        node.add("rdfs:label", _ORIGINS[origin]).add("prov:wasAssociatedWith", self._agent)
        if origin == "model":
            model = Node(f"{URN}model:{segment(tagged.model)}", ("prov:Entity",), shared=True)
            node.add("prov:used", model.add("dct:identifier", tagged.model))
        if tagged.tagged_at:
            ended = datetime.fromtimestamp(tagged.tagged_at, timezone.utc).isoformat(timespec="seconds")
            node.add("prov:endedAtTime", Typed(ended, "xsd:dateTime"))
        return node
