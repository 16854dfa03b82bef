"""The portal, as the pipeline sees it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from ckan import model
from ckan.plugins import toolkit as tk
from sqlalchemy.engine import Connection, Row

from ckanext.autotag.database import engine
from ckanext.autotag.local_files import local_file, local_version
from ckanext.autotag.logic.resources import resource_link
from ckanext.autotag.logic.restrictions import may_show
from ckanext.autotag.search.indexing import reindex
from ckanext.autotag.settings import site_address, skipped_types
from tagger.languages import language_code
from tagger.sources.ckan_package import dataset_of
from tagger.tagging.records import Dataset, Resource

package = model.package_table


def taggable() -> sa.sql.ColumnElement:
    return sa.and_(package.c.state == "active", package.c.type.not_in(skipped_types()))


class PortalCatalogue:
    def datasets(self, ids: Collection[str]) -> Sequence[Dataset]:
        """In a few queries for the whole batch: `package_show` would take longer than the tagging."""
        with engine().connect() as db:
            rows = db.execute(package.select().where(package.c.id.in_(ids), taggable())).all()
            owners = model.group_table.select().where(model.group_table.c.id.in_({row.owner_org for row in rows}))
            titles = {owner.id: owner.title or owner.name for owner in db.execute(owners)}
            parts = {name: _by_dataset(db, query) for name, query in _parts(ids).items()}
        try:
            return [_record(row, titles, {name: found[row.id] for name, found in parts.items()}) for row in rows]
        finally:
            # Another plugin's guard reads through the session, which would remember this batch's resources.
            model.Session.rollback()

    def local_file(self, resource: Resource) -> AbstractContextManager[Path]:
        return local_file(resource)

    def publish(self, ids: Collection[str]) -> None:
        reindex(ids)


def _parts(ids: Collection[str]) -> dict[str, Any]:
    resource, tagging, tag = model.resource_table.c, model.package_tag_table.c, model.tag_table.c
    member, group = model.member_table.c, model.group_table.c
    queries = {
        "resources": sa.select(model.resource_table)
        .where(resource.package_id.in_(ids), resource.state == "active")
        .order_by(resource.position),
        "tags": sa.select(tagging.package_id, tag.name)
        .where(tagging.package_id.in_(ids), tagging.state == "active", tag.id == tagging.tag_id)
        .order_by(tag.name),
        "groups": sa.select(member.table_id.label("package_id"), group.name)
        .where(member.table_id.in_(ids), member.state == "active", member.group_id == group.id)
        .where(group.state == "active", ~group.is_organization)
        .order_by(group.name),
    }
    # CKAN 2.12 moved extras into the dataset's own row.
    if "extras" not in package.c:
        extra = model.package_extra_table
        queries["extras"] = extra.select().where(extra.c.package_id.in_(ids), extra.c.state == "active")
    return queries


def _by_dataset(db: Connection, query: Any) -> dict[str, list[Row]]:
    found = defaultdict(list)
    for row in db.execute(query):
        found[row.package_id].append(row)
    return found


def _record(row: Row, titles: dict[str, str], parts: dict[str, list[Row]]) -> Dataset:
    extras = {each.key: each.value for each in parts["extras"]} if "extras" in parts else row.extras or {}
    licence = model.Package.get_license_register().get(row.license_id)
    shown = {
        **{name: getattr(row, name) for name in ("id", "name", "title", "notes", "private")},
        **{name: [{"name": each.name} for each in parts[name]] for name in ("tags", "groups")},
        # By id, which outlasts a change of name.
        "organization": {"name": row.owner_org, "title": titles.get(row.owner_org)},
        "extras": [{"key": key, "value": value} for key, value in extras.items()],
        "license_url": licence and licence.url,
        "license_title": licence.title if licence else row.license_id,
    }
    resources = tuple(
        Resource(
            each.id,
            resource_link(row, each),
            each.name or "",
            each.format or "",
            local_version(each),
            restricted=not may_show(each.id),
        )
        for each in parts["resources"]
    )
    language = language_code(tk.config["ckan.locale_default"])
    return replace(dataset_of(shown, site_address(), language), id=row.id, resources=resources)
