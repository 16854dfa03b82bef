"""The store, on CKAN's own database."""

from collections.abc import Iterator
from contextlib import contextmanager

from ckan import model
from sqlalchemy.engine import Connection, Engine


def engine() -> Engine:
    """For work in transactions of its own. CKAN makes a new engine for each job, so this is never kept."""
    return model.meta.engine


@contextmanager
def savepoint() -> Iterator[Connection]:
    """The connection of CKAN's session. An error in here leaves the rest of its transaction sound."""
    db = model.Session.connection()
    with db.begin_nested():
        yield db
