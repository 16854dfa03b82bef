import pytest
from ckan.tests import factories

from ckanext.autotag.cli.main import autotag


@pytest.fixture
def publish(portal, file_server):
    """Make a dataset that links to these files of the file server."""

    def make(*names, **fields):
        resources = [{"url": file_server.link(name), "name": name} for name in names]
        return factories.Dataset(**{"title": "Figures", "notes": "", "resources": resources, **fields})

    return make


@pytest.fixture
def backlog(site):
    """The priority of each waiting dataset, by id."""
    return lambda: dict(site.sql("SELECT dataset_id, priority FROM autotag_backlog"))


@pytest.fixture
def run(portal, app, cli):
    def invoke(*arguments, status=0, **options):
        with app.flask_app.test_request_context():
            done = cli.invoke(autotag, list(map(str, arguments)), catch_exceptions=False, **options)
        assert done.exit_code == status, done.output
        return done.output

    return invoke
