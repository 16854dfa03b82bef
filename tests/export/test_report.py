import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tagger.export.report.writer import PLAIN_DATASETS, Report
from tagger.tagging.results import TaggedColumn
from tests.export.samples import PUBLICATION, entries, link, tagged

MARKUP = '</script><img src=x onerror="document.title=1">{{7*7}}'
FILLERS = PLAIN_DATASETS + 150


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "index.html"
    fields = dict.fromkeys(("title", "description", "publisher"), MARKUP) | {"landing_page": "javascript:alert(1)"}
    marked = tagged("marked", [TaggedColumn(0, MARKUP, "string", ())], "javascript:alert(1)", **fields)
    fillers = [(tagged(f"z-{number}", columns=()), [link("wards")]) for number in range(FILLERS)]
    with path.open("w", encoding="utf-8") as file:
        writer = Report(file, PUBLICATION.vocabulary, "Aldermouth", "https://data.example", [MARKUP])
        for entry in [*entries(), (marked, [link("wards", reason=MARKUP)]), *fillers]:
            writer.add(*entry)
        writer.close()
    return path.as_uri()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, report):
    """On a phone, and offline."""
    context = browser.new_context(viewport={"width": 360, "height": 700}, offline=True)
    page, trouble = context.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.goto(report)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    context.close()
    assert trouble == []


def test_search_finds_a_column_and_shows_its_reason_and_links(page):
    expect(page.locator("#found")).to_have_text(f"{FILLERS + 4} datasets")
    page.get_by_label("Search titles").fill("AMOUNT council")
    expect(page.locator("#found")).to_have_text("1 dataset")
    page.get_by_role("link", name="Grants", exact=True).click()
    expect(page.get_by_role("row", name="Post code")).to_contain_text("the values look like postcodes")
    expect(page.get_by_role("img", name="Can be joined: Wards")).to_be_visible()
    page.get_by_role("link", name="Wards").click()
    expect(page.get_by_role("heading", name="Wards")).to_be_focused()
    page.get_by_role("link", name="Back to the list").click()
    expect(page.locator("#found")).to_have_text("1 dataset")


def test_filters_narrow_the_list(page):
    page.get_by_text("Filter", exact=True).click()
    page.locator("#facets").get_by_role("link", name="Postcode").click()
    expect(page.locator("#found")).to_have_text(f"{FILLERS + 3} datasets")
    page.locator("#facets").get_by_role("link", name="The council").click()
    expect(page.locator("#results h3")).to_have_text(["Grants"])


def test_failures_are_listed_with_why(page):
    page.get_by_role("link", name="Files that failed").click()
    expect(page.locator("#results li")).to_have_text(["MinutesGrants paidThis is a web page, not a table."])


def test_a_packed_dataset_opens_by_its_address(page, report):
    page.goto(f"{report}#dataset=z-{FILLERS - 7}")
    expect(page.get_by_role("heading", name=f"Z-{FILLERS - 7}")).to_be_visible()


def test_a_publishers_text_stays_text(page, report):
    expect(page.locator("#results h3").first).to_have_text(MARKUP)
    page.goto(f"{report}#dataset=marked")
    expect(page.get_by_role("rowheader")).to_have_text(MARKUP)
    assert page.locator("img, [href^=javascript]").count() == 0


def test_it_can_be_read_without_scripts(browser, report):
    page = browser.new_context(java_script_enabled=False, offline=True).new_page()
    page.goto(report)
    expect(page.get_by_text("This is a web page, not a table.")).to_be_visible()
    expect(page.get_by_text("the other 154 datasets")).to_be_visible()
