import os
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.sources.names import safe_name, with_safe_names
from tagger.tagging.records import Dataset


def test_folders_and_loose_files_are_datasets(listed, tmp_path):
    root = tmp_path / "data"
    for name in ("wards.csv", "wards.json", "trees.csv", "spend/2025/a.csv", "spend/.hidden", "out/links.csv", "../x"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("x")
    (root / "elsewhere.csv").symlink_to(tmp_path / "x")
    (root / "spend/loop").symlink_to(root)
    (root / "README.md").write_text("x")
    os.mkfifo(root / "pipe.csv")
    found = {each.name: [file.name for file in each.resources] for each in listed(root, skipped=root / "out").datasets}
    assert found == {"wards": ["wards.csv", "wards.json"], "trees": ["trees.csv"], "spend-2025": ["a.csv"]}


@settings(derandomize=True)
@given(st.text(max_size=300) | st.sampled_from(["../../up", "C:\\x", "nul", "-rf", ".", "a\n", "é" * 200]))
def test_any_name_becomes_a_safe_one(text):
    assert re.fullmatch(r"[a-z0-9_][a-z0-9_-]{0,99}", safe_name(text))
    assert safe_name(text) != "nul"


def test_a_name_stays_with_the_dataset_that_had_it_first():
    def names(ids, held):
        return {each.id: each.name for each in with_safe_names([Dataset(each, "Rôads") for each in ids], held)}

    both = names("ab", names("b", {}))
    assert both["b"] == "roads"
    assert both["a"].startswith("roads-")
    assert names("a", {"a": both["a"]}) == {"a": both["a"]}


def test_a_table_of_licences_is_a_dataset_and_what_is_left_out_is_named(listed, tmp_path):
    for name in ("licence.csv", "LICENCE.txt"):
        (tmp_path / name).write_text("x")
    listing = listed(tmp_path)
    assert [[file.name for file in each.resources] for each in listing.datasets] == [["licence.csv"]]
    assert [("LICENCE.txt" in gap.reason, gap.failed) for gap in listing.gaps] == [(True, False)]


def test_subfolders_name_publishers_and_nothing_holds_the_folders_own_path(listed, tmp_path):
    for name in ("port_authority/ships/a.csv", "parks/b.csv", "2024/spending/c.csv", "README"):
        (tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "data" / name).write_text("x")
    listing = listed(tmp_path / "data")
    publishers = {(each.publisher, each.publisher_title) for each in listing.datasets}
    assert publishers == {("port_authority", "Port authority"), ("", "Parks"), ("", "")}
    assert tmp_path.name not in repr((listing.datasets, listing.gaps))
