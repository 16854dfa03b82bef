import pytest
import sqlalchemy as sa
from ckan.tests import factories
from ckan.tests.helpers import call_action
from rdflib import CSVW, DCAT, DCTERMS, RDF, Graph, Literal, URIRef

from ckanext.autotag.database import engine
from tests.export.shapes import own_shapes, violations

pytestmark = [pytest.mark.ckan_config("ckan.plugins", "autotag dcat"), pytest.mark.usefixtures("portal")]

MONEY = Literal("money-auto")


@pytest.fixture
def month(file_server):
    owner = factories.Organization()["id"]

    def create(number, **fields):
        resources = [{"url": file_server.link(f"spending-2025-0{number}.csv")}]
        title = f"Payments to suppliers, month {number}"
        return factories.Dataset(title=title, notes="Council spending", owner_org=owner, resources=resources, **fields)

    return create


def fetched(app, path, syntax="turtle", **options):
    return Graph().parse(data=app.get(path, status=200, **options).data, format=syntax)


def iri(site, dataset):
    return URIRef(f"{site.url}/dataset/{dataset['id']}")


@pytest.mark.parametrize(("extension", "syntax"), [("ttl", "turtle"), ("jsonld", "json-ld"), ("rdf", "xml")])
def test_findings_are_in_the_dataset_and_the_catalogue(app, site, month, run_worker, extension, syntax):
    january, february = month(1), month(2)
    run_worker()
    for path in (f"/dataset/{january['name']}.{extension}", f"/catalog.{extension}"):
        graph, subject = fetched(app, path, syntax), iri(site, january)
        assert (subject, DCAT.keyword, MONEY) in graph
        assert (subject, DCTERMS.subject, URIRef(f"{site.url}/autotag/tag/money")) in graph
        assert (subject, DCTERMS.relation, iri(site, february)) in graph
        assert list(graph.objects(subject, DCAT.distribution / DCTERMS.hasPart / RDF.type)) == [CSVW.Table]
        assert str(next(graph.objects(subject, DCTERMS.temporal / DCAT.startDate))).startswith("2025-01")
    assert violations(graph, own_shapes()) == []


def test_the_publishers_theme_coverage_and_iris_stand(app, site, month, run_worker):
    stated = {"theme": "https://themes.example/own", "temporal_start": "1990-01-01", "uri": "https://origin.example/é"}
    january, february = month(1, extras=[{"key": key, "value": value} for key, value in stated.items()]), month(2)
    run_worker()
    graph, subject = fetched(app, f"/dataset/{january['name']}.ttl"), URIRef(stated["uri"])
    assert (subject, DCAT.keyword, MONEY) in graph
    assert list(graph.objects(subject, DCAT.theme)) == [URIRef(stated["theme"])]
    assert not any(str(day).startswith("2025") for day in graph.objects(None, DCAT.startDate))
    assert (iri(site, february), DCTERMS.relation, subject) in fetched(app, f"/dataset/{february['name']}.ttl")


def test_a_dataset_made_private_leaves_at_once_even_for_a_sysadmin(app, month, run_worker):
    january, february = month(1), month(2)
    run_worker()
    call_action("package_patch", id=february["id"], private=True)
    sysadmin = {"Authorization": factories.SysadminWithToken()["token"]}
    for path, headers in (("/catalog.ttl", {}), (f"/dataset/{january['name']}.ttl", sysadmin)):
        body = app.get(path, headers=headers, status=200).body
        assert "money-auto" in body
        assert february["id"] not in body
    assert "money-auto" not in app.get(f"/dataset/{february['name']}.ttl").body


def test_held_back_tags_are_not_published(app, file_server, run_worker):
    dataset = factories.Dataset(resources=[{"url": file_server.link("senior-salaries.csv")}])
    run_worker()
    body = app.get(f"/dataset/{dataset['name']}.ttl").body
    assert "tag/money" in body
    assert "person-name" not in body


def test_a_removed_resource_is_not_described(app, month, run_worker):
    january = month(1)
    run_worker()
    call_action("package_patch", id=january["id"], resources=[])
    assert (None, RDF.type, CSVW.Table) not in fetched(app, f"/dataset/{january['name']}.ttl")


def test_a_longer_catalogue_page_needs_no_more_of_our_queries(app, month, run_worker):
    def queries():
        run_worker()
        seen = []

        def note(_db, _cursor, statement, *_):
            seen.append(statement)

        sa.event.listen(engine(), "before_cursor_execute", note)
        app.get("/catalog.ttl", status=200)
        sa.event.remove(engine(), "before_cursor_execute", note)
        return sum("autotag_" in statement for statement in seen)

    month(1), month(2)
    few = queries()
    month(3), month(4)
    assert 0 < queries() <= few


def test_a_failure_leaves_the_rest_of_the_document(app, site, month, run_worker, monkeypatch):
    january = month(1)
    run_worker()
    monkeypatch.setattr("ckanext.autotag.dcat_profile.load_links", lambda db, ids: db.execute(sa.text("SELECT 1/0")))
    graph = fetched(app, "/catalog.ttl")
    assert (iri(site, january), DCTERMS.title, None) in graph
    assert (None, DCAT.keyword, MONEY) not in graph


@pytest.mark.ckan_config("ckanext.autotag.dcat_profile", False)
def test_an_administrator_can_leave_the_profile_out(app, month, run_worker):
    january = month(1)
    run_worker()
    assert "money-auto" not in app.get(f"/dataset/{january['name']}.ttl", status=200).body
