"""The tests of the link store again, on PostgreSQL."""

import pytest

from ckanext.autotag.database import engine
from tests.store.links.shelf import Shelf
from tests.store.links.test_kinds import *  # noqa: F403
from tests.store.links.test_upkeep import *  # noqa: F403
from tests.store.links.test_verdicts import *  # noqa: F403


@pytest.fixture
def shelf(portal):
    return Shelf(engine())
