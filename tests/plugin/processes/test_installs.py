"""What is installed holds everything: the model, graphs, templates, assets and migrations."""

import json
import re
import shutil

import pytest
import requests

from scripts.stack.harvesting import open_portal
from scripts.stack.programs import CHECKOUT
from tests.plugin.processes.installing import add_ckan, install_alone, run, uv

SPENDING = "spending-2025-01.csv"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as one commit, without what git ignores."""
    if not shutil.which("git"):
        pytest.skip("Needs git")
    copy = tmp_path_factory.mktemp("repository")
    run("git", "init", "-q", cwd=copy)
    run("git", f"--work-tree={CHECKOUT}", "add", "-A", cwd=copy)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-qm", "Copy", cwd=copy)
    run("git", "checkout", ".", cwd=copy)
    return copy


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_install_tags_a_file_alone_and_a_portal_with_ckan(kind, repository, tmp_path, new_site, file_server):
    source = f"git+{repository.as_uri()}"
    if kind == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path, repository, cwd=tmp_path)
        source = next(tmp_path.glob("*.whl")).as_uri()
    python = install_alone(source, tmp_path)
    assert not list(tmp_path.glob("venv/lib/*/site-packages/ckan"))
    assert list(tmp_path.glob("venv/lib/*/site-packages/**/CREDITS.md"))
    (tmp_path / SPENDING).write_bytes(file_server.files[SPENDING])
    tagged = json.loads(run(python.with_name("autotag"), "tag", SPENDING, "--format", "json", cwd=tmp_path))
    assert "money" in [tag["id"] for tag in tagged["tags"]]
    assert tagged["subjects"]

    add_ckan(source, tmp_path)
    new_site.python = python
    actions = open_portal(new_site, "autotag")
    actions.package_create(name="payments", resources=[{"url": file_server.link(SPENDING)}])
    new_site.ckan("jobs", "worker", "--burst")
    page = requests.get(f"{new_site.url}/dataset/payments", timeout=60).text
    assert "vocab_auto_tags=money-auto" in page
    assert requests.get(new_site.url + re.search(r'"(/webassets/autotag/[^"]+)"', page)[1], timeout=60).ok
