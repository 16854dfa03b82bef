"""CKAN as portals deploy it."""

import json

import pytest
from ckan.tests import factories
from ckan.tests.helpers import call_action, changed_config
from moto.server import ThreadedMotoServer
from rdflib import CSVW, DCAT, DCTERMS, RDF, Graph, Literal

from scripts.stack.daemons import LOOPBACK, free_port
from tests.plugin.backend.asking import SPENDING, result, tags

S3_PORT = free_port()
S3 = {
    "aws_bucket_name": "uploads",
    "region_name": "eu-west-1",
    "signature_version": "s3v4",
    "aws_access_key_id": "test",
    "aws_secret_access_key": "test",
    "host_name": f"http://{LOOPBACK}:{S3_PORT}",
    "addressing_style": "path",
    "acl": "private",
    "acl.async_update": "false",
}


def configured(test, options):
    for name, value in options.items():
        test = pytest.mark.ckan_config(name, value)(test)
    return test


def with_s3(test):
    options = {f"ckanext.s3filestore.{name}": value for name, value in S3.items()}
    return configured(test, options | {"ckan.plugins": "autotag s3filestore", "ckanext.autotag.allowed_hosts": []})


@pytest.fixture(scope="module")
def s3():
    server = ThreadedMotoServer(LOOPBACK, S3_PORT, verbose=False)
    server.start()
    yield
    server.stop()


def rdf(app, path):
    return Graph().parse(data=app.get(path, status=200).body)


@with_s3
def test_a_private_upload_is_read_from_s3_and_again_when_replaced(
    s3, publish, run_worker, create_with_upload, file_server
):
    dataset = publish(private=True, owner_org=factories.Organization()["id"])
    resource = create_with_upload(file_server.files[SPENDING], "data.csv", package_id=dataset["id"])
    run_worker()
    assert "money" in tags(dataset)
    wards = file_server.files["wards.csv"]
    create_with_upload(wards, "wards.csv", action="resource_update", id=resource["id"], package_id=dataset["id"])
    run_worker()
    assert result(dataset)["resources"][0]["tables"][0]["columns"][0]["header"] == "Ward code"


@pytest.mark.ckan_config("ckan.root_path", "/data/{{LANG}}")
def test_an_uploads_columns_are_in_rdf_in_any_locale_and_after_a_move(
    publish, run_worker, create_with_upload, file_server, app, site, make_app
):
    dataset = publish(name="payments")
    create_with_upload(file_server.files[SPENDING], "data.csv", package_id=dataset["id"])
    run_worker()

    def check(app, address):
        for locale in ("", "/de"):
            graph = rdf(app, f"{locale}/autotag/dataset/payments.ttl")
            assert (None, CSVW.title, None) in graph
            [iri], [file] = graph.subjects(RDF.type, DCAT.Dataset), graph.objects(None, DCAT.downloadURL)
            assert str(iri) == f"{address}/data/dataset/{dataset['id']}"
            assert file.startswith(f"{iri}/resource/")

    check(app, site.url)
    with changed_config("ckan.site_url", "https://moved.example"):
        check(app, "https://moved.example")


@pytest.mark.ckan_config("ckan.plugins", "autotag datastore")
def test_a_resource_that_links_to_its_own_datastore_dump_is_read_from_the_datastore(publish, run_worker, site):
    dataset = publish(resources=[{"url": "placeholder"}], private=True, owner_org=factories.Organization()["id"])
    resource = dataset["resources"][0]["id"]
    call_action("resource_patch", id=resource, url=f"{site.url}/datastore/dump/{resource}?bom=true")
    rows = [{"Supplier": f"Harbour Works {n} Ltd", "Amount paid": 1250.5 + 37 * n} for n in range(20)]
    call_action("datastore_create", resource_id=resource, records=rows, force=True)
    run_worker()
    assert "money" in tags(dataset)


def test_a_showcase_is_not_tagged(publish, run, backlog):
    publish(name="bus-times", type="showcase")
    assert not backlog()
    assert "bus-times" not in run("retag", "--all", "--dry-run")


def test_a_verdict_reaches_its_organisations_series_after_a_change_of_name(publish, run_worker):
    editor = factories.User()
    owner = factories.Organization(users=[{"name": editor["name"], "capacity": "editor"}])["id"]
    january = publish(SPENDING, owner_org=owner)
    run_worker()
    column = {"resource_id": january["resources"][0]["id"], "column": "Amount (£)", "tag": "money"}
    call_action("autotag_verdict_create", {"user": editor["name"]}, id=january["id"], verdict="reject", **column)
    call_action("organization_patch", id=owner, name="renamed")
    february = publish("spending-2025-02.csv", owner_org=owner)
    run_worker()
    assert "money" not in tags(february)
    assert "organisation" in tags(february)


@pytest.mark.ckan_config("ckan.locale_default", "de")
def test_translated_fields_are_read_as_ckanext_fluent_stores_them(publish, run_worker, app):
    stored = {
        "title_translated": {"de": "Öffentliche Bibliotheken", "fr": "Bibliothèques publiques"},
        "notes_translated": {"de": "Alle Standorte", "fr": ""},
        "keywords": {"de": ["Lesen"], "fr": ["lecture"]},
    }
    dataset = publish(name="ds-17", title="", extras=[{"key": k, "value": json.dumps(v)} for k, v in stored.items()])
    run_worker()
    graph = rdf(app, "/autotag/dataset/ds-17.ttl")
    iri = graph.value(None, RDF.type, DCAT.Dataset)
    assert {each.language: str(each) for each in graph.objects(iri, DCTERMS.title)} == stored["title_translated"]
    assert (iri, DCAT.keyword, Literal("lecture", "fr")) in graph
    assert "libraries" in {each["id"] for each in result(dataset)["subjects"]}
