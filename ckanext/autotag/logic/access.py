"""What a user may see and change. The store knows nothing of this."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import sqlalchemy as sa
from ckan import model
from ckan.lib.plugins import get_permission_labels
from ckan.plugins import toolkit as tk
from ckan.types import Context
from sqlalchemy.engine import Connection

from ckanext.autotag.logic.restrictions import newly_restricted
from tagger.links.cards import MOST_LINKS, Kind, Link
from tagger.store.links.reading import load_links


def existing_package(reference: str) -> model.Package:
    package = model.Package.get(reference)
    if package is None:
        raise tk.ObjectNotFound(tk._("Dataset not found"))
    return package


def allowed(action: str, context: Context, reference: str | None = None) -> bool:
    # Auth functions keep the dataset that they looked up in the context, and would answer for that one again.
    asker = Context(user=context.get("user") or "", ignore_auth=context.get("ignore_auth", False))
    try:
        return tk.check_access(action, asker, {"id": reference})
    except (tk.NotAuthorized, tk.ObjectNotFound):
        return False


def readable(ids: Collection[str], user: model.User | None) -> dict[str, model.Package]:
    """Those of these datasets that a search would show the user at this moment, by CKAN's own permission labels."""
    if not ids:
        return {}
    packages = model.Session.query(model.Package).filter(model.Package.id.in_(ids), model.Package.state == "active")
    if user and user.sysadmin:
        return {package.id: package for package in packages}
    labels = get_permission_labels()
    held = set(labels.get_user_dataset_labels(user))
    return {package.id: package for package in packages if held.intersection(labels.get_dataset_labels(package))}


def linkable(db: Connection, ids: Collection[str], user: model.User | None) -> dict[str, model.Package]:
    """Those that may be at the other end of a link, whose reason may quote their columns."""
    return readable(set(ids) - newly_restricted(db, ids, only_queued=True), user)


def visible_links(
    db: Connection, dataset_id: str, user: model.User | None, most: Mapping[Kind, int] | None = MOST_LINKS
) -> list[Link]:
    if newly_restricted(db, [dataset_id]):
        return []
    links = load_links(db, [dataset_id], include_private=user is not None, most=most)[dataset_id]
    others = linkable(db, {link.other for link in links}, user)
    return [
        replace(link, other_name=other.name, other_title=other.title or other.name)
        for link in links
        if (other := others.get(link.other))
    ]


def edited_publishers(context: Context) -> list[str] | None:
    """The organizations whose datasets the user may edit, or None for all."""
    if allowed("sysadmin", context):
        return None
    organizations = tk.get_action("organization_list_for_user")(context, {"permission": "update_dataset"})
    return [each["id"] for each in organizations]


def edited_datasets(context: Context, only: str | None = None) -> sa.sql.Select:
    """Selects the id, name and title of those organizations' datasets, or of the `only` one."""
    package = model.package_table.c
    query = sa.select(package.id, package.name, package.title).where(package.state == "active")
    if only:
        return query.where(package.id == only)
    publishers = edited_publishers(context)
    return query if publishers is None else query.where(package.owner_org.in_(publishers))


def user_of(context: Context) -> model.User | None:
    return model.User.get(context["user"]) if context.get("user") else None
