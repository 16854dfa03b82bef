"""Matching CKAN's datasets and resources with what is stored of them."""

from dataclasses import replace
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
        return tk.url_for(f"{dataset.type}_resource.download", **place, qualified=True)
    has_scheme = not resource.url or urlsplit(resource.url.partition("/")[0]).scheme
    return resource.url if has_scheme else f"http://{resource.url.lstrip('/')}"


def stored_resource(tagged: TaggedDataset | None, resource: model.Resource) -> TaggedResource | None:
    """A harvest may have given it a new id since it was tagged."""
    stored = tagged.resources if tagged else ()
    same_id = [each for each in stored if each.resource.id == resource.id]
    return next(iter(same_id or (each for each in stored if resource.url and each.resource.url == resource.url)), None)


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
    links = {resource_link(package, each) for each in package.resources}
    kept = (each for each in tagged.resources if each.resource.url in links)
    return replace(tagged, dataset=record, resources=tuple(kept))
