import pytest

from tagger.download.settings import DownloadSettings
from tagger.sources.detection import list_source
from tests.sources.web import running_web


@pytest.fixture
def web():
    with running_web() as server:
        yield server


@pytest.fixture
def untrusted():
    """A second server of the test's own, which the guard must keep us from."""
    with running_web() as server:
        yield server


@pytest.fixture
def listed(web):
    """Lists a path on `web`, or a local one."""
    settings = DownloadSettings(allowed_hosts=(web.host,))

    def list_it(place="", **options):
        return list_source(web.url + place if isinstance(place, str) else place, settings, lambda n: None, **options)

    return list_it
