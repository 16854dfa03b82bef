import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from rdflib import DCAT, DCTERMS, Graph, Literal

from scripts.stack.example_portal import FOLDER, ExamplePortal
from tagger.cli.main import main
from tagger.tagging.model import Model
from tests.serving import serving

SPENDING = str(FOLDER / "files/spending-2025-01.csv")
WEB_PAGE = str(FOLDER / "files/allotments.csv")


def run(*arguments):
    return CliRunner().invoke(main, ["tag", *map(str, arguments)], catch_exceptions=False)


def test_json_has_a_line_for_each_input_and_a_failure_sets_the_exit_status():
    done = run(WEB_PAGE, SPENDING, "nowhere.csv", "--format", "json")
    page, spending, missing = map(json.loads, done.stdout.splitlines())
    assert (done.exit_code, set(page), missing["source"]) == (1, {"source", "error", "kind"}, "nowhere.csv")
    amount = spending["tables"][0]["columns"][5]
    assert (amount["index"], amount["header"], amount["tags"][0]["id"]) == (5, "Amount (£)", "money")
    assert amount["tags"][0]["interval"][0] <= amount["tags"][0]["interval"][1]
    assert spending["coverage"]["start"] == "2025-01-01"


def test_text_gives_reasons_and_no_escape_from_a_header_reaches_the_terminal(tmp_path):
    path = tmp_path / "odd.csv"
    path.write_text("Item,Price \x1b]0;x\x07[bold]\n" + "".join(f"pen {n},£{n}.50\n" for n in range(20)))
    done = CliRunner().invoke(main, ["tag", str(path), "--explain"], color=True)
    assert "money" in done.stdout
    assert "header says" in done.stdout
    assert "\x1b]" not in done.stdout
    assert "[bold]" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("syntax", ["turtle", "json-ld", "xml"])
def test_rdf_marks_keywords_with_the_suffix(syntax):
    graph = Graph().parse(data=run(SPENDING, "--format", syntax, "--suffix", "-gen").stdout, format=syntax)
    assert "money-gen" in set(map(str, graph.objects(None, DCAT.keyword)))
    assert (None, DCTERMS.identifier, Literal(Model.load().id)) in graph


def test_an_address_typed_on_the_command_line_is_fetched():
    with serving(ExamplePortal()) as server:
        done = run(server.link("wards.csv"), server.link("gone.csv"), "--format", "json")
    wards, gone = map(json.loads, done.stdout.splitlines())
    assert (wards["tables"][0]["name"], "error" in gone) == ("wards", True)


def test_a_path_that_cannot_even_be_looked_up_stops_no_other():
    bad, good = map(json.loads, run("x" * 5000, SPENDING, "--format", "json").stdout.splitlines())
    assert ("error" in bad, "tables" in good) == (True, True)


def test_a_wrong_call_exits_with_2():
    assert run().exit_code == run(SPENDING, "--engine", "quick").exit_code == 2


@pytest.mark.slow
def test_tagging_imports_none_of_the_slow_libraries():
    call = f"main(['tag', {SPENDING!r}], standalone_mode=False)"
    code = f"from tagger.cli.main import main; import sys; {call}; print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )
    assert not loaded & {"pandas", "scipy", "networkx", "lark", "rdflib", "sqlalchemy", "pymc", "matplotlib", "urllib3"}


def run_apart(*arguments, **options):
    command = [sys.executable, "-c", "from tagger.cli.main import main; main()", "tag", *arguments]
    return subprocess.run(command, stderr=subprocess.PIPE, check=False, **options)


@pytest.mark.slow
def test_piped_input_is_shown_on_a_terminal_that_lacks_one_of_its_characters():
    table = "Größe,Preis in €\n1,2.50\n2,3.75\n".encode()
    done = run_apart("-", input=table, stdout=subprocess.PIPE, env=os.environ | {"PYTHONIOENCODING": "latin-1"})
    assert (done.returncode, done.stderr) == (0, b"")
    assert "Größe" in done.stdout.decode("latin-1")


@pytest.mark.slow
def test_a_full_disk_is_said_in_a_line():
    with Path("/dev/full").open("w") as full:
        done = run_apart(SPENDING, stdout=full)
    assert done.returncode
    assert done.stderr.startswith(b"Error: No space left on device.\n")
    assert b"Traceback" not in done.stderr
