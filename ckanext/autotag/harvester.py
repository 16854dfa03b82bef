"""A ckanext-harvest harvester for a web index of folders and files."""

import logging
import uuid
from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec
import sqlalchemy as sa
from ckan import model, plugins
from ckan.lib import search
from ckan.plugins import toolkit as tk
from ckanext.harvest.harvesters.base import HarvesterBase
from ckanext.harvest.model import HarvestJob, HarvestObject, HarvestObjectExtra
from sqlalchemy.orm import selectinload

from ckanext.autotag.hooks import harmless
from ckanext.autotag.jobs.queueing import queue
from ckanext.autotag.settings import download_settings
from tagger.errors import AutotagError
from tagger.sources.detection import list_source
from tagger.sources.listing import Listing
from tagger.sources.names import safe_name
from tagger.sources.web_index import moved_ids
from tagger.store.backlog import Priority
from tagger.tagging.records import Dataset

log = logging.getLogger(__name__)

# The extra that records the source's organisation when a folder was imported.
_OWNER = "autotag_owner_org"


class WebIndexHarvester(HarvesterBase):
    """An object's guid is its folder's address. Its content is the folder as listed, or none if the folder has gone."""

    plugins.implements(plugins.ISignal)

    def info(self) -> dict[str, str]:
        return {
            "name": "web_index",
            "title": tk._("Web index of files"),
            "description": tk._("A web server's listing of folders and files. Each folder becomes a dataset."),
        }

    def get_signal_subscriptions(self) -> dict[Any, list[dict[str, Any]]]:
        return {tk.signals.action_succeeded: [{"sender": "harvest_source_reindex", "receiver": _index_source}]}

    def gather_stage(self, harvest_job: HarvestJob) -> list[str]:
        # After a job that gathered nothing, the consumer's session still holds the source as it was then.
        model.Session.refresh(harvest_job.source)
        try:
            listing = _list(harvest_job.source.url)
        except AutotagError as error:
            self._save_gather_error(str(error), harvest_job)
            return []
        for gap in listing.gaps:
            self._save_gather_error(gap.reason, harvest_job) if gap.failed else log.info("%s", gap.reason)
        current = _current(harvest_job.source_id).options(selectinload(HarvestObject.extras)).all()
        _follow_move(current, listing)
        _record_owner(current)
        known = {each.guid: each for each in current}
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
        if harvest_object.content == (previous and previous.content) and not _new_owner(harvest_object, previous):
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
        earlier = (
            previous
            or _objects(new.job.source_id)
            .filter_by(guid=new.guid)
            .filter(HarvestObject.package_id.is_not(None))
            .first()
        )
        identifier = (
            earlier.package_id if earlier else str(uuid.uuid5(uuid.NAMESPACE_URL, f"{new.job.source_id} {new.guid}"))
        )
        source = model.Package.get(new.job.source_id)
        owner = _new_owner(new, previous)
        new.extras.append(HarvestObjectExtra(key=_OWNER, value=source.owner_org or ""))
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
            folder, before = _folder(new), _as_last_listed(new)
            changes = {"id": identifier, "resources": _merged(package["resources"], folder, before)}
            if before and package.get("url") == before.landing_page:
                changes["url"] = folder.landing_page
            if owner:
                changes["owner_org"] = owner
            # A folder that comes back is restored, but a dataset that a curator deleted is not.
            tk.get_action("package_patch")(context, changes if previous else {**changes, "state": "active"})
        else:
            folder = _folder(new)
            package = {"id": identifier, "title": folder.title, "url": folder.landing_page}
            package |= {"name": self._gen_new_name(safe_name(folder.name)), "owner_org": source.owner_org}
            tk.get_action("package_create")(context, {**package, "resources": _merged([], folder, None)})


def _list(address: str) -> Listing:
    if not plugins.plugin_loaded("autotag"):
        raise AutotagError("This harvester needs `autotag` in ckan.plugins.")
    listing = list_source(address, download_settings(), lambda count: None, kind="index")
    if not listing.datasets and not listing.gaps:
        raise AutotagError(f"{address}: It lists no files.")
    return listing


@harmless
def _index_source(_action: str, data_dict: dict[str, Any], **_: Any) -> None:
    """On CKAN 2.12 that action indexes a source without its type and frequency, which its Edit form then resets."""
    if tk.check_ckan_version(min_version="2.12"):
        search.rebuild(model.Package.get(data_dict["id"]).id)


def _objects(source_id: str) -> Any:
    return model.Session.query(HarvestObject).filter_by(harvest_source_id=source_id)


def _current(source_id: str) -> Any:
    return _objects(source_id).filter_by(current=True)


def _follow_move(current: Sequence[HarvestObject], listing: Listing) -> None:
    """If the index has a new address, give each folder's dataset to the same folder there."""
    moved = moved_ids([each.guid for each in current], listing)
    for each in current:
        each.guid = moved.get(each.guid, each.guid)


def _record_owner(current: Sequence[HarvestObject]) -> None:
    """Where the organisation at import is not on record, it is the one that most of the datasets have."""
    if unknown := [each for each in current if not each.extras and each.package]:
        [(owner, _)] = Counter(each.package.owner_org or "" for each in unknown).most_common(1)
        for each in unknown:
            each.extras.append(HarvestObjectExtra(key=_OWNER, value=owner))


def _new_owner(new: HarvestObject, previous: HarvestObject | None) -> str | None:
    """The source's organisation, if it has changed since this folder was imported. A curator's own move stays."""
    if not previous or new.content is None:
        return None
    owner, package = model.Package.get(new.job.source_id).owner_org, model.Package.get(previous.package_id)
    imported_under = next((extra.value for extra in previous.extras if extra.key == _OWNER), None)
    return owner if package and imported_under == (package.owner_org or "") != (owner or "") else None


def _folder(harvested: HarvestObject) -> Dataset:
    return msgspec.json.decode(harvested.content, type=Dataset)


def _as_last_listed(new: HarvestObject) -> Dataset | None:
    imported = model.Session.query(HarvestObject).filter_by(package_id=new.package_id)
    earlier = imported.filter(HarvestObject.id != new.id, HarvestObject.content.is_not(None))
    last = earlier.order_by(HarvestObject.gathered.desc()).first()
    return _folder(last) if last else None


def _merged(existing: list[dict[str, Any]], folder: Dataset, before: Dataset | None) -> list[dict[str, Any]]:
    """Add new files, drop those that have gone, and follow a move. All else stays as curators left it."""
    listed = {each.name: each for each in folder.resources}
    was = {each.url: each.name for each in before.resources} if before else {}
    kept = [
        {**each, "url": listed[was[each["url"]]].url} if each["url"] in was else each
        for each in existing
        if each["url"] not in was or was[each["url"]] in listed
    ]
    known = {each["url"] for each in kept}
    new = (listed[name] for name in sorted(listed.keys() - was.values()) if listed[name].url not in known)
    return kept + [{"url": each.url, "name": each.name, "format": each.format} for each in new]
