"""The datasets that a command is about."""

from collections.abc import Sequence

import sqlalchemy as sa
from ckan import model, plugins
from sqlalchemy.engine import Connection

from ckanext.autotag.catalogue import package, taggable
from tagger.cli.printing import printable
from tagger.errors import AutotagError


def named_datasets(db: Connection, references: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """Names by id for those of these names and ids that exist, and the others."""
    found = select_datasets(db, sa.or_(package.c.id.in_(references), package.c.name.in_(references)))
    known = {*found, *found.values()}
    return found, [each for each in references if each not in known]


def unknown_datasets(references: Sequence[str]) -> AutotagError:
    return AutotagError(f"There is no active dataset called {printable(', '.join(references))}.")


def select_datasets(db: Connection, *conditions: sa.sql.ColumnElement) -> dict[str, str]:
    query = sa.select(package.c.id, package.c.name).where(taggable(), *conditions).order_by(package.c.name)
    return {row.id: row.name for row in db.execute(query)}


def of_organisation(reference: str) -> sa.sql.ColumnElement:
    organisation = model.Group.get(reference)
    if not (organisation and organisation.is_organization):
        raise AutotagError(f"There is no organisation called {printable(reference)}.")
    return package.c.owner_org == organisation.id


def of_source(reference: str) -> sa.sql.ColumnElement:
    source = model.Package.get(reference)
    if not (source and source.type == "harvest" and plugins.plugin_loaded("harvest")):
        raise AutotagError(f"There is no harvest source called {printable(reference)}.")
    from ckanext.harvest.model import HarvestObject

    harvested = sa.select(HarvestObject.package_id).where(HarvestObject.harvest_source_id == source.id)
    return package.c.id.in_(harvested.where(HarvestObject.current))
