"""The files that the portal holds itself: uploads, and tables that exist only in the DataStore."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any, cast

import sqlalchemy as sa
from ckan import plugins
from ckan.lib import uploader
from ckan.plugins import toolkit as tk

from ckanext.autotag.settings import download_settings
from tagger.download.outcomes import Downloaded
from tagger.download.settings import typed_hosts
from tagger.errors import FileError
from tagger.messages import Message
from tagger.tagging.records import Resource

_UPLOAD, _DATASTORE = "upload", "datastore"
_RETRY_SECONDS = 60
_MISSING = Message("The uploaded file is missing from the portal's storage.")
_NOT_GIVEN = Message("The portal's storage did not give the file.")
# Only a true table: a view of that name would be another resource's alias.
_COLUMNS = sa.text(
    "SELECT attname FROM pg_attribute JOIN pg_class ON attrelid = pg_class.oid"
    " WHERE relname = :name AND relkind = 'r' AND relnamespace = 'public'::regnamespace"
    " AND attnum > 0 AND NOT attisdropped AND attname NOT IN ('_id', '_full_text') ORDER BY attnum"
)


def is_only_a_table(resource: Any) -> bool:
    """Whether its rows, if it has any, are in the DataStore and nowhere else."""
    stands_in = (resource.url or "").partition("?")[0].endswith(("_datastore_only_resource", f"/dump/{resource.id}"))
    return resource.url_type in (_DATASTORE, "tabledesigner") or not resource.url or stands_in


def local_version(resource: Any) -> str | None:
    """Text that changes when the file does, or None if the file is to be fetched from its link."""
    if resource.url_type == _UPLOAD:
        return _upload_version(resource)
    if is_only_a_table(resource) and plugins.plugin_loaded("datastore"):
        return _table_version(resource.id)
    return None


@contextmanager
def local_file(resource: Resource) -> Iterator[Path]:
    resource_id, name = resource.id, resource.url.rpartition("/")[2]
    upload = _uploader(resource_id, name) if (resource.local_version or "").startswith(_UPLOAD) else None
    if upload and _is_in_cloud(upload):
        with _download(upload, resource_id, name) as downloaded:
            yield downloaded.path
        return
    if upload and not _storage(upload):
        yield Path(upload.get_path(resource_id))
        return
    try:
        copy = NamedTemporaryFile(prefix="autotag-")  # noqa: SIM115
        _copy_upload(upload, resource_id, copy) if upload else _copy_table(resource_id, copy)
        copy.flush()
    except OSError as error:
        raise FileError(
            "no-space", Message("The file could not be copied: {cause}.", cause=error.strerror), _RETRY_SECONDS
        ) from error
    with copy:
        yield Path(copy.name)


def _uploader(resource_id: str, name: str) -> Any:
    return uploader.get_resource_uploader({"id": resource_id, "url": name, "url_type": _UPLOAD})


def _is_in_cloud(upload: Any) -> bool:
    """Whether this is the uploader of ckanext-s3filestore or of ckanext-cloudstorage, which sign addresses."""
    return hasattr(upload, "get_signed_url_to_key") or hasattr(upload, "get_url_from_filename")


def _download(upload: Any, resource_id: str, name: str) -> Downloaded:
    from tagger.download.downloader import Downloader, Request

    try:
        if hasattr(upload, "get_signed_url_to_key"):
            url = upload.get_signed_url_to_key(upload.get_path(resource_id, name))
        else:
            url = upload.get_url_from_filename(resource_id, name)
    except tk.ObjectNotFound as error:
        raise FileError("not-found", _MISSING) from error
    except Exception as error:
        # Each storage library has errors of its own.
        raise FileError("storage", _NOT_GIVEN, _RETRY_SECONDS) from error
    if not url:
        raise FileError("not-found", _MISSING)
    # The administrator chose this host, which may well be a private one.
    settings = replace(download_settings(), allowed_hosts=typed_hosts([url]))
    downloaded = cast(Downloaded, Downloader(settings).fetch(Request(url)))
    if downloaded.truncated:
        downloaded.delete()
        raise FileError("too-large", Message("The file is larger than the limit on downloads."))
    return downloaded


def _storage(upload: Any) -> Any:
    """CKAN 2.12's file storage, where the portal has set one up for resources."""
    return getattr(upload, "storage", None) if isinstance(upload, getattr(uploader, "FKResourceUpload", ())) else None


def _upload_version(resource: Any) -> str | None:
    upload = _uploader(resource.id, resource.url.rpartition("/")[2])
    if _storage(upload) or _is_in_cloud(upload):
        return f"{_UPLOAD} {resource.last_modified} {resource.size}"
    try:
        found = os.stat(upload.get_path(resource.id))  # noqa: PTH116
    except Exception:
        # Another plugin keeps it elsewhere, or this machine lacks the storage folder. Its link still serves it.
        return None
    return f"{_UPLOAD} {found.st_mtime_ns} {found.st_size}"


def _copy_upload(upload: Any, resource_id: str, copy: IO[bytes]) -> None:
    from ckan.lib import files

    try:
        copy.writelines(upload.storage.stream(files.FileData(upload.get_path(resource_id))))
    except files.exc.MissingFileError as error:
        raise FileError("not-found", _MISSING) from error
    except files.exc.FilesError as error:
        raise FileError("storage", _NOT_GIVEN, _RETRY_SECONDS) from error


def _datastore() -> sa.engine.Engine:
    from ckanext.datastore.backend.postgres import get_read_engine

    return get_read_engine()


def _table_version(name: str) -> str:
    with _datastore().connect() as db:
        if not (columns := db.execute(_COLUMNS, {"name": name}).scalars().all()):
            return _DATASTORE
        # Every write to a row gives it a new xmin, so this notices changes without sending a row.
        changes = sa.select(sa.func.count(), sa.text("sum(xmin::text::bigint)")).select_from(sa.table(name))
        return f"{_DATASTORE} {tuple(db.execute(changes).one())} {'|'.join(columns)}"


def _copy_table(name: str, copy: IO[bytes]) -> None:
    from psycopg2 import sql

    with _datastore().connect() as db:
        if not (columns := db.execute(_COLUMNS, {"name": name}).scalars().all()):
            raise FileError("empty", Message("The DataStore has no table for this resource."))
        statement = sql.SQL("COPY (SELECT {} FROM {} ORDER BY _id) TO STDOUT WITH CSV HEADER")
        fields = sql.SQL(", ").join(map(sql.Identifier, columns))
        db.connection.cursor().copy_expert(statement.format(fields, sql.Identifier(name)), copy)
