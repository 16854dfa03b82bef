import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tagger.cli.main import main

ROOT = Path(__file__).parents[2]
LEFT, RIGHT, TRUTH = (ROOT / "examples" / "evolve" / f"{name}.csv" for name in ("assets", "venues", "same"))
LINKAGE = ROOT.parent / "shared" / "corpus" / "linkage"
QUICK = ["--population", "40", "--generations", "20"]


def autotag(*arguments, typed=None, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), input=typed, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def rows(path):
    return [tuple(row) for row in csv.reader(path.read_text(encoding="utf-8").splitlines())]


def f1(folder, truth, *files):
    autotag("match", *files, "--matcher", folder / "m.toml", "--out", folder / "pairs.csv")
    header, *found = rows(folder / "pairs.csv")
    assert header == ("left", "right")
    return 2 * len(set(found) & set(rows(truth))) / (len(found) + len(rows(truth)) - 1)


def test_an_evolved_matcher_finds_the_matches_and_leaves_its_history(tmp_path):
    arguments = ["--out", tmp_path / "m.toml", "--history", tmp_path / "history", *QUICK]
    printed = autotag("evolve", "matcher", LEFT, RIGHT, "--truth", TRUTH, *arguments).stdout
    assert (tmp_path / "m.toml").read_text() in printed
    assert "matches held out: F1" in printed
    assert f1(tmp_path, TRUTH, LEFT, RIGHT) > 0.97
    members = [json.loads(line) for line in (tmp_path / "history" / "history.jsonl").read_text().splitlines()]
    assert [member["id"] for member in members] == list(range(len(members)))
    assert all(member["parents"] for member in members if member["origin"] != "newcomer")
    assert "Generation" in (tmp_path / "history" / "fitness.svg").read_text()


def test_one_file_is_matched_against_itself(tmp_path):
    both = tmp_path / "both.csv"
    both.write_text(LEFT.read_text() + RIGHT.read_text().partition("\n")[2])
    printed = autotag("evolve", "matcher", both, "--truth", TRUTH, "--out", tmp_path / "m.toml", *QUICK).stdout
    assert "one_to_one = false" in printed
    assert f1(tmp_path, TRUTH, both) == f1(tmp_path, TRUTH, both, both) > 0.95


def test_a_file_saved_by_a_spreadsheet_gives_the_same_matcher(tmp_path):
    saved = tmp_path / "saved.csv"
    with saved.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([[name.upper() for name in rows(RIGHT)[0]], *rows(RIGHT)[1:]])
    plain, other = (
        autotag("evolve", "matcher", LEFT, right, "--truth", TRUTH, "--out", tmp_path / "m.toml", *QUICK).stdout
        for right in (RIGHT, saved)
    )
    assert plain == other


@pytest.mark.parametrize(("typed", "asked"), [("y\nn\nskip\nq\ny\n", 4), ("y\n", 2), ("n\n" * 9, 6)])
def test_at_the_terminal_it_asks_until_told_to_stop(tmp_path, typed, asked):
    arguments = ["--questions", 6, "--out", tmp_path / "m.toml", *QUICK]
    assert autotag("evolve", "matcher", LEFT, RIGHT, *arguments, typed=typed).stderr.count("The same?") == asked
    assert (tmp_path / "m.toml").exists()


def test_with_no_truth_and_no_answer_nothing_is_written(tmp_path):
    result = autotag("evolve", "matcher", LEFT, RIGHT, "--out", tmp_path / "m.toml", *QUICK, typed="", status=1)
    assert "No question was answered" in result.stderr
    assert not (tmp_path / "m.toml").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\nB1,Hall\n,Barn\n", "record 2 has no id"),
        ("id,colour\n5000,red\n5007,blue\n", "no column name in common"),
        ("id,name\nB1,Fernley Museum\n", "their first ids are ('A1', 'B1')"),
    ],
)
def test_files_that_cannot_be_matched_are_refused_with_the_cause(tmp_path, content, message):
    right = tmp_path / "right.csv"
    right.write_text(content if "colour" not in content else content + f"{rows(TRUTH)[1][1]},green\n")
    result = autotag("evolve", "matcher", LEFT, right, "--truth", TRUTH, "--out", tmp_path / "m.toml", status=1)
    assert message in result.stderr


def test_an_input_is_never_overwritten(tmp_path):
    records = tmp_path / "records.csv"
    records.write_text(LEFT.read_text())
    autotag("evolve", "matcher", records, "--out", records, status=2)
    assert records.read_text() == LEFT.read_text()


@pytest.mark.slow
@pytest.mark.skipif(not LINKAGE.is_dir(), reason="needs the corpus")
@pytest.mark.parametrize(
    ("name", "options", "target"),
    [
        ("countries", [], 0.98),
        ("countries", ["--questions", 40], 0.95),
        ("papers", ["--questions", 40], 0.97),
        ("listings", ["--generations", 30], 0.90),
    ],
)
def test_real_records_are_matched(tmp_path, name, options, target):
    left, right, truth = (LINKAGE / name / f"{each}.csv" for each in ("left", "right", "matches"))
    autotag("evolve", "matcher", left, right, "--truth", truth, "--out", tmp_path / "m.toml", *options)
    assert f1(tmp_path, truth, left, right) >= target
