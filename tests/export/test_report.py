import shutil
from dataclasses import replace
from datetime import date

import pytest
from axe_playwright_python.sync_playwright import Axe
from babel.messages import catalog, pofile
from playwright.sync_api import expect, sync_playwright

from tagger import translation
from tagger.coverage.places.gazetteer import find_place
from tagger.export.output_files import write_folder
from tagger.export.rdf.listing import Catalogue
from tagger.export.report import parts
from tagger.links.series import Edition, Period, assemble
from tagger.messages import Message, Quote
from tagger.sources.listing import Gap
from tagger.tables.outcomes import Skipped
from tagger.tagging.records import Failure
from tagger.tagging.results import Claim, Coverage, TaggedColumn
from tests.export.samples import PUBLICATION, entries, failed, link, tagged

pytestmark = pytest.mark.slow

MARKUP = '</script><img src=x onerror="document.title=1">{{7*7}}$&'
FILLERS = 100
YEARS = (2018, 2019, 2021, 2022)
TOTAL = FILLERS + len(YEARS) + 7


def summarised(dataset, **changes):
    return replace(dataset, summary=replace(dataset.summary, **changes))


def with_file(dataset, **changes):
    return replace(dataset, resources=(replace(dataset.resources[0], **changes),))


def write(folder, language="en"):
    fields = dict.fromkeys(("title", "description", "publisher"), MARKUP) | {"landing_page": "javascript:alert(1)"}
    marked = tagged("marked", [TaggedColumn(0, MARKUP, "string", ())], "javascript:alert(1)", **fields)
    marked = summarised(marked, subjects=(Claim(f"keyword:{MARKUP}", 0.9, reasons=(MARKUP,)),))
    trees = summarised(
        with_file(
            tagged("kataster", url="https://files.example/Gr%C3%BCnAmt_liste.xlsx"),
            skipped=(Skipped("Notes", "empty", Message("The sheet has no rows.")),),
        ),
        subjects=(Claim("street-trees", 0.9, reasons=(Message("the title has {word}", word=Quote("Baum")),)),),
        topics=(Claim("environment", 0.9),),
        coverage=Coverage("2001", "2011", years=(2001, 2011), place=find_place("2886242")),
    )
    leaflet = with_file(failed("leaflet"), failure=Failure("document", Message("This is a PDF.")))
    counts = [summarised(tagged(f"count-{year}"), coverage=Coverage(str(year), str(year))) for year in YEARS]
    series = assemble(
        (each.dataset.id, each.dataset.name, each.dataset.title, Edition("ab12", "Count", "Count", period))
        for each, year in zip(counts, YEARS, strict=True)
        for period in [Period(date(year, 1, 1), date(year, 12, 31), "year")]
    )
    others = [trees, leaflet, summarised(tagged("votes"), coverage=Coverage(place=find_place("DE-BY"))), *counts]
    others += [tagged(f"z-{number}", columns=()) for number in range(FILLERS)]
    listed = [*entries(), (marked, [link("wards", reason=MARKUP)]), *((each, []) for each in others)]
    publication, gaps = (
        replace(PUBLICATION, language=language),
        [Gap("", MARKUP), Gap("", "readme.txt: Left out.", False)],
    )
    write_folder(folder, Catalogue("Aldermouth"), listed, publication, gaps=gaps, series=[series])
    return (folder / "index.html").as_uri()


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Cut as finely as a large catalogue's, with most parts in files."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "MOST_EMBEDDED", 4000)
        patch.setattr(parts, "PART_BYTES", 12_000)
        return write(tmp_path_factory.mktemp("report"))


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
    expect(page.locator("#found")).to_have_text(f"{TOTAL} datasets")
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    context.close()
    assert trouble == []


def titles(page):
    return expect(page.locator("#results h3"))


def test_search_finds_a_column_and_shows_its_reason_and_links(page):
    page.get_by_label("Search titles").fill("AMOUNT council")
    expect(page.locator("#found")).to_have_text("1 dataset")
    page.get_by_role("link", name="Grants", exact=True).click()
    row = page.get_by_role("row", name="Post code")
    row.get_by_text("Why?").click()
    expect(row.get_by_text("91% sure: the values look like postcodes")).to_be_visible()
    expect(page.get_by_role("row", name="Column 3")).to_contain_text("Whole numbers, with no tag")
    expect(page.get_by_role("img", name="Can be joined: Wards")).to_be_visible()
    page.get_by_role("link", name="Wards").click()
    expect(page.get_by_role("heading", name="Wards")).to_be_focused()
    page.get_by_role("link", name="Back to the list").click()
    expect(page.locator("#found")).to_have_text("1 dataset")


def test_search_goes_by_beginnings_and_takes_in_files_subjects_and_places_in_any_language(page):
    for query in (
        "katas",
        "grunamt",
        "amt liste",
        "urban tree",
        "street trees",
        "baumkat",
        "arbres",
        "Köln",
        "allemagne 2011",
    ):
        page.get_by_label("Search titles").fill("aster")
        expect(page.locator("#found")).to_have_text("0 datasets")
        page.get_by_label("Search titles").fill(query)
        expect(page.locator("#results h3"), query).to_have_text(["Kataster"])


def test_filters_narrow_the_list(page):
    page.get_by_text("Filter", exact=True).click()
    page.locator("#facets").get_by_role("link", name="Postcode").click()
    expect(page.locator("#found")).to_have_text(f"{TOTAL - 2} datasets")
    page.locator("#facets").get_by_role("link", name="The council").click()
    titles(page).to_have_text(["Grants"])


def test_a_country_includes_its_towns_and_only_years_with_data_count(page):
    page.get_by_text("Filter", exact=True).click()
    page.locator("#facets").get_by_role("link", name="Germany 2", exact=True).click()
    titles(page).to_have_text(["Kataster", "Votes"])
    page.get_by_label("From year").fill("2002")
    titles(page).to_have_text(["Kataster"])
    page.get_by_label("To year").fill("2010")
    expect(page.locator("#found")).to_have_text("0 datasets")


def test_back_reload_and_a_shared_address_restore_the_view(page, report):
    page.goto(f"{report}#topic=finance&from=2025")
    page.get_by_label("Search titles").press_sequentially("z paid")
    page.get_by_role("button", name="Show more").click()
    page.get_by_role("link", name="Z-45", exact=True).click()
    expect(page.get_by_role("heading", name="Z-45")).to_be_visible()
    shared = page.url
    page.reload()
    page.go_back()
    expect(page.get_by_role("link", name="Z-45", exact=True)).to_be_in_viewport()
    page.reload()
    expect(page.get_by_role("link", name="Z-45", exact=True)).to_be_in_viewport()
    page.go_back()
    expect(page.get_by_label("Search titles")).to_have_value("")
    other = page.context.new_page()
    other.goto(shared)
    other.get_by_role("link", name="Back to the list").click()
    expect(other.get_by_label("Search titles")).to_have_value("z paid")
    expect(other.locator("#chosen a")).to_have_text(["Public finance ×", "2025– ×"])


def test_a_subject_stands_under_its_topic_with_its_words_and_a_place_has_a_map(page, report):
    page.goto(f"{report}#dataset=kataster")
    expect(page.locator(".about")).to_have_text("Environment and energyUrban trees the title has “Baum”")
    expect(page.get_by_role("img", name="Cologne, Germany")).to_be_visible()
    expect(page.get_by_text("Notes: The sheet has no rows.")).to_be_visible()
    page.get_by_role("link", name="Urban trees").click()
    titles(page).to_have_text(["Kataster"])


def test_a_series_is_listed_in_order_with_its_gaps(page):
    page.get_by_role("link", name="Series").click()
    page.get_by_role("link", name="Count", exact=True).click()
    expect(page.locator(".editions li")).to_have_text(
        ["2018Count-2018", "2019Count-2019", "2020Missing", "2021Count-2021", "2022Count-2022"]
    )
    page.get_by_role("link", name="Count-2019").click()
    page.get_by_text("Next: Count-2021").get_by_role("link").click()
    expect(page.get_by_role("heading", name="Count-2021")).to_be_visible()


def test_failures_are_listed_by_cause_with_the_remedy_and_a_pdf_is_none(page):
    page.get_by_role("link", name="Files not read").click()
    expect(page.locator("#found")).to_have_text("1 file failed")
    cards = page.locator("#results .card")
    expect(cards).to_contain_text(["Link to the file itself", "readme.txt: Left out.", "Grants paid › Notes", "a PDF"])
    expect(cards.first.locator("li")).to_have_text(["Grants paidThis is a web page, not a table.Minutes"])
    expect(page.locator(".remedy")).to_have_count(1)


def test_the_first_view_and_a_shared_dataset_load_only_their_own_parts(browser, report):
    page, asked = browser.new_page(), []
    page.on("request", lambda request: asked.append(request.url.rpartition("/")[2].partition("-")[0]))
    page.goto(report)
    expect(page.locator("#results h3")).to_have_count(30)
    page.goto(f"{report}#dataset=z-93")
    expect(page.get_by_role("heading", name="Z-93")).to_be_visible()
    assert asked.count("rows") <= 1
    assert asked.count("datasets") == 1


def test_a_page_parted_from_its_folder_says_so(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "MOST_EMBEDDED", 0)
    address, page = write(tmp_path), browser.new_page()
    shutil.rmtree(tmp_path / parts.PARTS)
    page.goto(address)
    expect(page.get_by_role("alert")).to_contain_text("Keep the folder index_files beside this page")


def test_a_publishers_text_stays_text(page, report):
    titles(page).to_contain_text([MARKUP])
    page.goto(f"{report}#dataset=marked")
    expect(page.get_by_role("rowheader")).to_have_text(MARKUP)
    assert page.locator("img, [href^=javascript]").count() == 0
    page.locator(".about a.subject").click()
    expect(page.locator("#chosen a")).to_have_attribute("aria-label", f"Remove the filter {MARKUP}")
    page.goto(f"{report}#view=failures")
    expect(page.locator("#results li.bad")).to_have_text(MARKUP)
    assert page.locator("img, [href^=javascript]").count() == 0


@pytest.mark.parametrize("fragment", ["", "view=failures", "dataset=kataster", "series=ab12"])
def test_each_view_is_accessible(page, report, fragment):
    page.goto(f"{report}#{fragment}")
    expect(page.locator("#found, #article h2").locator("visible=true")).to_be_visible()
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")
    assert Axe().run(page, options={"preload": False}).generate_snapshot() == ""


def test_it_follows_the_language_with_its_plurals_and_direction(browser, tmp_path, monkeypatch):
    entries = catalog.Catalog("ar")
    entries.add(("{number} dataset", "{number} datasets"), [f"{{number}} form{form}" for form in range(6)])
    entries.add("Postcode", "رمز بريدي", context="tag")
    entries.add("This is a PDF.", "هذا ملف", context="message")
    monkeypatch.setattr(translation, "FOLDER", tmp_path)
    monkeypatch.setattr(translation, "translations", translation.translations.__wrapped__)
    translation.catalogue_path("ar").parent.mkdir(parents=True)
    with translation.catalogue_path("ar").open("wb") as file:
        pofile.write_po(file, entries)
    address, page = write(tmp_path, "ar"), browser.new_page()
    page.goto(f"{address}#place=DE")
    expect(page.locator("#found")).to_contain_text("form2")
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    expect(page.locator("#facets")).to_contain_text("رمز بريدي")
    expect(page.locator("#chosen")).to_contain_text("ألمانيا")
    page.goto(f"{address}#dataset=leaflet")
    expect(page.get_by_text("هذا ملف")).to_be_visible()
    page.goto(f"{address}#dataset=grants")
    expect(page.locator("#article")).to_contain_text("يناير")


def test_it_can_be_read_without_scripts(browser, report):
    page = browser.new_context(java_script_enabled=False, offline=True).new_page()
    page.goto(report)
    shown = page.locator("main").inner_text()
    assert "This is a web page, not a table." in shown
    assert "Cologne, Germany" in shown
    assert "Turn JavaScript on" in shown


def test_a_cut_list_of_links_opens_to_all_and_only_the_best_are_published(browser, tmp_path):
    others = [f"park-{number}" for number in range(7)]
    links = [link(name, "related", 0.9, "Both are about parks") for name in others]
    listed = [(tagged(), links), *((tagged(name), []) for name in others)]
    write_folder(tmp_path, Catalogue("Aldermouth"), listed, PUBLICATION)
    with browser.new_page() as page:
        page.goto((tmp_path / "index.html").as_uri())
        page.get_by_role("link", name="Grants", exact=True).click()
        shown = page.locator(".linked li:visible")
        expect(shown).to_have_count(5)
        page.get_by_text("Show all 7").click()
        expect(shown).to_have_count(7)
    for published in ("links.csv", "datasets/grants.ttl"):
        text = (tmp_path / published).read_text(encoding="utf-8")
        assert [name for name in others if name in text] == others[:5]
