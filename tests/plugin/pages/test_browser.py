from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tagger.tagging.results import Claim


def resource_path(dataset):
    return f"/dataset/{dataset['name']}/resource/{dataset['resources'][0]['id']}"


def test_a_visitor_goes_from_a_tag_to_another_dataset_and_back_by_a_link(months, page):
    page.goto("/dataset/january")
    expect(page.locator("#autotag button")).to_have_count(0)
    page.locator("#autotag").get_by_role("link", name="Money", exact=True).click()
    page.locator(".dataset-list").get_by_role("link", name="February").click()
    page.locator("#autotag-links").get_by_role("link", name="January").click()
    expect(page.locator(".primary h1")).to_have_text("January")


def test_a_resource_page_shows_columns_as_text_or_says_why_not(council, page):
    council.files.link(
        "odd.csv", "Item <img src=x onerror=alert(1)>,Price\n" + "".join(f"a{n},£{n}.50\n" for n in range(20))
    )
    page.goto(resource_path(council.publish("odd", "odd.csv")))
    expect(page.locator("#autotag tbody th").first).to_have_text("Item <img src=x onerror=alert(1)>")
    expect(page.get_by_role("row", name="Price")).to_contain_text("Money")
    expect(page.get_by_role("row", name="Item")).not_to_have_text("Item <img src=x onerror=alert(1)>")
    page.goto(resource_path(council.publish("allotments", "allotments.csv")))
    expect(page.locator("#autotag")).to_contain_text("web page")


def test_an_editor_rejects_adds_dismisses_and_undoes_on_the_dataset_page(months, page, log_in):
    log_in(page, "editor")
    page.goto("/dataset/january")
    page.get_by_text("Correct these tags").click()
    page.get_by_role("button", name="Reject Money").click()
    expect(page.get_by_role("link", name="Money", exact=True)).to_have_count(0)
    page.get_by_label("Add a missing tag").select_option("health")
    page.get_by_role("button", name="Add the tag").click()
    expect(page.locator("#autotag-editing li", has_text="Health").first).to_contain_text("Confirmed")
    expect(page.locator(".autotag-notice[role=status]")).to_be_in_viewport()
    page.get_by_role("button", name="Dismiss the link to February").click()
    expect(page.locator("#autotag-links [data-kind=series]")).to_have_count(0)
    expect(page.locator("#autotag-links .autotag-verdicts")).to_contain_text("Rejected: the link to February")
    expect(page.locator(".autotag-verdicts li")).to_have_count(3)
    for left in (2, 1, 0):
        page.get_by_role("button", name="Undo").first.click()
        expect(page.locator(".autotag-verdicts li")).to_have_count(left)
    expect(page.get_by_role("link", name="Money", exact=True)).to_be_visible()
    expect(page.locator("#autotag-links")).to_contain_text("February")


def test_an_editor_changes_a_column_and_releases_a_personal_tag(council, page, log_in):
    log_in(page, "editor")
    page.goto(resource_path(council.publish("staff", "staff.csv")))
    expect(page.locator(".autotag-personal")).to_be_visible()
    row = page.get_by_role("row", name="Full name")
    expect(row).to_contain_text("Hidden from the public")
    row.get_by_role("button", name="Accept").click()
    expect(row.get_by_role("status")).to_contain_text("not published")
    expect(row).to_contain_text("Hidden from the public")
    row.get_by_role("button", name="Publish this column").click()
    expect(row).not_to_contain_text("Hidden from the public")
    page.get_by_label("Set the tag of").select_option(label="Annual salary")
    page.get_by_label("New tag").select_option("percentage")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("row", name="Annual salary")).to_contain_text("Percentage")
    assert "person-name" in council.tags("staff")
    row.get_by_role("button", name="Take back").click()
    expect(row).to_contain_text("Hidden from the public")
    page.get_by_role("button", name="This table may be described publicly").click()
    expect(page.locator("#autotag")).not_to_contain_text("Hidden from the public")
    assert {"person-name", "email"} <= council.tags("staff")


def test_the_review_page_is_worked_from_the_keyboard(council, page, log_in):
    council.publish("puzzle", "puzzle.csv")
    log_in(page, "editor")
    page.get_by_role("link", name="Review auto-tags").click()
    header = page.locator(".autotag-sample th")

    def press(key):
        page.wait_for_load_state()
        before = header.inner_text()
        with page.expect_navigation():
            page.keyboard.press(key)
        return before

    first = press("1")
    assert [v["header"] for v in council.call("editor", "autotag_verdict_list", id="puzzle")] == [first]
    expect(page.locator(".autotag-notice[role=status]")).to_contain_text(first)
    page.go_back()
    expect(header).not_to_have_text(first)
    page.go_forward()
    press("s")
    press("u")
    expect(header).to_have_text(first)
    assert council.call("editor", "autotag_verdict_list", id="puzzle") == []
    press("s")
    expect(header).not_to_have_text(first)


def test_an_editor_settles_a_doubtful_subject_and_adds_and_rejects_another(council, page, log_in, monkeypatch):
    doubt = Claim("street-trees", 0.45, origin="guess")
    monkeypatch.setattr("tagger.tagging.inference.Indexer.claims", lambda _, datasets: [(doubt,)] * len(datasets))
    council.publish("survey", "wards.csv")

    def subjects():
        return [claim["id"] for claim in council.call(None, "autotag_dataset_show", id="survey")["subjects"]]

    assert (subjects(), council.call("outsider", "autotag_question_show", kind="subject")) == ([], None)
    log_in(page, "editor")
    page.goto("/autotag/review?kind=subject")
    expect(page.locator(".autotag h1")).to_have_text("Is this dataset about Urban trees?")
    page.get_by_role("button", name="Yes").click()
    expect(page.locator(".autotag h1")).to_have_text("Nothing to ask")
    assert subjects() == ["street-trees"]
    page.goto("/dataset/survey")
    page.get_by_label("Add a subject").select_option("libraries")
    page.get_by_role("button", name="Add the subject").click()
    page.get_by_role("button", name="Reject Urban trees").click()
    expect(page.locator(".autotag-subject")).to_have_text(["Libraries"])
    assert subjects() == ["libraries"]


def test_the_review_page_works_without_javascript(council, browser, live_server, log_in):
    council.publish("puzzle", "puzzle.csv")
    with browser.new_context(base_url=live_server, java_script_enabled=False) as context:
        page = context.new_page()
        log_in(page, "editor")
        page.goto("/autotag/review")
        page.get_by_role("button", name="None of the tags").click()
        expect(page.get_by_role("button", name="Undo the last answer")).to_be_visible()
    assert [verdict["tag"] for verdict in council.call("editor", "autotag_verdict_list", id="puzzle")] == ["none"]


def test_others_get_no_controls_and_cannot_post_a_verdict(months, page, log_in):
    log_in(page, "outsider")
    for path in ("/dataset/january", resource_path(months.january)):
        page.goto(path)
        expect(page.locator(".autotag-chip").first).to_be_visible()
        expect(page.locator(".autotag form")).to_have_count(0)
    assert (
        page.request.post("/autotag/verdict", form={"id": "january", "tag": "money", "verdict": "reject"}).status >= 400
    )
    assert page.goto("/ckan-admin/autotag").status == 403
    assert "money" in months.tags("january")


def test_the_administrators_page_counts_work_and_failures(months, page, log_in):
    months.publish("allotments", "allotments.csv")
    log_in(page, "admin")
    page.goto("/ckan-admin/")
    page.get_by_role("link", name="Auto-tags").click()
    expect(page.locator(".autotag-figures div", has_text="Datasets seen")).to_contain_text("3")
    expect(page.locator(".autotag-failures li")).to_contain_text(["Allotments · allotments.csv"])
    expect(page.get_by_role("row", name="money")).to_contain_text("2")


def test_an_editor_retries_a_failed_file_from_the_list_and_from_its_page(council, page, log_in):
    dataset = council.publish("late", "late.csv")
    log_in(page, "editor")
    page.goto("/autotag/review")
    page.get_by_role("link", name="Failed files").click()
    expect(page.locator(".autotag-failures")).to_contain_text("HTTP 404")
    page.get_by_role("button", name="Retry all").click()
    expect(page.locator(".autotag-failures")).to_contain_text("about to be tried again")
    council.run_worker()
    council.files.link("late.csv", council.files.files["wards.csv"].decode())
    page.goto(resource_path(dataset))
    expect(page.locator("#autotag")).to_contain_text("Tried 2 times")
    page.get_by_role("button", name="Retry late.csv").click()
    expect(page.locator(".autotag-notice[role=status]")).to_contain_text("will be tried again")
    council.run_worker()
    page.reload()
    expect(page.get_by_role("row", name="Ward name")).to_be_visible()


def test_every_page_is_accessible_and_fits_a_phone(months, page, log_in):
    staff = months.publish("staff", "staff.csv")
    months.publish("puzzle", "puzzle.csv", "allotments.csv")
    months.publish("copy", "spending-2025-01.csv", title="January")
    months.call("editor", "autotag_verdict_create", id="january", verdict="accept", tag="health")
    log_in(page, "admin")
    page.set_viewport_size({"width": 360, "height": 740})
    own = ["tag", "tag/money", "review", "review?kind=subject", "review?kind=duplicate", "files", "people"]
    for path in (
        "/dataset/january",
        resource_path(staff),
        "/ckan-admin/autotag",
        *(f"/autotag/{each}" for each in own),
    ):
        page.goto(path)
        results = Axe().run(page, context=".autotag")
        assert results.violations_count == 0, f"{path}\n{results.generate_report()}"
        widest = "parts => Math.max(...parts.map(part => part.getBoundingClientRect().left + part.scrollWidth))"
        # CKAN 2.12's own sidebar is a few pixels wider than a phone, whatever is in it.
        assert page.eval_on_selector_all(".autotag:not(.secondary *)", widest) <= 360, path


def test_duplicates_are_asked_about_only_until_the_rest_follows(council, page, log_in):
    for name in ("one", "two", "three"):
        council.publish(name, "wards.csv", title="Wards")
    log_in(page, "editor")
    page.goto("/autotag/review?kind=duplicate")
    for _ in range(2):
        expect(page.locator(".autotag h1")).to_have_text("Are these the same dataset?")
        with page.expect_navigation():
            page.keyboard.press("y")
    expect(page.locator(".autotag h1")).to_have_text("Nothing to ask")
    council.call("editor", "autotag_verdict_create", id="one", other="two", kind="duplicate", verdict="reject")
    page.reload()
    expect(page.locator(".autotag-contradiction")).to_contain_text("is different from")
