"""A ckanext-harvest harvester for a web index of folders and files."""

import logging
import uuid
from collections.abc import Collection
from typing import Any

import msgspec
import sqlalchemy as sa
from ckan import model, plugins
from ckan.plugins import toolkit as tk
from ckanext.harvest.harvesters.base import HarvesterBase
from ckanext.harvest.model import HarvestJob, HarvestObject

from ckanext.autotag.hooks import harmless
from ckanext.autotag.jobs.queueing import queue
from ckanext.autotag.settings import download_settings
from tagger.errors import AutotagError
from tagger.sources.detection import list_source
from tagger.sources.listing import Listing
from tagger.sources.names import safe_name
from tagger.store.backlog import Priority
from tagger.tagging.records import Dataset

log = logging.getLogger(__name__)


class WebIndexHarvester(HarvesterBase):
    """An object's guid is its folder's address. Its content is the folder as listed, or none if the folder has gone."""

    def info(self) -> dict[str, str]:
        return {
            "name": "web_index",
            "title": tk._("Web index of files"),
            "description": tk._("A web server's listing of folders and files. Each folder becomes a dataset."),
        }

    def gather_stage(self, harvest_job: HarvestJob) -> list[str]:
        try:
            listing = _list(harvest_job.source.url)
        except AutotagError as error:
            self._save_gather_error(str(error), harvest_job)
            return []
        for gap in listing.gaps:
            self._save_gather_error(gap.reason, harvest_job) if gap.failed else log.info("%s", gap.reason)
        known = {each.guid: each for each in _current(harvest_job.source_id)}
        before = {guid: _folder(known[guid]) for guid in known.keys() & listing.partial}
        folders = (listing.completed(each, before.get(each.id)) for each in listing.datasets)
        contents: dict[str, str | None] = {each.id: msgspec.json.encode(each).decode() for each in folders}
        # A file can change under its old name, which only asking for it reveals.
        unchanged = [
            known[guid].package_id for guid in contents if guid in known and known[guid].content == contents[guid]
        ]
        contents |= dict.fromkeys(listing.removed(known))
        objects = [HarvestObject(guid=guid, job=harvest_job, content=content) for guid, content in contents.items()]
        model.Session.add_all(objects)
        model.Session.flush()
        ids = [each.id for each in objects]
        model.Session.commit()
        harmless(queue)(unchanged, Priority.HARVEST)
        return ids

    def fetch_stage(self, harvest_object: HarvestObject) -> bool:
        return True

    def import_stage(self, harvest_object: HarvestObject) -> bool | str:
        previous = _current(harvest_object.job.source_id).filter_by(guid=harvest_object.guid).first()
        if harvest_object.content == (previous and previous.content):
            return "unchanged"
        try:
            self._import(harvest_object, previous)
            model.Session.commit()
        except Exception as error:
            # An exception from here would end the fetch consumer.
            log.exception("Could not import %s", harvest_object.guid)
            model.Session.rollback()
            self._save_object_error(str(getattr(error, "error_summary", error)), harvest_object, "Import")
            return False
        return True

    def _import(self, new: HarvestObject, previous: HarvestObject | None) -> None:
        context = {"user": self._get_user_name(), "ignore_auth": True}
        identifier = str(uuid.uuid5(uuid.NAMESPACE_URL, f"{new.job.source_id} {new.guid}"))
        # ckanext-harvest indexes a dataset with its current object, which must therefore be saved first.
        model.Session.execute(sa.text("SET CONSTRAINTS harvest_object_package_id_fkey DEFERRED"))
        if previous:
            previous.current = False
        new.package_id, new.current = identifier, new.content is not None
        model.Session.flush()
        if new.content is None:
            tk.get_action("package_delete")(context, {"id": identifier})
        elif model.Package.get(identifier):
            package = tk.get_action("package_show")(dict(context), {"id": identifier})
            changes = {"id": identifier, "resources": _merged(package["resources"], _folder(new), _listed_before(new))}
            # A folder that comes back is restored, but a dataset that a curator deleted is not.
            tk.get_action("package_patch")(context, changes if previous else {**changes, "state": "active"})
        else:
            folder, source = _folder(new), model.Package.get(new.job.source_id)
            package = {"id": identifier, "title": folder.title, "url": folder.landing_page}
            package |= {"name": self._gen_new_name(safe_name(folder.name)), "owner_org": source.owner_org}
            tk.get_action("package_create")(context, {**package, "resources": _merged([], folder, ())})


def _list(address: str) -> Listing:
    if not plugins.plugin_loaded("autotag"):
        raise AutotagError("This harvester needs `autotag` in ckan.plugins.")
    listing = list_source(address, download_settings(), lambda count: None, kind="index")
    if not listing.datasets and not listing.gaps:
        raise AutotagError(f"{address}: It lists no files.")
    return listing


def _current(source_id: str) -> Any:
    return model.Session.query(HarvestObject).filter_by(harvest_source_id=source_id, current=True)


def _folder(harvested: HarvestObject) -> Dataset:
    return msgspec.json.decode(harvested.content, type=Dataset)


def _listed_before(new: HarvestObject) -> set[str]:
    """The addresses of the files that the folder held when it was last imported."""
    imported = model.Session.query(HarvestObject).filter_by(package_id=new.package_id)
    earlier = imported.filter(HarvestObject.id != new.id, HarvestObject.content.is_not(None))
    last = earlier.order_by(HarvestObject.gathered.desc()).first()
    return {each.url for each in _folder(last).resources} if last else set()


def _merged(existing: list[dict[str, Any]], folder: Dataset, before: Collection[str]) -> list[dict[str, Any]]:
    """Add the files that are new and drop those that have gone. The rest stay as curators left them."""
    listed = {each.url: each for each in folder.resources}
    kept = [each for each in existing if each["url"] in listed or each["url"] not in before]
    known = {*before, *(each["url"] for each in kept)}
    return kept + [
        {"url": url, "name": each.name, "format": each.format} for url, each in listed.items() if url not in known
    ]
