"""A portal, its worker, a file server and a browser."""

import shutil

import pytest

from tests.serving import serving

LAUNCH_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="session")
def site(pytestconfig):
    return pytestconfig.autotag_site


@pytest.fixture(scope="session")
def tables():
    """CKAN's tables and those of every plugin that a test may load, made once."""
    from ckan import model, plugins
    from ckan.cli.db import _run_migrations

    model.repo.init_db()
    for name in ("autotag", "harvest", "activity"):
        with plugins.use_plugin(name):
            _run_migrations(name)


@pytest.fixture
def portal(tables, site, ckan_config, with_plugins):
    """An empty portal with the plugins of `ckan.plugins` loaded."""
    from ckan import model
    from ckan.lib import search
    from ckan.lib.redis import connect_to_redis

    names = site.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename NOT LIKE '%_version'")
    model.Session.remove()
    deletes = "".join(f'DELETE FROM "{name}";' for (name,) in names)
    site.sql(f"SET session_replication_role = replica; {deletes}")
    connect_to_redis().flushdb()
    search.clear_all()
    yield
    model.Session.remove()


@pytest.fixture
def run_worker(portal, app, monkeypatch):
    """Call it to do the queued jobs in this process, as `ckan jobs worker --burst` would."""
    from ckan import model
    from ckan.lib import jobs

    monkeypatch.setattr("ckanext.autotag.jobs.draining.LINGER_SECONDS", 0)

    def run():
        queue = jobs.get_queue()
        with app.flask_app.test_request_context():
            while queue.count:
                jobs.job_from_id(queue.pop_job_id()).perform()
        model.Session.remove()

    return run


@pytest.fixture
def file_server():
    """The example portal on loopback, and any further files that a test gives it."""
    from scripts.stack.example_portal import ExamplePortal

    with serving(ExamplePortal()) as server:
        yield server


@pytest.fixture
def live_server(portal, app, site):
    """The address of the portal, served from this process."""
    from werkzeug.serving import make_server

    with serving(make_server("127.0.0.1", site.port, app.app, threaded=True)):
        yield site.url


@pytest.fixture
def page(live_server, browser):
    """A Playwright page. Its addresses may be relative, as in `page.goto("/dataset/")`."""
    context = browser.new_context(base_url=live_server)
    yield context.new_page()
    context.close()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # Without chromium on PATH, Playwright uses the one that scripts/install-browser downloaded.
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=LAUNCH_FLAGS)
