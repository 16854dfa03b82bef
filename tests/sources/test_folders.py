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
