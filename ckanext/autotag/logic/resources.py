"""Matching CKAN's datasets and resources with what is stored of them."""

from dataclasses import replace
from datetime import timezone
from typing import Any
from urllib.parse import urlsplit

from ckan import model
from ckan.lib.munge import munge_filename
from ckan.plugins import toolkit as tk

from tagger.tagging.records import TaggedDataset, TaggedResource


def resource_link(dataset: Any, resource: Any) -> str:
    """The address that CKAN shows for a resource."""
    if resource.url_type == "upload":
        name = munge_filename(resource.url.rpartition("/")[2])
        place = {"id": dataset.id, "resource_id": resource.id, "filename": name}
        return tk.url_for(f"{dataset.type}_resource.download", **place, qualified=True, locale="default")
    has_scheme = not resource.url or urlsplit(resource.url.partition("/")[0]).scheme
    return resource.url if has_scheme else f"http://{resource.url.lstrip('/')}"


def stored_resource(tagged: TaggedDataset | None, resource: model.Resource) -> TaggedResource | None:
    """A harvest may have given it a new id since it was tagged."""
    stored = tagged.resources if tagged else ()
    same_id = [each for each in stored if each.resource.id == resource.id]
    return next(iter(same_id or (each for each in stored if resource.url and each.resource.url == resource.url)), None)


def is_replaced(stored: TaggedResource, resource: model.Resource) -> bool:
    """Whether it has been given another file since it was read. Ask only while its dataset is queued."""
    link = resource_link(resource.package, resource)
    if _identity(stored.resource.id, stored.resource.url) != _identity(resource.id, link):
        return True
    uploaded = resource.last_modified if resource.url_type == "upload" else None
    return bool(uploaded and stored.read_at and uploaded.replace(tzinfo=timezone.utc).timestamp() > stored.read_at)


def _identity(resource_id: str, link: str) -> str:
    before, marker, name = link.rpartition(f"/resource/{resource_id}/download/")
    return marker + name if before else link


def as_now_listed(tagged: TaggedDataset, package: model.Package) -> TaggedDataset:
    """Without the words and files that an editor has withdrawn since a worker last saw the dataset."""
    stored = tagged.dataset
    keywords = {tag.name for tag in package.get_tags()}
    record = replace(
        stored,
        title=package.title or package.name,
        description=package.notes or "",
        keywords=tuple(each for each in stored.keywords if each in keywords),
    )
    # An upload's address changes with the site's, so it is known by its id.
    links = {each.id: resource_link(package, each) for each in package.resources}
    links = {_identity(identifier, link): link for identifier, link in links.items()}
    now = ((each, links.get(_identity(each.resource.id, each.resource.url))) for each in tagged.resources)
    kept = (replace(each, resource=replace(each.resource, url=link)) for each, link in now if link is not None)
    return replace(tagged, dataset=record, resources=tuple(kept))
