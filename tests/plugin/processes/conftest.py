"""These tests run CKAN as a portal does: a web server, consumers and workers, each in a process of its own."""

import os

import pytest

from scripts.stack.site import Site


@pytest.fixture
def new_site(site):
    made = Site(site.services, f"{os.environ.get('AUTOTAG_SITE', 'test')}_live")
    made.erase()
    yield made
    made.stop()
