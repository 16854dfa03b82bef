import pytest
from ckan.tests import factories
from ckan.tests.helpers import call_action
from ckanext.harvest import queue
from ckanext.harvest.model import HarvestJob, HarvestSource

from ckanext.autotag.database import engine
from tagger.export.entries import public_entries
from tagger.export.rdf.documents import SYNTAXES
from tests.export import samples
from tests.plugin.harvesting import harvest_source, run_harvest
from tests.sources.web import running_web

PLUGINS = "autotag harvest autotag_index_harvester ckan_harvester dcat dcat_rdf_harvester"
pytestmark = [
    pytest.mark.ckan_config("ckan.plugins", PLUGINS),
    pytest.mark.usefixtures("portal", "with_request_context"),
]


@pytest.fixture
def web(file_server):
    with running_web() as server:
        server.files = {
            "/pub/spending/january.csv": file_server.files["spending-2025-01.csv"],
            "/pub/libraries/list.csv": file_server.files["libraries.csv"],
        }
        yield server


@pytest.fixture
def index(web):
    source = harvest_source(f"{web.url}/pub/", "web_index", owner_org=factories.Organization(name="archive")["id"])
    assert run_harvest(source) == ({"added": 2}, [])
    return source


def shown(name):
    return call_action("package_show", id=name)


def files(name):
    return [each["name"] for each in shown(name)["resources"]]


def with_tag(tag):
    found = call_action("package_search", fq=f'vocab_auto_tags:"{tag}-auto"', rows=100)
    return {each["name"] for each in found["results"]}


def test_each_folder_becomes_a_tagged_dataset(index, run_worker):
    run_worker()
    assert (shown("spending")["title"], shown("spending")["organization"]["name"]) == ("Spending", "archive")
    assert files("spending") == ["january.csv"]
    assert with_tag("money") == {"spending"}


def test_an_unchanged_index_writes_and_downloads_nothing(web, index, run_worker):
    run_worker()
    before, web.sent = shown("spending"), []
    assert run_harvest(index) == ({"not modified": 2}, [])
    run_worker()
    assert (shown("spending"), web.sent) == (before, [])


def test_a_file_changed_under_its_old_name_is_tagged_again(web, index, run_worker):
    run_worker()
    web.files["/pub/libraries/list.csv"] = web.files["/pub/spending/january.csv"]
    run_harvest(index)
    run_worker()
    assert with_tag("money") == {"spending", "libraries"}


def test_files_follow_and_what_curators_wrote_stays(web, index):
    web.files["/pub/spending/old.csv"] = "x"
    run_harvest(index)
    january = shown("spending")["resources"][0]["id"]
    call_action("resource_patch", id=january, name="First month")
    call_action("resource_create", package_id="spending", url=f"{web.url}/guide.pdf", name="Guide")
    call_action("package_patch", id="spending", title="Payments", notes="By month", tags=[{"name": "audit"}])
    web.files["/pub/spending/february.csv"] = web.files.pop("/pub/spending/old.csv")
    assert run_harvest(index) == ({"updated": 1, "not modified": 1}, [])
    dataset = shown("spending")
    assert (dataset["title"], dataset["notes"], dataset["tags"][0]["name"]) == ("Payments", "By month", "audit")
    assert files("spending") == ["First month", "Guide", "february.csv"]
    assert dataset["resources"][0]["id"] == january


def test_a_folder_that_goes_is_deleted_and_can_come_back(web, index):
    content = web.files.pop("/pub/libraries/list.csv")
    assert run_harvest(index) == ({"deleted": 1, "not modified": 1}, [])
    assert shown("libraries")["state"] == "deleted"
    assert run_harvest(index) == ({"not modified": 1}, [])
    web.files["/pub/libraries/new-list.csv"] = content
    run_harvest(index)
    assert (shown("libraries")["state"], files("libraries")) == ("active", ["new-list.csv"])


def test_a_dataset_that_a_curator_deleted_stays_deleted(web, index):
    call_action("package_delete", id="libraries")
    web.files["/pub/libraries/more.csv"] = "x"
    assert run_harvest(index)[1] == []
    assert shown("libraries")["state"] == "deleted"


def edit_source(source, **changes):
    call_action("harvest_source_patch", {"user": call_action("get_site_user")["name"]}, id=source, **changes)


def test_a_source_keeps_the_type_and_frequency_that_fill_its_edit_form_after_a_job(index):
    edit_source(index, frequency="WEEKLY")
    call_action("harvest_source_reindex", id=index)
    assert (shown(index).get("source_type"), shown(index).get("frequency")) == ("web_index", "WEEKLY")


def test_a_corrected_address_is_used_by_a_consumer_that_kept_its_session(web, site):
    source = harvest_source(f"{web.url}/typo/", "web_index")
    held = HarvestSource.get(source)
    job = HarvestJob(source=held)
    job.save()
    assert held.url.endswith("/typo/")
    site.sql(f"UPDATE harvest_source SET url = '{web.url}/pub/'")
    assert len(queue.get_harvester("web_index").gather_stage(job)) == 2


def test_datasets_follow_their_source_to_another_organisation_unless_a_curator_moved_them(index):
    call_action("package_patch", id="libraries", owner_org=factories.Organization(name="culture")["id"])
    edit_source(index, owner_org=factories.Organization(name="records")["id"])
    assert run_harvest(index) == ({"updated": 1, "not modified": 1}, [])
    assert [shown(name)["organization"]["name"] for name in ("spending", "libraries")] == ["records", "culture"]


def test_a_source_that_moves_keeps_its_datasets_resources_and_verdicts(web, index, run_worker):
    run_worker()
    before = shown("spending")
    call_action(
        "autotag_verdict_create", {"user": factories.Sysadmin()["name"]}, id="spending", tag="money", verdict="reject"
    )
    web.files = {path.replace("/pub/", "/open/data/"): content for path, content in web.files.items()}
    edit_source(index, url=f"{web.url}/open/data/")
    assert run_harvest(index) == ({"updated": 2}, [])
    run_worker()
    after = shown("spending")
    assert (after["id"], after["url"]) == (before["id"], f"{web.url}/open/data/spending/")
    assert [(each["id"], each["url"]) for each in after["resources"]] == [
        (before["resources"][0]["id"], f"{after['url']}january.csv")
    ]
    assert (with_tag("money"), with_tag("organisation") >= {"spending"}) == (set(), True)
    assert run_harvest(index) == ({"not modified": 2}, [])


@pytest.mark.parametrize("broken", ["/pub/", "/pub/libraries/"])
def test_an_index_that_is_down_removes_nothing(web, index, broken):
    web.pages[broken] = 503
    [error] = run_harvest(index)[1]
    assert "HTTP 503" in error
    assert shown("libraries")["state"] == "active"


@pytest.mark.ckan_config("ckanext.autotag.allowed_hosts", "")
def test_a_private_address_is_refused(web):
    counts, [error] = run_harvest(harvest_source(f"{web.url}/pub/", "web_index"))
    assert "private network address" in error
    assert (counts, web.asked) == ({}, [])


@pytest.mark.parametrize("spelt", [str, lambda path: path.as_uri()])
def test_a_local_folder_is_refused(tmp_path, spelt):
    (tmp_path / "own.csv").write_text("a,b\n1,2\n")
    counts, [error] = run_harvest(harvest_source(spelt(tmp_path), "web_index"))
    assert "http://" in error
    assert counts == {}


def test_the_stock_ckan_harvester_and_then_the_stock_dcat_harvester_on_our_export(file_server, web, run_worker):
    source = harvest_source(file_server.url, "ckan")
    assert run_harvest(source) == ({"added": len(file_server.datasets)}, [])
    run_worker()
    about_money = with_tag("money")
    assert len(about_money) >= 4
    with engine().connect() as db:
        catalogue = samples.catalogue_text(public_entries(db))
        web.pages["/catalog.ttl"] = catalogue
    call_action("harvest_source_clear", id=source)

    source = harvest_source(f"{web.url}/catalog.ttl", "dcat_rdf", name="second", config='{"rdf_format": "turtle"}')
    assert run_harvest(source) == ({"added": len(file_server.datasets)}, [])
    run_worker()
    assert len(with_tag("money")) == len(about_money)
    assert call_action("package_search", fq="tags:money-auto")["count"] == len(about_money)
    assert run_harvest(source)[1] == []
    run_worker()
    assert len(with_tag("money")) == len(about_money)


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_the_dcat_harvester_imports_every_dataset_however_odd(web, syntax):
    odd = [
        samples.tagged("keywords", keywords=("R&D", "x", "a,b", "long" * 30, "fine")),
        samples.tagged("no-address", url="ask us", landing_page="http://[", title=""),
        samples.tagged("same-title", title="Grants", description="Bell \a", themes=("Roads",), places=("Here",)),
        samples.tagged("greek", title="Δαπάνες"),
    ]
    listed = [*samples.entries(), *((each, []) for each in odd)]
    web.pages["/catalog"] = samples.catalogue_text(listed, syntax)
    source = harvest_source(f"{web.url}/catalog", "dcat_rdf", config=f'{{"rdf_format": "{syntax}"}}')
    assert run_harvest(source) == ({"added": len(listed)}, [])
    assert {each["name"] for each in shown("keywords")["tags"]} == {
        "fine",
        "money-auto",
        "postcode-auto",
        "finance-auto",
    }
