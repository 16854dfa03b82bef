"""The commands that change what the portal has learnt."""

from random import Random

from ckan.tests import factories
from ckan.tests.helpers import call_action

from tests.plugin.backend.asking import SPENDING, found, result, tags

PERMIT = '[tags.permit]\nlabel = "Permit número"\ndefinition = "A number of a permit."\n'
HEADERS = ["Ref", "Permit", "Licence no", "Code", "Number", "Permit id", "Key", "Entry", "Record", "Case", "File", "No"]


def permits(file_server, number):
    rng = Random(number)
    rows = [f"ZQ/{rng.randint(1000, 9999)}/{rng.choice('ABC')}X,{rng.randint(1, 40)}" for _ in range(30)]
    file_server.link(f"permits-{number}.csv", "\n".join([f"{HEADERS[number]},Places {number}", *rows]))
    return f"permits-{number}.csv"


def first_column(dataset):
    return result(dataset)["resources"][0]["tables"][0]["columns"][0]


def accept(dataset, tag):
    column = {"resource_id": dataset["resources"][0]["id"], "column": first_column(dataset)["key"]}
    call_action("autotag_verdict_create", id=dataset["id"], **column, tag=tag, verdict="accept")


def test_a_tag_with_a_pattern_is_loaded_without_downloading_and_rolled_back(
    publish, run, run_worker, file_server, tmp_path
):
    dataset = publish(permits(file_server, 0))
    run_worker()
    text = PERMIT + "pattern = 'ZQ/\\d{4}/[A-Z]X'\n"
    (tmp_path / "own.toml").write_text(text, encoding="utf-16", newline="\r\n")
    run("vocabulary", "load", tmp_path / "own.toml")
    run_worker()
    assert found("vocab_auto_tags:permit-auto") == {dataset["name"]}
    assert run("vocabulary", "show") == text
    run("rollback")
    run_worker()
    assert not found("vocab_auto_tags:permit-auto")
    assert file_server.answers == {200: 1}
    assert "nothing to roll back" in run("rollback", status=1)


def test_train_learns_a_tag_from_ten_verdicts(publish, run, run_worker, file_server, tmp_path):
    assert "nothing was changed" in run("train", status=1)
    (tmp_path / "own.toml").write_text(PERMIT, encoding="utf-8")
    run("vocabulary", "load", tmp_path / "own.toml")
    *taught, unseen = (publish(permits(file_server, number)) for number in range(11))
    spending = publish(SPENDING)
    run_worker()
    for dataset in taught:
        accept(dataset, "permit")
    run_worker()
    assert "permit" not in tags(unseen)
    assert "held out" in run("train")
    run_worker()
    assert "permit" in tags(unseen)
    assert "money" in tags(spending)
    assert "permit" not in tags(spending)


def test_verdicts_outlast_clear_and_move_through_a_file(publish, run, run_worker, site, tmp_path):
    dataset = publish(SPENDING)
    run_worker()
    accept(dataset, "period")
    run("verdicts", "export", tmp_path / "verdicts.csv")
    run("clear")
    assert site.sql("SELECT count(*) FROM autotag_verdict") == [(1,)]
    run("clear", "--verdicts", input="n\n", status=1)
    run("clear", "--verdicts", "--yes")
    assert not site.sql("SELECT 1 FROM autotag_verdict")
    run("retag", "--all")
    for _ in range(2):
        run("verdicts", "import", tmp_path / "verdicts.csv")
    assert site.sql("SELECT count(*) FROM autotag_verdict") == [(1,)]
    assert found("vocab_auto_column_tags:period-auto") == {dataset["name"]}


def test_rules_are_learnt_from_groups_and_loaded(publish, run, run_worker, tmp_path):
    assert "No precise rule" in run("rules", "learn", status=1)
    groups = {SPENDING: factories.Group(name="payments"), "wards.csv": factories.Group(name="places")}
    for letter in "abcdefghijklmnopqr":
        for file, group in groups.items():
            publish(file, title=f"Figures {letter}{group['name'][1]}", groups=[{"id": group["id"]}])
    ungrouped = publish("spending-2025-02.csv")
    run_worker()
    (tmp_path / "rules.txt").write_text(run("rules", "learn"))
    run("rules", "load", tmp_path / "rules.txt")
    run_worker()
    assert "-> payments" in run("rules", "show")
    assert "payments" in tags(ungrouped)
    assert "places" not in tags(ungrouped)
