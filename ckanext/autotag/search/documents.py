"""Many datasets through CKAN's own indexer, so that every plugin has its say. The caller commits them at once."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ckan import model
from ckan.lib import search
from ckan.lib.search.common import make_connection
from ckan.lib.search.query import solr_literal
from ckan.plugins import toolkit as tk
from pysolr import SolrError
from sqlalchemy.exc import OperationalError

log = logging.getLogger(__name__)


def this_site() -> str:
    return f"site_id:{solr_literal(tk.config['ckan.site_id'])}"


def send_documents(packages: Sequence[model.Package]) -> None:
    """Raises if Solr or the database is down. A dataset that cannot be indexed is logged, and holds up no other."""
    stored, index = _stored_dicts(packages), search.index_for("Package")
    for package in packages:
        with _passing_over(package.name):
            # Showing a dataset afresh takes as long again as indexing it.
            if (shown := stored.get(package.id)) and _is_current(shown, package):
                index.update_dict(shown, defer_commit=True)
            else:
                search.rebuild(package_ids=[package.id])


def _stored_dicts(packages: Sequence[model.Package]) -> dict[str, dict[str, Any]]:
    """The datasets as Solr holds them, which is also where `package_show` looks first."""
    # Without prompt commits, a search would not show the latest of them.
    if not (packages and tk.config["ckan.search.solr_commit"]):
        return {}
    query = "{!terms f=id}" + ",".join(package.id for package in packages)
    options = {"fq": this_site(), "fl": "data_dict validated_data_dict", "rows": len(packages)}
    found = {}
    for document in make_connection(decode_dates=False).search(query, **options):
        shown = json.loads(document["data_dict"])
        # CKAN 2.11's indexer makes the validated form itself, and 2.12's is given it.
        if not shown.pop("validated_data_dict", None):
            shown["with_custom_schema"] = json.loads(document["validated_data_dict"])
        found[shown["id"]] = shown
    return found


def _is_current(shown: dict[str, Any], package: model.Package) -> bool:
    same = all(shown.get(name) == getattr(package, name) for name in ("state", "private", "owner_org"))
    return same and shown.get("metadata_modified") == package.metadata_modified.isoformat()


@contextmanager
def _passing_over(name: str) -> Iterator[None]:
    try:
        yield
    except OperationalError:
        raise
    except Exception as error:
        # Solr answers 400 where the document is at fault.
        if isinstance(error, SolrError | search.SearchIndexError) and "(HTTP 400)" not in str(error):
            raise
        log.exception("%s cannot be indexed, so search lacks its auto-tags", name)
        model.Session.rollback()
