"""The dataset form suggests keywords."""

import pytest
from ckan.tests import factories
from ckan.tests.helpers import call_action
from playwright.sync_api import expect

SCHEMING = [
    pytest.mark.ckan_config("ckan.plugins", "autotag scheming_datasets"),
    pytest.mark.ckan_config("scheming.dataset_schemas", "ckanext.scheming:ckan_dataset.yaml"),
    pytest.mark.ckan_config("scheming.presets", "ckanext.scheming:presets.json"),
]


@pytest.fixture
def form(page):
    editor = factories.UserWithToken()
    owner = factories.Organization(users=[{"name": editor["name"], "capacity": "editor"}])
    factories.Dataset(name="draft", title="Draft", notes="", owner_org=owner["id"], tags=[{"name": "audit"}])
    page.set_extra_http_headers({"Authorization": editor["token"]})
    return page


def saved_tags(page):
    with page.expect_navigation():
        page.locator("button[name=save]").last.click()
    return {tag["name"] for tag in call_action("package_show", id="draft")["tags"]}


@pytest.mark.parametrize("kind", ["stock", pytest.param("scheming", marks=SCHEMING)])
def test_one_click_adds_a_keyword_as_the_editors_own(kind, form):
    form.goto("/dataset/edit/draft")
    form.fill("[name=title]", "Public libraries and their opening hours")
    form.locator(".autotag-suggestions").get_by_role("button", name="Libraries").click()
    expect(form.locator(".form-group:has([name=tag_string]) li", has_text="Libraries")).to_be_visible()
    assert saved_tags(form) == {"audit", "Libraries"}


def test_the_form_works_when_no_suggestion_comes(form):
    form.route("**/autotag_keyword_suggest", lambda route: route.abort())
    form.goto("/dataset/edit/draft")
    form.fill("[name=title]", "Public libraries")
    assert saved_tags(form) == {"audit"}


def test_only_those_who_write_datasets_get_suggestions(portal, app):
    secret = factories.Dataset(private=True, owner_org=factories.Organization()["id"])
    outsider = factories.UserWithToken()
    factories.Organization(users=[{"name": outsider["name"], "capacity": "editor"}])

    def status(headers, **asked):
        return app.post(
            "/api/action/autotag_keyword_suggest", json={"title": "Trees", **asked}, headers=headers
        ).status_code

    editor = {"Authorization": outsider["token"]}
    assert [status({}), status(editor), status(editor, id=secret["id"])] == [403, 200, 403]
