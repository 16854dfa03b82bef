"""A portal that the last release has tagged, curated and trained is upgraded in place."""

import os
import subprocess
import sys
from random import Random

import pytest
import requests

from scripts.stack.harvesting import open_portal
from scripts.stack.programs import CHECKOUT
from tests.people import STAFF
from tests.plugin.processes.installing import add_ckan, install_alone

LAST_RELEASE = "578509c"
PERMIT = '[tags.permit]\nlabel = "Permit"\ndefinition = "A number of a permit."\n'
HEADERS = ["Ref", "Permit", "Licence no", "Code", "Number", "Permit id", "Key", "Entry", "Record", "Case", "File"]
VERDICTS = "SELECT id, dataset_id, kind, key, accepted FROM autotag_verdict ORDER BY id"
MODEL = "SELECT model FROM autotag_edition ORDER BY number DESC LIMIT 1"


@pytest.fixture
def last_release(tmp_path):
    archive = tmp_path / "release.tar.gz"
    command = ["git", "-C", CHECKOUT, "archive", "--prefix=release/", "-o", archive, LAST_RELEASE]
    if sys.version_info < (3, 11) or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("Needs the last release in git's history, and the Python 3.11 that it asks for")
    python = install_alone(archive.as_uri(), tmp_path)
    add_ckan(archive.as_uri(), tmp_path)
    return python


def permits(number):
    rng = Random(number)
    rows = [f"ZQ/{rng.randint(1000, 9999)}/{rng.choice('ABC')}X,{rng.randint(1, 40)}" for _ in range(30)]
    return "\n".join([f"{HEADERS[number]},Places {number}", *rows])


def test_it_keeps_its_pages_verdicts_and_model_and_gains_subjects(last_release, new_site, file_server, tmp_path):
    site, site.python = new_site, last_release
    actions = open_portal(site, "autotag")

    def publish(name, title, content=None):
        link = file_server.link(f"{name}.csv", content)
        return actions.package_create(name=name, title=title, resources=[{"url": link}])["resources"][0]["id"]

    def tags(name, kind="tags"):
        return {each["id"] for each in actions.autotag_dataset_show(id=name)[kind]}

    def assert_pages_are_served():
        pages = [
            "dataset/",
            "dataset/libraries",
            f"dataset/libraries/resource/{libraries}",
            "autotag/dataset/staff.ttl",
        ]
        answers = [requests.get(f"{site.url}/{page}", timeout=60) for page in pages]
        assert [answer.status_code for answer in answers] == [200] * len(pages)
        assert "url-auto" in answers[1].text
        assert "Full name" not in answers[-1].text

    (tmp_path / "own.toml").write_text(PERMIT)
    site.ckan("autotag", "vocabulary", "load", str(tmp_path / "own.toml"))
    resources = [publish(f"permits-{number}", "Figures", permits(number)) for number in range(11)]
    libraries, staff = publish("libraries", "Public libraries"), publish("staff", "Figures", STAFF)
    site.ckan("jobs", "worker", "--burst")
    for number, resource in enumerate(resources[:10]):
        column = {"resource_id": resource, "column": HEADERS[number]}
        actions.autotag_verdict_create(id=f"permits-{number}", verdict="accept", tag="permit", **column)
    actions.autotag_verdict_create(id="libraries", verdict="reject", tag="email")
    actions.autotag_verdict_create(
        id="staff", verdict="accept", tag="person-name", resource_id=staff, column="Full name"
    )
    site.ckan("autotag", "train")
    site.ckan("jobs", "worker", "--burst")
    assert "permit" in tags("permits-10")
    verdicts, model = site.sql(VERDICTS), site.sql(MODEL)

    site.stop()
    site.python = sys.executable
    actions = open_portal(site, "autotag")
    assert_pages_are_served()
    file_server.answers.clear()
    site.ckan("autotag", "retag", "--all")
    assert set(file_server.answers) == {304}
    assert_pages_are_served()
    assert (site.sql(VERDICTS), site.sql(MODEL)) == (verdicts, model)
    assert "permit" in tags("permits-10")
    assert "email" not in tags("libraries")
    assert "person-name" not in tags("staff")
    assert "libraries" in tags("libraries", "subjects")

    # As a service's user, who has no home folder.
    homeless = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")} | {"HOME": "/proc/0"}
    training = subprocess.run(
        site.command("autotag", "train", "--dry-run"), env=homeless, capture_output=True, text=True
    )
    assert "held out" in training.stdout, training.stderr
