"""Grows a tagged portal to any size by copying its rows and its Solr documents."""

import hashlib
import json
from itertools import islice
from uuid import UUID

import pysolr

from scripts.stack.site import Site

_ID = "md5({} || '/' || copy)::uuid::text"
_NUMBER = "hashtextextended({}::text, copy)"
_NAME = "md5({} || '/' || copy)"
# For each table in the order of their references, how the columns that must be unique are rewritten.
_REWRITES = {
    "package": {"id": _ID, "name": _NAME},
    "resource": {"id": _ID, "package_id": _ID},
    "autotag_dataset": {"id": _ID, "name": _NAME},
    **{f"autotag_{name}": {"dataset_id": _ID} for name in ("resource", "tag", "layout", "question")},
    "autotag_link_card": {"dataset_id": _ID, "number": _NUMBER, "series": "left(md5({} || copy), 16)"},
    **{f"autotag_link_{name}": {"number": _NUMBER} for name in ("posting", "list")},
}


def grow(site: Site, datasets: int) -> int:
    """Copy the site's datasets until there are about this many, and say how many there are."""
    [(present,)] = site.sql("SELECT count(*) FROM package WHERE type = 'dataset'")
    copies = -(-datasets // present) - 1
    for table, rewrites in _REWRITES.items():
        listed = site.sql(f"SELECT column_name FROM information_schema.columns WHERE table_name = '{table}'")
        columns = {f'"{name}"': rewrites.get(name, "{}").format(f'"{name}"') for (name,) in listed}
        only = "WHERE type = 'dataset'" if table == "package" else ""
        rows = f"SELECT {', '.join(columns.values())} FROM {table}, generate_series(1, {copies}) AS copy {only}"
        # As a replica, so that the time is not spent checking references.
        site.sql(f"SET session_replication_role = replica; INSERT INTO {table} ({', '.join(columns)}) {rows}")
    site.sql("ANALYZE")
    solr = pysolr.Solr(f"{site.services.solr_url}/{site.name}", timeout=600)
    documents = solr.search("dataset_type:dataset", rows=present).docs
    copied = (_copy(document, copy) for copy in range(1, copies + 1) for document in documents)
    while some := list(islice(copied, 1000)):
        solr.add(some)
    solr.commit()
    return present * (copies + 1)


def _copy(document: dict, copy: int) -> dict:
    digest = _digest(document["id"], copy)
    names = {"id": str(UUID(digest)), "name": _digest(document["name"], copy)}
    shown = {key: json.dumps(json.loads(document[key]) | names) for key in ("data_dict", "validated_data_dict")}
    # Solr makes these itself.
    kept = {key: value for key, value in document.items() if key not in ("_version_", "title_ngram", "name_ngram")}
    return kept | names | shown | {"index_id": digest, "permission_labels": ["public"]}


def _digest(text: str, copy: int) -> str:
    return hashlib.md5(f"{text}/{copy}".encode()).hexdigest()
