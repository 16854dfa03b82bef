import pytest
from ckan.plugins import toolkit as tk
from ckan.tests import factories
from playwright.sync_api import expect

from ckanext.autotag.database import engine
from tagger.store.links.schema import ranked


@pytest.fixture
def returns(council):
    for name in ("January", "February", "March", "April", "June"):
        fields = {"title": f"Parking fines <b>, {name} 2025", "notes": "", "owner_org": "finance"}
        factories.Dataset(name=name.lower(), private=name == "March", **fields)
    council.run_worker()
    return council


def test_a_series_is_made_of_what_the_reader_may_see(returns, app):
    public, inside = (returns.call(user, "autotag_series_show", dataset="april") for user in (None, "member"))
    assert [each["name"] for each in public["members"]] == ["january", "february", "april", "june"]
    assert [gap["label"] for gap in public["gaps"]] == ["March 2025", "May 2025"]
    assert [gap["label"] for gap in inside["gaps"]] == ["May 2025"]
    assert (public["previous"], inside["previous"]) == (public["members"][1]["id"], inside["members"][2]["id"])
    assert returns.call("outsider", "autotag_series_show", id=inside["id"])["members"] == public["members"]
    with pytest.raises(tk.NotAuthorized):
        returns.call("outsider", "autotag_series_show", dataset="march")
    for path in ("dataset/march/series", "dataset/march/links", f"series/{'0' * 16}"):
        app.get(f"/autotag/{path}", status=404)
    assert '/march" rel="prev"' in app.get("/dataset/april", headers=returns.headers("member")).body
    assert '/february" rel="prev"' in app.get("/dataset/april").body


def test_a_worker_leaves_every_list_of_links_ranked(returns):
    with engine().connect() as db:
        assert len(db.execute(ranked.select()).all()) == 5


def test_a_visitor_walks_a_series_and_sees_its_gaps(returns, page):
    page.goto("/dataset/january")
    for _ in range(2):
        page.locator("#autotag-links a[rel=next]").click()
    page.get_by_role("link", name="Show the whole series").click()
    expect(page.locator("#autotag-series h1")).to_have_text("Parking fines <b>")
    expect(page.locator(".autotag-series [aria-current]")).to_contain_text("April 2025")
    expect(page.locator(".autotag-gap bdi")).to_have_text(["March 2025", "May 2025"])


def test_a_cut_list_leads_to_all_of_it(council, page):
    for kind in ("Oak", "Lime", "Plane", "Cherry", "Birch", "Maple", "Ash", "Rowan"):
        factories.Dataset(name=kind.lower(), title=f"{kind} street trees", notes="", owner_org="parks")
    council.run_worker()
    page.goto("/de/dataset/oak")
    expect(page.locator("[data-kind=related] li")).to_have_count(5)
    expect(page.locator("[data-kind=related] small").first).to_contain_text("äume")
    page.goto("/dataset/oak")
    page.locator("#autotag-links").get_by_role("link", name="Show all").click()
    expect(page.locator("[data-kind=related] li")).to_have_count(7)
