import pytest

from tagger.store.database import open_sqlite
from tests.store.links.shelf import Shelf


@pytest.fixture
def shelf(tmp_path):
    engine = open_sqlite(tmp_path / "autotag.db")
    yield Shelf(engine)
    engine.dispose()
