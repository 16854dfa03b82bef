import json

import pytest
from click.testing import CliRunner

from tagger.cli.main import main

LINES = [
    '{"id": "a", "title": "Vacunación de pacientes", "description": null}',
    '{"id": 7, "columns": ["Bus route", null]}',
]


def autotag_topics(*arguments):
    return CliRunner().invoke(main, ["topics", *map(str, arguments)], catch_exceptions=False)


def answers(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def listing(folder, lines, encoding="utf-8"):
    path = folder / "datasets.jsonl"
    path.write_bytes("\r\n".join(lines).encode(encoding))
    return path


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_five_topics_for_each_line(tmp_path, encoding):
    found = answers(autotag_topics(listing(tmp_path, [*LINES, "", " "], encoding), "--format", "json"))
    assert [(each["id"], len(each["topics"]), each["published"]) for each in found] == [
        ("a", 5, ["health"]),
        (7, 5, ["transport"]),
    ]


def test_a_bad_line_fails_alone(tmp_path):
    result = autotag_topics(
        listing(tmp_path, [LINES[0], '{"id": "b", "columns": 3}', "title,id", LINES[1]]), "--format", "json"
    )
    assert (result.exit_code, [each["id"] for each in answers(result)]) == (1, ["a", 7])
    assert "line 2" in result.stderr and "line 3" in result.stderr


def test_another_kind_of_file_fails_once(tmp_path):
    result = autotag_topics(listing(tmp_path, ["id,title", "1,Buses", "2,Trams"]))
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "not a listing in JSON Lines" in result.stderr


def test_text_is_safe_for_a_terminal(tmp_path):
    result = autotag_topics(listing(tmp_path, ['{"id": "a\\u001b]0;b", "title": "Police arrests"}']), "--explain")
    assert result.stdout.startswith("a ]0;b: public-safety")
    assert "its title says" in result.stdout


@pytest.mark.slow
def test_training_learns_a_portals_own_words(tmp_path):
    examples = [("Zorbling at quay", "transport"), ("Quaffle in hall", "culture")]
    lines = [
        json.dumps({"title": title, "columns": ["Date"], "topic": topic, "portal": str(number)})
        for number in range(20)
        for title, topic in examples
    ]
    trained = autotag_topics(listing(tmp_path, lines), "--train", tmp_path / "model", "--quick")
    assert "1.000 right first time" in trained.stdout
    result = autotag_topics(
        listing(tmp_path, ['{"title": "Zorbling"}']), "--model", tmp_path / "model", "--format", "json"
    )
    assert answers(result)[0]["published"] == ["transport"]


@pytest.mark.parametrize(("topic", "complaint"), [("sport", "'sport' is not a topic"), ("health", "there are 1")])
def test_training_refuses(tmp_path, topic, complaint):
    result = autotag_topics(
        listing(tmp_path, [json.dumps({"title": "x", "topic": topic})]), "--train", tmp_path / "model"
    )
    assert result.exit_code == 1
    assert complaint in result.stderr
