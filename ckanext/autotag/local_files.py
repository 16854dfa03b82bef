"""The files that the portal holds itself: uploads, and tables that exist only in the DataStore."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any

import sqlalchemy as sa
from ckan import plugins
from ckan.lib import uploader

from tagger.errors import FileError

_UPLOAD, _DATASTORE = "upload", "datastore"
_RETRY_SECONDS = 60
# Only a true table: a view of that name would be another resource's alias.
_COLUMNS = sa.text(
    "SELECT attname FROM pg_attribute JOIN pg_class ON attrelid = pg_class.oid"
    " WHERE relname = :name AND relkind = 'r' AND relnamespace = 'public'::regnamespace"
    " AND attnum > 0 AND NOT attisdropped AND attname NOT IN ('_id', '_full_text') ORDER BY attnum"
)


def is_only_a_table(resource: Any) -> bool:
    """Whether its rows, if it has any, are in the DataStore and nowhere else."""
    return resource.url_type in (_DATASTORE, "tabledesigner") or not resource.url


def local_version(resource: Any) -> str | None:
    """Text that changes when the file does, or None if the file is to be fetched from its link."""
    if resource.url_type == _UPLOAD:
        return _upload_version(resource)
    if is_only_a_table(resource) and plugins.plugin_loaded("datastore"):
        return _table_version(resource.id)
    return None


@contextmanager
def local_file(resource_id: str, version: str) -> Iterator[Path]:
    upload = _uploader(resource_id) if version.startswith(_UPLOAD) else None
    if upload and not _storage(upload):
        yield Path(upload.get_path(resource_id))
        return
    try:
        copy = NamedTemporaryFile(prefix="autotag-")  # noqa: SIM115
        _copy_upload(upload, resource_id, copy) if upload else _copy_table(resource_id, copy)
        copy.flush()
    except OSError as error:
        raise FileError("no-space", f"The file could not be copied: {error.strerror}.", _RETRY_SECONDS) from error
    with copy:
        yield Path(copy.name)


def _uploader(resource_id: str) -> Any:
    return uploader.get_resource_uploader({"id": resource_id, "url_type": _UPLOAD})


def _storage(upload: Any) -> Any:
    """CKAN 2.12's file storage, where the portal has set one up for resources."""
    return getattr(upload, "storage", None) if isinstance(upload, getattr(uploader, "FKResourceUpload", ())) else None


def _upload_version(resource: Any) -> str | None:
    upload = _uploader(resource.id)
    if _storage(upload):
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
        raise FileError("not-found", "The uploaded file is missing from the portal's storage.") from error
    except files.exc.FilesError as error:
        raise FileError("storage", "The portal's storage did not give the file.", _RETRY_SECONDS) from error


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
            raise FileError("empty", "The DataStore has no table for this resource.")
        statement = sql.SQL("COPY (SELECT {} FROM {} ORDER BY _id) TO STDOUT WITH CSV HEADER")
        fields = sql.SQL(", ").join(map(sql.Identifier, columns))
        db.connection.cursor().copy_expert(statement.format(fields, sql.Identifier(name)), copy)
