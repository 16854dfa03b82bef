import json
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner

from tagger.bayes.network.runtime import pymc_session
from tagger.cli.main import main
from tagger.shipped import GRAPHS

SALARIES = Path(__file__).parents[2] / "examples" / "networks" / "salaries"
LEARNT = (SALARIES.with_suffix(".graph"), "--cases", SALARIES.with_suffix(".csv"))


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def answer(*arguments):
    return json.loads(run("query", *arguments).stdout)


def test_query_prints_json_and_finds_a_shipped_graph_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert answer("graphs/sprinkler.graph", "A", "--given", "C=True") == {"A": {"true": 0.357688, "false": 0.642312}}


def test_the_article_graph_answers_as_shipped():
    assert answer("article", "Money", "--given", "£=true", "--given", "Number=true")["Money"]["true"] > 0.8
    assert answer("article", "Money", "--given", "Number=false")["Money"]["true"] < 0.01


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_graph_saved_by_windows_answers_the_same(tmp_path, encoding):
    (tmp_path / "saved.graph").write_text((GRAPHS / "article.graph").read_text("utf-8"), encoding, newline="\r\n")
    assert answer(tmp_path / "saved.graph", "£", "€") == answer("article", "£", "€")


def test_the_products_own_graph_answers_from_the_shipped_model():
    tags = answer(GRAPHS / "columns.graph", "tag", "--given", "header_words=salary")["tag"]
    assert max(tags, key=tags.get) == "money"


def test_cpts_are_learnt_from_a_table_of_cases(tmp_path):
    low, high = (answer(*LEARNT, "grade", "--given", f"salary={pay}")["grade"]["senior"] for pay in (24000, 55000))
    assert low < 0.05 < 0.95 < high
    continental = tmp_path / "cases.csv"
    rows = (line.split(",") for line in LEARNT[2].read_text().splitlines()[1:])
    continental.write_text(
        "Grade;Salary;Manages\n" + "".join(f"{a.title()};{b},00 €;{c}\n" for a, b, c in rows), "utf-8"
    )
    assert answer(LEARNT[0], "--cases", continental, "grade", "--given", "salary=55000")["grade"]["senior"] == high


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["sprinkler", "A", "--given", "C"], 2, "NODE=STATE"),
        (["sprinkler", "A", "--given", "C=true", "--given", "C=false"], 2, "two states"),
        (["missing.graph", "A"], 2, "does not exist"),
        (["sprinkler", "Z"], 1, "no node 'Z'"),
        ([LEARNT[0], "grade"], 1, "Nothing is known of grade"),
        ([*LEARNT, "grade", "--given", "salary=high"], 1, "needs a number"),
    ],
)
def test_a_wrong_query_is_explained(arguments, status, message):
    done = run("query", *arguments)
    assert (done.exit_code, message in done.stderr) == (status, True)


def test_show_prints_counts_beside_probabilities():
    assert "A=true   B=false  true 0.8000  false 0.2000" in run("graph", "show", "sprinkler").stdout
    (row,) = json.loads(run("graph", "show", *LEARNT, "grade", "--format", "json").stdout)["rows"]
    assert (row["cases"], sum(row["counts"].values())) == (600, 600)
    assert f"({row['counts']['senior']:.0f})" in run("graph", "show", *LEARNT).stdout
    assert "softmax: weight" in run("graph", "show", "columns").stdout


def test_draw_writes_svg_with_every_name_as_text_and_png(tmp_path):
    graph = tmp_path / "odd.graph"
    graph.write_text('node "$a$", "<b>", c: boolean\n"$a$" -> "<b>" -> c\n"$a$" -> c\n')
    for name in ("odd.svg", "odd.png"):
        run("graph", "draw", graph, "--out", tmp_path / name)
    assert all(f">{name}</text>" in (tmp_path / "odd.svg").read_text() for name in ("$a$", "&lt;b&gt;", "c"))
    assert (tmp_path / "odd.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_generated_source_runs_on_its_own(tmp_path):
    run("graph", "generate", "sprinkler", "--given", "C=true", "--out", tmp_path / "sprinkler.py")
    run("graph", "generate", "columns", "--given", "tag=date", "--out", tmp_path / "columns.py")
    with pymc_session():
        sprinkler, columns = (runpy.run_path(tmp_path / f"{name}.py")["network"]() for name in ("sprinkler", "columns"))
        assert sprinkler.compile_logp()({"A": [1], "B": [0]}) == pytest.approx(-1.84263, abs=1e-4)
    assert [variable.name for variable in columns.observed_RVs] == ["tag"]
