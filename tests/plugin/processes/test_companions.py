import pytest
import requests

from scripts.stack.daemons import wait_for
from scripts.stack.harvesting import open_portal, wait_until_tagged

COMPANIONS = "dcat scheming_datasets datastore xloader activity"
OPTIONS = {
    "scheming.dataset_schemas": "ckanext.scheming:ckan_dataset.yaml",
    "scheming.presets": "ckanext.scheming:presets.json",
}


@pytest.mark.parametrize("plugins", [f"autotag {COMPANIONS}", f"{COMPANIONS} autotag"])
def test_beside_dcat_scheming_xloader_and_the_datastore(new_site, file_server, plugins):
    site = new_site
    actions = open_portal(site, plugins, OPTIONS)
    token = actions.api_token_create(user=site.name, name="xloader")["token"]
    jobs = site.services.database_url(site.name)
    site.configure(
        {"ckan.plugins": plugins, **OPTIONS, "ckanext.xloader.api_token": token, "ckanext.xloader.jobs_db.uri": jobs}
    )
    site.serve()
    site.spawn("worker", "jobs", "worker")
    actions.package_create(name="payments", title="Payments", owner_org=actions.organization_create(name="city")["id"])
    resource = actions.resource_create(
        package_id="payments", url=file_server.link("spending-2025-01.csv"), format="CSV"
    )
    wait_for(lambda: actions.resource_show(id=resource["id"]).get("datastore_active"), "xloader", 90, every=1)
    wait_until_tagged(site)

    def page(path):
        answer = requests.get(f"{site.url}/dataset/{path}", timeout=60)
        answer.raise_for_status()
        return answer.text

    assert "money-auto" in page("payments")
    assert "money-auto" in page("payments.ttl")
    assert "/dataset/payments" in page("?vocab_auto_tags=money-auto")
    assert "autotag" in page(f"payments/resource/{resource['id']}")
    assert actions.autotag_resource_show(id=resource["id"])["state"] == "tagged"
