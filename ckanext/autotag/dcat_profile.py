"""Adds our findings to ckanext-dcat's RDF. It runs after the profiles that describe the dataset itself."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

from ckan import model
from ckanext.dcat.profiles import CleanedURIRef, RDFProfile
from ckanext.dcat.utils import dataset_uri, resource_uri
from rdflib import DCAT, RDF, Graph, URIRef

from ckanext.autotag.database import savepoint
from ckanext.autotag.dcat_wiring import last_search
from ckanext.autotag.extensions import vocabulary
from ckanext.autotag.logic.access import linkable
from ckanext.autotag.logic.links import visible_series
from ckanext.autotag.logic.restrictions import public_results
from ckanext.autotag.settings import site_address, suffix
from ckanext.autotag.views.caching import keep_private
from tagger.export.rdf.publication import Publication
from tagger.export.rdf.rdflib_graph import add_to_graph
from tagger.iris import safe_iri
from tagger.links.series import Series
from tagger.store.links.reading import Link, load_links
from tagger.tagging.records import TaggedDataset

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Loaded:
    ids: Collection[str]
    tagged: Mapping[str, TaggedDataset]
    links: Mapping[str, Sequence[Link]]
    # With the IRI of each linked dataset that the public may read.
    publication: Publication


# A profile is made anew for each dataset, so what a catalogue's page needs is kept for as long as its graph.
_loaded: WeakKeyDictionary[Graph, _Loaded] = WeakKeyDictionary()


class AutotagProfile(RDFProfile):
    def graph_from_dataset(self, dataset_dict: dict[str, Any], dataset_ref: URIRef) -> None:
        try:
            keep_private()
            self._add(dataset_dict, dataset_ref)
        except Exception:
            log.exception("The RDF of %s goes without its auto-tags", dataset_dict.get("name"))

    def _add(self, package: dict[str, Any], reference: URIRef) -> None:
        identifier = package.get("id", "")
        if self.g not in _loaded or identifier not in _loaded[self.g].ids:
            in_page = (None, RDF.type, DCAT.Catalog) in self.g and identifier in last_search.get()
            _loaded[self.g] = _load(last_search.get() if in_page else [identifier])
        loaded = _loaded[self.g]
        if not (tagged := loaded.tagged.get(identifier)):
            return
        public = loaded.publication.iris
        links = [link for link in loaded.links[identifier] if link.other in public]
        distributions = _distributions(tagged, package.get("resources", []))
        iris = {**{link.other: public[link.other] for link in links}, **distributions, identifier: str(reference)}
        listed = tuple(each for each in tagged.resources if each.resource.id in distributions)
        add_to_graph(
            self.g, reference, replace(tagged, resources=listed), links, replace(loaded.publication, iris=iris)
        )


def _distributions(tagged: TaggedDataset, resources: Sequence[dict[str, Any]]) -> dict[str, str]:
    """The IRIs of the tagged resources that the dataset still has. A harvester may have given them new ids."""
    by_id, by_url = ({each.get(key): each for each in resources} for key in ("id", "url"))
    now = (
        (read.resource.id, by_id.get(read.resource.id) or by_url.get(read.resource.url)) for read in tagged.resources
    )
    return {identifier: str(CleanedURIRef(resource_uri(resource))) for identifier, resource in now if resource}


def _load(ids: Collection[str]) -> _Loaded:
    with savepoint() as db:
        tagged = {each.dataset.id: each for each in public_results(db, ids)}
        links = load_links(db, tagged)
        series: list[Series] = []
        for key in tagged:
            known = any(member.id == key for each in series for member in each.members)
            if not known and any(link.kind == "series" for link in links[key]):
                series += filter(None, [visible_series(db, None, dataset_id=key)])
        others = linkable(db, {link.other for each in links.values() for link in each}, None)
        own_uris = _own_uris(others)
        uris = {
            key: dataset_uri({"id": key, "name": each.name, "uri": own_uris.get(key)}) for key, each in others.items()
        }
        iris = {key: iri for key, uri in uris.items() if (iri := safe_iri(uri))}
        return _Loaded(
            ids, tagged, links, Publication(vocabulary(db), suffix(), site_address(), iris).with_series(series)
        )


def _own_uris(packages: Mapping[str, model.Package]) -> dict[str, str | None]:
    """A harvested dataset keeps the IRI that it has at its source."""
    if "extras" in model.package_table.c:
        return {key: (package.extras or {}).get("uri") for key, package in packages.items()}
    # Before CKAN 2.12, reading `extras` costs a query for each dataset.
    extra = model.package_extra_table.c
    rows = model.Session.query(extra.package_id, extra.value)
    return dict(rows.filter(extra.package_id.in_(packages), extra.key == "uri", extra.state == "active").all())
