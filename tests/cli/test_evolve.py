import json
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from tagger.bayes.language.parser import read_graph
from tagger.cli.main import main

ROOT = Path(__file__).parents[2]
BRIDGES, MORE_BRIDGES = (ROOT / "examples" / "evolve" / f"{name}.csv" for name in ("bridges", "more-bridges"))
CENSUS = ROOT.parent / "shared" / "corpus" / "census"
QUICK = ["--population", 60, "--generations", 60]
SMALL_GRAPH = """
version 1
node tag, primitive, letter_case: categorical
node length: discretised
node header_words: bag
tag -> primitive, letter_case, length, header_words
target tag
"""


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def evolved(*arguments):
    result = run("evolve", *arguments, "--format", "json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.mark.slow
def test_rules_predict_each_test_row_whether_or_not_it_has_the_target(tmp_path):
    lines = [line.rpartition(",") for line in MORE_BRIDGES.read_text().splitlines()]
    blind = tmp_path / "blind.csv"
    blind.write_text("".join(f"{rest}\n" for rest, _, _ in lines))
    for test in (blind, MORE_BRIDGES):
        arguments = ["--test", test, "--predictions", tmp_path / f"from-{test.name}", *QUICK]
        report = evolved("rules", BRIDGES, "--target", "condition", *arguments)
    guesses = (tmp_path / "from-blind.csv").read_text().splitlines()
    assert guesses == (tmp_path / "from-more-bridges.csv").read_text().splitlines()
    assert guesses[0] == "condition"
    right = sum(guess == truth for guess, (_, _, truth) in zip(guesses[1:], lines[1:], strict=True))
    assert right / len(lines[1:]) == report["accuracy"]["test"] > 0.9
    assert any("material is timber" in rule["rule"] for rule in report["rules"])


def test_rules_read_words_in_free_text_and_choose_among_many_values(tmp_path):
    rng, teams = Random(0), {"pothole": "roads", "bin": "waste", "swing": "parks"}
    reports = [(f"{word} near door {rng.randrange(9999)}", team) for word, team in [*teams.items()] * 40]
    (tmp_path / "t.csv").write_text("report,team\n" + "".join(f"{text},{team}\n" for text, team in reports))
    assert evolved("rules", tmp_path / "t.csv", "--target", "Team", *QUICK)["accuracy"]["held_out"] == 1


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--target", "colour"], 1, "there is no column 'colour'"),
        (["--target", "age"], 1, "2 to 100 values"),
        (["--target", "condition", "--predictions", "p.csv"], 2, "needs --test"),
        (["--target", "condition", "--test", BRIDGES.with_name("assets.csv"), *QUICK], 1, "which the rules test"),
    ],
)
def test_what_rules_cannot_do_is_said_in_a_line(arguments, status, message):
    result = run("evolve", "rules", BRIDGES, *arguments)
    assert (result.exit_code, message in result.stderr) == (status, True)


@pytest.mark.slow
@pytest.mark.skipif(not CENSUS.is_dir(), reason="needs the corpus")
def test_rules_for_the_census():
    report = evolved("rules", CENSUS / "train.csv", "--target", "income", "--test", CENSUS / "test.csv")
    assert report["accuracy"]["test"] >= 0.85
    assert len(report["rules"]) <= 10


@pytest.fixture
def labelled(tmp_path):
    """Only the header tells these columns apart."""
    rng, labels = Random(0), ["table,index,header,tag"]
    for table in range(12):
        cells = "".join(f"{rng.randint(10, 90)},{rng.randint(10, 90)}\n" for _ in range(8))
        (tmp_path / f"{table}.csv").write_text("age,cost\n" + cells)
        labels += [f"{table}.csv,0,age,age", f"{table}.csv,1,cost,money"]
    (tmp_path / "labels.csv").write_text("\n".join(labels))
    (tmp_path / "small.graph").write_text(SMALL_GRAPH)
    return [tmp_path / "labels.csv", "--graph", tmp_path / "small.graph", "--out", tmp_path / "out"]


def test_features_keeps_the_node_that_matters(labelled, tmp_path):
    report = evolved("features", *labelled, "--keep", 1, "--population", 6)
    assert report["chosen"] == ["header_words"]
    assert [node.name for node in read_graph(tmp_path / "out" / "columns.graph").nodes] == ["tag", "header_words"]
    assert report["held_out"]["evolved"]["f1"] == 1


@pytest.mark.slow
def test_structure_finds_the_missing_edge_and_writes_a_graph_that_train_reads(labelled, tmp_path):
    rng = Random(0)
    for table in range(12):
        cells = "".join(f"{rng.randint(10, 90)},{rng.randint(10_000, 90_000)}\n" for _ in range(8))
        (tmp_path / f"{table}.csv").write_text("age,cost\n" + cells)
    nodes = "node tag, primitive, letter_case: categorical\nnode length: discretised"
    (tmp_path / "small.graph").write_text(f"version 1\n{nodes}\ntag -> primitive, letter_case\ntarget tag")
    report = evolved("structure", *labelled, "--generations", 10)
    assert report["held_out"]["evolved"]["f1"] == 1
    assert report["held_out"]["starting"]["f1"] < 0.7
    graph = tmp_path / "out" / "columns.graph"
    assert "tag" in read_graph(graph).parents("length")
    assert run("train", labelled[0], "--graph", graph, "--quick", "--out", tmp_path / "model").exit_code == 0
