import pytest

from tagger.errors import AutotagError
from tests.sources.web import Unmeasured


def contents(listing):
    return {each.title: [file.name for file in each.resources] for each in listing.datasets}


@pytest.fixture
def archive(web):
    paths = ["top.csv", "river_levels/2024/jan.csv", "river_levels/2024/feb.csv", "café #1/a b%.csv", ".git/config"]
    web.files = {f"/pub/{path}": "x" for path in paths} | {"/other/not-this.csv": "x"}


@pytest.mark.parametrize("typed", ["/pub/", "/pub"])
def test_each_folder_with_files_is_a_dataset(web, archive, listed, typed):
    listing = listed(typed)
    assert contents(listing) == {
        "Pub": ["top.csv"],
        "Café #1": ["a b%.csv"],
        "River levels / 2024": ["feb.csv", "jan.csv"],
    }
    assert listing.datasets[1].resources[0].url == f"{web.url}/pub/caf%C3%A9%20%231/a%20b%25.csv"
    assert (listing.kind, listing.gaps, web.sent) == ("index", [], [])


def test_no_link_leads_out_of_the_folder(web, untrusted, listed):
    hrefs = [
        "../x.csv",
        "%2e%2e/x.csv",
        "a%2f..%2f..%2fx/",
        "/other/",
        "//[",
        "file:///x.csv",
        f"{untrusted.url}/pub/a/",
    ]
    web.pages["/pub/"] = "".join(f'<a href="{href}">x</a>' for href in [*hrefs, "about.html", "/pub/own.csv"])
    assert contents(listed("/pub/", kind="index")) == {"Pub": ["own.csv"]}
    assert (web.asked, untrusted.asked) == (["/pub/", "/robots.txt"], [])


@pytest.mark.parametrize("answer", [500, 403, "<![x[", '<html>Back soon: <a href="notice.pdf">why</a></html>'])
def test_a_folder_that_fails_keeps_only_its_own_datasets(web, archive, listed, answer):
    before = [each.id for each in listed("/pub/").datasets]
    web.pages["/pub/river_levels/"] = answer
    del web.files["/pub/top.csv"]
    assert listed("/pub/").removed(before) == [f"{web.url}/pub/"]


def test_an_index_that_has_moved_keeps_its_datasets(web, archive, listed):
    before = [each.id for each in listed("/pub/").datasets]
    web.files = {path.replace("/pub/", "/moved/"): content for path, content in web.files.items()}
    web.pages["/pub/"] = (302, {"Location": "/moved/"})
    assert [each.id for each in listed("/pub/").datasets] == before


def test_a_page_past_the_limit_is_refused(web, archive, listed, monkeypatch):
    monkeypatch.setattr("tagger.sources.detection.LARGEST_DOCUMENT", 50)
    with pytest.raises(AutotagError, match="256 MB at most"):
        listed("/pub/")


def test_an_index_that_is_suddenly_empty_removes_nothing(web, listed):
    web.pages["/pub/"] = "<h1>Index of /pub</h1>"
    assert listed("/pub/").removed([f"{web.url}/pub/rivers/"]) == []


def test_a_folder_that_links_to_its_parent_is_listed_once(web, listed):
    for path in ("/pub/", "/pub/again/", "/pub/again/again/"):
        web.pages[path] = '<a href="again/">x</a><a href="a.csv">x</a>'
    assert contents(listed("/pub/")) == {"Pub": ["a.csv"]}


def test_folders_beyond_the_limit_are_reported(web, listed, monkeypatch):
    monkeypatch.setattr("tagger.sources.web_index.DEEPEST", 2)
    web.files = {"/a/b/c/deep.csv": "x", "/a/near.csv": "x"}
    listing = listed("/")
    assert contents(listing) == {"A": ["near.csv"]}
    assert "2 levels" in listing.gaps[0].reason


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("<html>Welcome</html>", "not a CKAN portal"),
        (404, "HTTP 404"),
        ('<meta name="generator" content="ckan 2"><a href="dataset/">', "its API did not answer"),
    ],
)
def test_anything_else_is_refused_with_the_reason(web, listed, answer, message):
    web.pages["/"] = answer
    with pytest.raises(AutotagError, match=message):
        listed("/")


def test_robots_txt_is_obeyed(web, listed):
    web.files = dict.fromkeys(["/data/open/a.csv", "/data/open/b.bak", "/data/drafts/c.csv"], "x")
    web.pages["/robots.txt"] = "User-agent: *\nDisallow: /data/drafts/\nDisallow: /*.bak$\n"
    listing = listed("/data/")
    assert [[file.name for file in each.resources] for each in listing.datasets] == [["a.csv"]]
    assert [gap.failed for gap in listing.gaps] == [False, False]
    assert not any("drafts" in path for path in web.asked)
    web.pages["/robots.txt"] = "User-agent: ckanext-autotag\nDisallow: /\n"
    with pytest.raises(AutotagError, match=r"robots\.txt"):
        listed("/data/")


def test_a_folder_that_fails_once_is_asked_for_again(web, listed):
    web.files, answers = {"/data/trees/a.csv": "x"}, [502]
    web.pages["/data/trees/"] = lambda path: answers.pop() if answers else web.index(path)
    listing = listed("/data/")
    assert (len(listing.datasets), listing.gaps) == (1, [])


def test_a_page_that_may_be_cut_removes_no_folder_and_no_file(web, listed):
    web.files = dict.fromkeys(["/data/a/1.csv", "/data/a/2.csv", "/data/b/3.csv"], "x")
    before = {each.id: each for each in listed("/data/").datasets}
    del web.files["/data/a/2.csv"], web.files["/data/b/3.csv"]
    for ending, removed, files in [("", 0, 2), ("</body></html>\n", 1, 1)]:
        web.pages = {path: Unmeasured(web.index(path) + ending) for path in ("/data/", "/data/a/")}
        listing = listed("/data/")
        (dataset,) = listing.datasets
        assert len(listing.removed(before)) == removed
        assert len(listing.completed(dataset, before[dataset.id]).resources) == files
