import pytest
from ckan.exceptions import CkanConfigurationException
from ckan.tests.helpers import call_action

from ckanext.autotag import settings

SCHOOLS = b"School,City,Pupils\n" + b"".join(b"School %d,Cordoba,%d\n" % (n, 100 + 7 * n) for n in range(12))


@pytest.mark.ckan_config("ckanext.autotag.country", "es")
def test_the_portals_country_settles_a_namesake(publish, run_worker, file_server):
    file_server.files["schools.csv"] = SCHOOLS
    dataset = publish("schools.csv")
    run_worker()
    place = call_action("autotag_dataset_show", id=dataset["id"])["coverage"]["place"]
    assert (place["name"], place["country"]) == ("Córdoba", "ES")


def test_a_mistyped_country_is_named(ckan_config, monkeypatch):
    monkeypatch.setitem(ckan_config, "ckanext.autotag.country", "Spain")
    with pytest.raises(CkanConfigurationException, match="two-letter"):
        settings.country()
