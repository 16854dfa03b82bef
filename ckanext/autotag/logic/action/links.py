"""Actions that show links and series."""

from typing import Any

from ckan.plugins import toolkit as tk
from ckan.types import Context

from ckanext.autotag import wording
from ckanext.autotag.database import savepoint
from ckanext.autotag.extensions import vocabulary
from ckanext.autotag.logic import schema
from ckanext.autotag.logic.access import existing_package, user_of, visible_links
from ckanext.autotag.logic.dictize import link_dict
from ckanext.autotag.logic.links import visible_series
from tagger.links.cards import MOST_LINKS


@tk.side_effect_free
@tk.validate_action_data(schema.link_list)
def autotag_link_list(context: Context, data_dict: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a dataset's links to others that the caller may read, by kind and then best first.

    :param id: the dataset's id or name
    :type id: string
    :param all: give every link, and not only the best few of each kind (default: ``False``)
    :type all: bool
    """
    package = existing_package(data_dict["id"])
    tk.check_access("autotag_link_list", context, data_dict)
    with savepoint() as db:
        links = visible_links(db, package.id, user_of(context), None if data_dict["all"] else MOST_LINKS)
        known = vocabulary(db)
    return [link_dict(link, known) for link in links]


@tk.side_effect_free
@tk.validate_action_data(schema.series_show)
def autotag_series_show(context: Context, data_dict: dict[str, Any]) -> dict[str, Any]:
    """Return a series with its members in order and its gaps, made from the datasets that the caller may read.

    For example: ``ckanapi action autotag_series_show dataset=spending-2026-01``

    :param id: the series' id
    :type id: string
    :param dataset: or else the id or name of one of its datasets, to get ``previous`` and ``next`` too
    :type dataset: string
    """
    if ("id" in data_dict) == ("dataset" in data_dict):
        raise tk.ValidationError({"id": [tk._("Give either a series or a dataset.")]})
    own = existing_package(data_dict["dataset"]).id if "dataset" in data_dict else ""
    tk.check_access("autotag_series_show", context, data_dict)
    with savepoint() as db:
        series = visible_series(db, user_of(context), series_id=data_dict.get("id", ""), dataset_id=own)
    if series is None:
        raise tk.ObjectNotFound(tk._("Series not found"))
    found, language = series.to_dict(), str(wording.locale())
    for name, rows in (("members", series.members), ("gaps", series.gaps)):
        found[name] = [row.to_dict() | {"label": row.label(language)} for row in rows]
    if own:
        beside = {"previous": series.previous(own), "next": series.next(own)}
        found |= {side: member and member.id for side, member in beside.items()} | {"dataset": own}
    return found | {"description": wording.worded(series.description)}
