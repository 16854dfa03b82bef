import json
import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner

from scripts.stack.example_portal import FOLDER
from tagger.cli.main import main
from tagger.tagging.model import Model
from tagger.training.labels import read_labels, write_labels

FILES = ["spending-2025-01.csv", "spending-2025-02.csv", "wards.csv", "schools.xlsx"]
SMALL_GRAPH = """
node tag, primitive: categorical
node header_words: bag(smoothing = 0.02)
tag -> primitive, header_words
target tag
"""


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def figures(*arguments):
    return json.loads(run("evaluate", *arguments, "--format", "json").stdout)


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "tables").mkdir()
    for name in FILES:
        shutil.copy(FOLDER / "files" / name, tmp_path / "tables")
    done = run("label", tmp_path / "tables")
    assert done.exit_code == 0, done.stderr
    return tmp_path / "tables" / "labels.csv"


def relabel(path, header, tag):
    write_labels([replace(each, tag=tag) if each.header == header else each for each in read_labels(path)], path)


def test_label_guesses_and_then_keeps_every_edit(labels):
    guessed = read_labels(labels)
    assert {label.table for label in guessed} == set(FILES)
    assert {label.tag for label in guessed if label.header == "Amount (£)"} == {"money"}
    edited = labels.read_text(encoding="utf-8").replace(",money,", ",Count,").replace("\n", "\r\n").encode("utf-8-sig")
    labels.write_bytes(edited)
    assert "already covers" in run("label", labels.parent).stdout
    assert labels.read_bytes() == edited
    kept = read_labels(labels)
    for name in ("libraries.csv", "allotments.csv"):
        shutil.copy(FOLDER / "files" / name, labels.parent)
    done = run("label", labels.parent)
    assert (done.exit_code, "allotments.csv" in done.stderr) == (1, True)
    assert read_labels(labels)[: len(kept)] == kept
    assert {label.table for label in read_labels(labels)[len(kept) :]} == {"libraries.csv"}


def test_label_passes_over_clutter_and_reports_a_name_that_it_cannot_write(labels):
    labels.unlink()
    for name in ("~$schools.xlsx", "caf\udce9.csv"):
        shutil.copy(labels.parent / "wards.csv", labels.parent / name)
    done = run("label", labels.parent)
    assert (done.exit_code, "Rename it" in done.stderr) == (1, True)
    assert {label.table for label in read_labels(labels)} == set(FILES)


def test_label_never_replaces_a_file_that_is_not_a_label_file(labels):
    table = labels.parent / "wards.csv"
    before = table.read_bytes()
    assert run("label", labels.parent, "--out", table).exit_code == 1
    assert table.read_bytes() == before


@pytest.mark.slow
def test_evaluate_counts_a_disagreement_and_draws(labels, tmp_path):
    assert figures(labels)["f1"] == 1
    relabel(labels, "Amount (£)", "percentage")
    assert figures(labels)["tags"]["percentage"]["recall"] < 1
    assert "percentage tagged as money" in run("evaluate", labels, "--plots", tmp_path / "plots").stdout
    assert "percentage" in (tmp_path / "plots" / "confusion.svg").read_text()
    assert "Calibration error" in (tmp_path / "plots" / "reliability.svg").read_text()


@pytest.mark.slow
def test_train_learns_the_graph_and_labels_that_it_is_given(labels, tmp_path):
    graph, own, out = tmp_path / "small.graph", tmp_path / "own.toml", tmp_path / "model"
    graph.write_text(SMALL_GRAPH)
    own.write_text('[tags.payee]\nlabel = "Payee"\ndefinition = "Who was paid."\n')
    supplier = next(label.header for label in read_labels(labels) if "upplier" in label.header)
    relabel(labels, supplier, "payee")
    assert "'payee'" in run("train", labels, "--out", out, "--quick").stderr
    assert run("train", labels, "--out", out, "--graph", graph, "--vocabulary", own, "--quick").exit_code == 0
    assert Model.load(out).columns.family_names == ("tag", "primitive", "header_words")
    assert figures(labels, "--model", out)["tags"]["payee"]["recall"] == 1
    assert figures(labels, "--model", out, "--folds", 2, "--graph", graph)["labelled"] > 0
    assert "payee" in run("query", graph, "tag", "--model", out).stdout


@pytest.mark.slow
def test_an_update_keeps_the_shipped_classes(labels, tmp_path):
    assert run("train", labels, "--out", tmp_path / "model", "--update", "--quick").exit_code == 0
    assert Model.load(tmp_path / "model").columns.classes == Model.load().columns.classes
    assert Model.load(tmp_path / "model").id != Model.load().id


def test_a_node_that_is_never_observed_is_refused(labels, tmp_path):
    graph = tmp_path / "typo.graph"
    graph.write_text(SMALL_GRAPH.replace("header_words", "heder_words"))
    done = run("train", labels, "--out", tmp_path / "model", "--graph", graph)
    assert (done.exit_code, "'heder_words'" in done.stderr, (tmp_path / "model").exists()) == (1, True, False)
