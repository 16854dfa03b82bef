import subprocess
import sys
from datetime import datetime, timezone

import pytest
from ckanapi import RemoteCKAN

from scripts.stack.daemons import free_port, listens, wait_for
from scripts.stack.harvesting import HARVESTING, harvest, open_portal, start_consumers, wait_until_tagged
from scripts.stack.programs import CHECKOUT

SERVE_PORTAL = CHECKOUT.parent / "shared/serve-portal"
MONEY = "vocab_auto_tags:money-auto"


def names(actions, fq):
    return {each["name"] for each in actions.package_search(fq=fq, rows=100, include_private=True)["results"]}


def test_tags_follow_a_harvest_and_outlast_harvests_edits_and_switching_off(new_site, file_server):
    site, plugins = new_site, f"{HARVESTING} activity"
    actions = open_portal(site, f"autotag {plugins}")
    start_consumers(site)
    harvest(site, actions, "city", file_server.url)
    assert [job["title"] for job in actions.job_list()] == ["autotag"]
    # Before the tagging: had that touched a dataset's date, the harvester would pass over an edit of this age.
    edited = datetime.now(timezone.utc).replace(tzinfo=None).isoformat()
    site.spawn("worker", "jobs", "worker")
    wait_until_tagged(site)
    with_money = names(actions, MONEY)
    assert {"spending-2025-01", "senior-salaries", "schools"} <= with_money
    assert len(site.ckan("autotag", "retag", "--source", "city", "--dry-run").split()) == len(file_server.datasets)

    file_server.datasets["schools"] |= {"title": "Schools, revised", "metadata_modified": edited}
    harvest(site, actions, "city", file_server.url)
    salaries = actions.package_show(id="senior-salaries")
    actions.package_update(**{**salaries, "notes": "Checked.", "tags": [*salaries["tags"], {"name": "pay"}]})
    actions.package_patch(id="spending-2025-01", private=True)
    wait_until_tagged(site)
    assert actions.package_show(id="schools")["title"] == "Schools, revised"
    assert {tag["name"] for tag in actions.package_show(id="senior-salaries")["tags"]} == {"pay", "transparency"}
    assert names(actions, MONEY) == with_money
    assert names(RemoteCKAN(site.url).action, MONEY) == with_money - {"spending-2025-01"}
    assert file_server.answers[200] == len(file_server.files)

    site.stop()
    actions = open_portal(site, plugins)
    actions.package_patch(id="schools", title="Schools")
    actions.dataset_purge(id="wards")
    assert names(actions, "title:Schools") == {"schools"}

    site.configure({"ckan.plugins": f"autotag {plugins}"})
    site.ckan("autotag", "retag", "--all")
    assert not site.sql("SELECT 1 FROM autotag_dataset WHERE name = 'wards'")
    assert names(actions, MONEY) == with_money

    site.serve()
    actions.harvest_source_clear(id=actions.harvest_source_show(id="city")["id"])
    assert not site.sql("SELECT 1 FROM autotag_dataset UNION SELECT 1 FROM autotag_file")
    site.ckan("db", "downgrade", "-p", "autotag")
    assert site.sql("SELECT tablename FROM pg_tables WHERE tablename ~ 'autotag'") == [("autotag_alembic_version",)]


@pytest.mark.skipif(not SERVE_PORTAL.exists(), reason=f"Needs the real datasets of {SERVE_PORTAL}")
def test_nearly_all_real_datasets_are_tagged_and_the_others_have_a_reason(new_site, request):
    port = free_port()
    source = subprocess.Popen([sys.executable, SERVE_PORTAL, "--port", str(port)])
    request.addfinalizer(source.kill)
    actions = open_portal(new_site, f"autotag {HARVESTING}")
    start_consumers(new_site)
    new_site.spawn("worker", "jobs", "worker")
    wait_for(lambda: listens(port), "the source")
    harvest(new_site, actions, "real", f"http://127.0.0.1:{port}")
    wait_until_tagged(new_site)
    assert new_site.sql("SELECT count(*) FROM autotag_dataset") == [(306,)]
    assert actions.package_search(fq="vocab_auto_column_tags:[* TO *]")["count"] >= 300
    assert not new_site.sql("SELECT 1 FROM autotag_resource WHERE content_hash IS NULL AND failure IS NULL")
