"""The plugin's tests run on a real PostgreSQL, Solr and Redis, which are started here if they are not running.

AUTOTAG_SITE names the site that they use, so that several runs can go on at once. Other tests need no services.
"""

import os
from pathlib import Path

# Before any command under test hides it from pyarrow, which would remember that for the whole run.
import pandas  # noqa: F401
import pytest

PLUGIN_TESTS = Path(__file__).resolve().with_name("plugin")


def pytest_configure(config):
    paths = [Path(argument.partition("::")[0]).resolve() for argument in config.args]
    wanted = any(PLUGIN_TESTS.is_relative_to(path) or path.is_relative_to(PLUGIN_TESTS) for path in paths)
    if wanted and config.pluginmanager.has_plugin("ckan"):
        _prepare_site(config)
    else:
        # CKAN's own pytest plugin ends any run that has no site.
        for name in ("ckan", "ckan_fixtures"):
            config.pluginmanager.set_blocked(name)


def pytest_ignore_collect(collection_path, config):
    return True if collection_path == PLUGIN_TESTS and not config.pluginmanager.has_plugin("ckan") else None


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("tagger.sources.documents.PAUSES", (0.01, 0.01, 0.01))


def _prepare_site(config):
    from scripts.stack.services import Services
    from scripts.stack.site import Site

    config.addinivalue_line("markers", "ckan_config(key, value): change one of CKAN's options for a test")
    services = Services()
    if not services.running():
        config.add_cleanup(services.stop)
    services.start()
    config.autotag_site = site = Site(services, os.environ.get("AUTOTAG_SITE", "test"))
    site.erase()
    site.configure()
    config.option.ckan_ini = str(site.ini)
