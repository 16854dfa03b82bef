"""Models kept in the store, so that every worker on every machine uses the same one."""

import io
import zipfile
from pathlib import Path

from sqlalchemy.engine import Connection

from tagger.store.model_versions import load_model_archive, save_model_archive
from tagger.tagging.model import Model


def store_model(db: Connection, model: Model) -> None:
    """Keep a model. It is used once a model version names it."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as members:
        for path in sorted(model.folder.rglob("*")):
            members.write(path, path.relative_to(model.folder))
    save_model_archive(db, model.id, archive.getvalue())


def unpack_model(db: Connection, model_id: str, folder: Path) -> Model:
    """The folder must last as long as the model is used."""
    with zipfile.ZipFile(io.BytesIO(load_model_archive(db, model_id))) as members:
        members.extractall(folder)
    return Model.load(folder)
