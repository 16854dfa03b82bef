"""What the tagger adds to a dataset's RDF: keywords, themes, coverage, tables, claims and links."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime, timezone
from functools import cache, lru_cache

from pyoxigraph import BlankNode, NamedNode, Triple

from tagger.export.neighbourhood import KIND_LABELS
from tagger.export.rdf.concepts import concept, equivalent, theme
from tagger.export.rdf.coverage import box, period, place
from tagger.export.rdf.csvw import table_node
from tagger.export.rdf.nodes import Description, Node, decimal, labelled, part, term, typed
from tagger.export.rdf.publication import URN, Publication
from tagger.iris import segment
from tagger.links.cards import Link
from tagger.tagging.records import Dataset, TaggedDataset
from tagger.tagging.results import Claim

# The publisher's word on any of these is the only one given.
PUBLISHERS_FIRST = ("dcat:theme", "dct:temporal", "dct:spatial", "dcat:inSeries")
# CKAN's harvester refuses a whole dataset for one keyword that is not like this.
CKAN_TAG = re.compile(r"[\w .-]{2,100}")
_ORIGINS = {
    "model": "Inferred by the model",
    "rule": "Given by a rule",
    "curator": "Accepted by a curator",
    "plugin": "Added by another plugin",
}
# Links and claims are most of a catalogue's statements, so they skip `Node.add`.
_RELATION, _QUALIFIED, _ROLE, _VALUE = map(
    term, ("dct:relation", "dcat:qualifiedRelation", "dcat:hadRole", "rdf:value")
)
_SUBJECT, _TARGET, _BODY, _MOTIVE, _CLASSIFYING, _GENERATED, _CONFIDENCE, _ANNOTATOR = map(
    term,
    (
        *("dct:subject", "oa:hasTarget", "oa:hasBody", "oa:motivatedBy", "oa:classifying"),
        *("prov:wasGeneratedBy", "itsrdf:taConfidence", "itsrdf:taAnnotatorsRef"),
    ),
)


def stated_by(record: Dataset) -> set[str]:
    """Those of `PUBLISHERS_FIRST` that the publisher gave."""
    given = (
        any(map(theme, record.themes)),
        record.coverage.start or record.coverage.end,
        record.coverage.bbox or record.places,
    )
    return {name for name, value in zip(PUBLISHERS_FIRST, given, strict=False) if value}


def add_findings(
    description: Description,
    tagged: TaggedDataset,
    links: Sequence[Link],
    publication: Publication,
    stated: Collection[str],
) -> None:
    summary, dataset = tagged.summary, description.root
    claims = _Claims(description, tagged, publication)
    for claim in summary.claims:
        dataset.add("dcat:keyword", _keyword(claim, publication))
        annotation = claims.make(dataset, claim)
        if other := equivalent(claim.id, publication):
            dataset.add("dct:subject", other)
            annotation.add("oa:hasBody", other)
    if "dcat:theme" not in stated:
        about = (publication.vocabulary.concept(claim.id) for claim in (*summary.subjects, *summary.topics))
        dataset.add("dcat:theme", *map(theme, dict.fromkeys(each.theme for each in about if each and each.theme)))
    if "dct:temporal" not in stated:
        dataset.add("dct:temporal", period(description, summary.coverage))
    if "dct:spatial" not in stated:
        dataset.add("dct:spatial", place(summary.coverage), box(description, summary.coverage))
    if "dcat:inSeries" not in stated and (series := publication.series.get(tagged.dataset.id)):
        before = series.previous(tagged.dataset.id)
        dataset.add("dcat:inSeries", _series(publication.series_iri(series), series.title, str(series.description)))
        dataset.add("dcat:prev", NamedNode(publication.dataset(before.id)) if before else None)
    _add_links(description, links, publication)
    _add_tables(description, tagged, publication, claims)


def _add_links(description: Description, links: Sequence[Link], publication: Publication) -> None:
    others = {link.other: NamedNode(publication.dataset(link.other)) for link in links}
    dataset = description.root.add("dct:relation", *others.values())
    for link in links:
        node, role = description.node(None, "dcat:Relationship"), _role(link.kind)
        description.shared[role] = None
        node.triples += (Triple(node.term, _RELATION, others[link.other]), Triple(node.term, _ROLE, role.root.term))
        node.add("dct:description", link.reason).triples.append(Triple(node.term, _VALUE, decimal(link.score)))
        dataset.triples.append(Triple(dataset.term, _QUALIFIED, node.term))


@lru_cache(maxsize=1024)
def _series(iri: str, title: str, summary: str) -> Description:
    description = Description(iri, "dcat:DatasetSeries")
    description.root.add("dct:title", title).add("dct:description", summary)
    return description


def _keyword(claim: Claim, publication: Publication) -> str | None:
    """A thesaurus's concept and a portal's own keyword go by their words, where CKAN would take those as a tag."""
    if ":" not in claim.id:
        return claim.id + publication.suffix
    keyword = publication.vocabulary.label(claim.id) + publication.suffix
    return keyword if CKAN_TAG.fullmatch(keyword) else None


def _add_tables(description: Description, tagged: TaggedDataset, publication: Publication, claims: "_Claims") -> None:
    for position, read in enumerate(tagged.resources):
        iri = publication.distribution(tagged.dataset.id, read.resource, position)
        # A distribution that is blank at its source stays so.
        label = read.resource.node[2:] if read.resource.node.startswith("_:") else None
        distribution = description.node(BlankNode(label) if label else NamedNode(iri))
        for number, table in enumerate(read.tables, 1):
            name = part(iri, f"table-{number}")
            node, columns = table_node(description, table, name, read.resource, publication.vocabulary)
            distribution.add("dct:hasPart", node)
            for column, described in zip(table.columns, columns, strict=True):
                for claim in column.tags:
                    claims.make(described, claim)


@cache
def _role(kind: str) -> Description:
    return labelled(f"{URN}role:{segment(kind)}", "dcat:Role", "rdfs:label", KIND_LABELS[kind])


class _Claims:
    """One dataset's annotations, which share the description of each origin."""

    def __init__(self, description: Description, tagged: TaggedDataset, publication: Publication) -> None:
        self._description, self._tagged, self._publication = description, tagged, publication
        self._activities: dict[str, Node] = {}
        self._agent = labelled(f"{URN}software", "prov:SoftwareAgent", "rdfs:label", "ckanext-autotag")

    def make(self, target: Node, claim: Claim) -> Node:
        if claim.origin not in self._activities:
            self._activities[claim.origin] = self._activity(claim.origin)
        body = concept(claim.id, self._publication)
        self._description.shared[body] = None
        name = part(target.term.value, f"tag-{segment(claim.id)}")
        target.triples.append(Triple(target.term, _SUBJECT, body.root.term))
        annotation = self._description.node(name, "oa:Annotation")
        annotation.triples += (
            Triple(name, _TARGET, target.term),
            Triple(name, _BODY, body.root.term),
            Triple(name, _MOTIVE, _CLASSIFYING),
            Triple(name, _GENERATED, self._activities[claim.origin].term),
            Triple(name, _CONFIDENCE, decimal(claim.probability)),
            Triple(name, _ANNOTATOR, self._agent.root.term),
        )
        return annotation

    def _activity(self, origin: str) -> Node:
        tagged = self._tagged
        node = self._description.node(part(self._description.iri, f"by-{origin}"), "prov:Activity")
        node.add("rdfs:label", _ORIGINS[origin]).add("prov:wasAssociatedWith", self._agent)
        if origin == "model":
            iri = f"{URN}model:{segment(tagged.model)}"
            node.add("prov:used", labelled(iri, "prov:Entity", "dct:identifier", tagged.model))
        if tagged.tagged_at:
            ended = datetime.fromtimestamp(tagged.tagged_at, timezone.utc).isoformat(timespec="seconds")
            node.add("prov:endedAtTime", typed(ended, "xsd:dateTime"))
        return node
