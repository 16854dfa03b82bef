import csv
import json
import shutil
import subprocess
import sys
import threading

import filelock
import pytest
from click.testing import CliRunner
from rdflib import DCAT, DCTERMS, RDF, Graph, Literal, Namespace, URIRef

from scripts.stack.daemons import wait_for
from tagger.cli.main import main
from tagger.errors import FileError
from tagger.tagging.inspection import Inspector
from tests.export.samples import unpacked
from tests.export.shapes import CHECKOUT, official_shapes, violations
from tests.sources.web import running_web

pytestmark = pytest.mark.slow

EXAMPLES = CHECKOUT / "examples/portal/files"


@pytest.fixture
def web():
    with running_web() as server:
        names = ("spending-2025-01", "spending-2025-02", "wards")
        server.files = {f"/{name}/data.csv": (EXAMPLES / f"{name}.csv").read_bytes() for name in names}
        yield server


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def harvest(out):
    def run(source, *options, status=0):
        result = CliRunner().invoke(main, ["harvest", str(source), "--out", str(out), "--format", "json", *options])
        assert (result.exit_code, isinstance(result.exception, Exception)) == (status, False), result.output
        return json.loads(result.stdout) if result.stdout else result.stderr

    return run


def written(out):
    return {path: path.stat().st_mtime_ns for path in out.rglob("*.*") if path.suffix not in (".db", "")}


def names(out):
    return sorted(path.stem for path in (out / "datasets").glob("*.ttl"))


def test_a_harvest_writes_rdf_links_and_a_report(web, out, harvest):
    web.files["/minutes/notes.csv"] = "<!DOCTYPE html><html><body>Not here</body></html>"
    outcome = harvest(web.url, "--rdf", "xml")
    assert (outcome["datasets"], outcome["files_read"], outcome["files_failed"]) == (4, 3, 1)
    assert names(out) == ["minutes", "spending-2025-01", "spending-2025-02", "wards"]
    assert (None, DCAT.keyword, Literal("money-auto")) in Graph().parse(out / "datasets/spending-2025-01.ttl")
    assert len(Graph().parse(out / "catalog.rdf")) == len(Graph().parse(out / "catalog.ttl"))
    with (out / "links.csv").open(encoding="utf-8") as file:
        links = {(row["dataset"], row["other"], row["kind"]) for row in csv.DictReader(file)}
    assert ("spending-2025-01", "spending-2025-02", "series") in links
    assert links == {(other, dataset, kind) for dataset, other, kind in links}
    assert "web page" in (out / "index.html").read_text(encoding="utf-8")


def test_a_catalogue_of_bare_files_passes_the_dcat_ap_shapes(web, out, harvest):
    harvest(web.url)
    assert violations(Graph().parse(out / "catalog.ttl"), official_shapes()) == []


def test_a_second_run_does_only_what_changed(web, out, harvest):
    harvest(web.url)
    before, web.sent = written(out), []
    assert harvest(f"{web.url}/")["changed"] == 0
    assert (written(out), web.sent) == (before, [])

    (out / "datasets/wards.ttl").unlink()
    harvest(web.url)
    assert written(out).keys() == before.keys()

    web.files["/wards/data.csv"] = (EXAMPLES / "libraries.csv").read_bytes()
    del web.files["/spending-2025-02/data.csv"]
    outcome = harvest(web.url)
    assert (outcome["changed"], outcome["removed"], web.sent) == (1, 1, ["/wards/data.csv"])
    assert names(out) == ["spending-2025-01", "wards"]
    assert all("spending-2025-02" not in path.read_text(encoding="utf-8") for path in written(out))


@pytest.mark.parametrize("broken", ["/", "/wards/"])
def test_a_source_that_is_down_fails_and_removes_nothing(web, out, harvest, broken):
    harvest(web.url)
    before = names(out)
    web.pages[broken] = 503
    assert "HTTP 503" in str(harvest(web.url, status=1))
    assert names(out) == before


def test_a_file_that_failed_is_tried_again_at_the_next_run(web, harvest):
    web.pages["/wards/data.csv"] = 500
    assert harvest(web.url)["files_failed"] == 1
    web.pages = {}
    assert harvest(web.url)["files_failed"] == 0


def test_the_report_does_not_wait_for_a_slow_file_and_a_killed_run_is_resumed(web, out, harvest):
    web.files = {f"/set-{number:02}/a.csv": f"Name,Amount\nx,{number}\ny,2\n" for number in range(56)}
    released = threading.Event()
    web.pages["/set-00/a.csv"] = lambda path: (released.wait(60), 503)[-1]
    command = [sys.executable, "-c", "from tagger.cli.main import main; main()", "harvest", web.url, "--out", out]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        wait_for((out / "index.html").exists, "the report", seconds=25)
        process.kill()
    released.set()
    assert len(names(out)) == 55
    web.pages, web.asked = {}, []
    assert harvest(web.url)["files_read"] == 56
    assert [path for path in web.asked if path.endswith(".csv")] == ["/set-00/a.csv"]


def test_retry_reads_a_file_that_was_given_up_on(web, harvest, monkeypatch):
    def refuse(self, tables):
        raise FileError("crashed", "Reading this file stopped the tagger.")

    with monkeypatch.context() as patch:
        patch.setattr(Inspector, "tables", refuse)
        assert harvest(web.url)["files_failed"] == 3
    assert harvest(web.url)["files_failed"] == 3
    assert harvest(web.url, "--retry")["files_failed"] == 0


def test_a_series_is_a_thing_of_its_own_in_rdf(web, out, harvest):
    harvest(web.url)
    graph = Graph().parse(out / "catalog.ttl")
    dcat = Namespace(str(DCAT))
    january, february = (URIRef(f"{web.url}/spending-2025-0{month}/") for month in (1, 2))
    [series] = graph.subjects(RDF.type, dcat.DatasetSeries)
    assert set(graph.subjects(dcat.inSeries, series)) == {january, february}
    assert list(graph.subject_objects(dcat.prev)) == [(february, january)]
    assert graph.value(series, DCTERMS.title)


def test_a_folder_is_harvested_and_followed(tmp_path, out, harvest):
    shutil.copy(EXAMPLES / "wards.csv", tmp_path / "Wards & café.csv")
    assert harvest(tmp_path)["files_read"] == 1
    assert harvest(tmp_path)["changed"] == 0
    shutil.copy(EXAMPLES / "spending-2025-01.csv", tmp_path / "Wards & café.csv")
    assert harvest(tmp_path)["changed"] == 1
    assert "money-auto" in (out / "datasets/wards-cafe.ttl").read_text(encoding="utf-8")
    published = [*out.glob("datasets/*"), out / "catalog.ttl", out / "index.html", out / "links.csv"]
    assert not any(str(tmp_path) in unpacked(path.read_text(encoding="utf-8")) for path in published)


def test_a_remote_catalogue_reaches_no_local_file_and_names_none(web, tmp_path, out, harvest):
    with running_web() as other:
        other.files["/a.csv"] = "a,b\n1,2\n"
        urls = [
            str(EXAMPLES / "wards.csv"),
            (EXAMPLES / "wards.csv").as_uri(),
            f"http://localhost:{other.server_port}/a.csv",
        ]
        package = {"id": "1", "name": "../../escape", "resources": [{"url": url, "local_version": "1"} for url in urls]}
        web.pages["/api/3/action/package_search"] = json.dumps({"result": {"count": 1, "results": [package]}})
        assert harvest(web.url)["files_failed"] == 3
        assert other.asked == []
        assert harvest(web.url, "--allow-host", "localhost")["files_read"] == 1
    assert list(tmp_path.rglob("escape*")) == [out / "datasets/escape.ttl"]


def test_its_own_catalogue_can_be_harvested(web, tmp_path, out, harvest):
    harvest(web.url)
    web.pages["/catalog.ttl"] = (out / "catalog.ttl").read_bytes()
    shutil.rmtree(out)
    assert harvest(f"{web.url}/catalog.ttl")["files_read"] == 3
    graph = Graph().parse(out / "catalog.ttl")
    assert Literal("Wards") in {graph.value(each, DCTERMS.title) for each in graph.subjects(RDF.type, DCAT.Dataset)}


def test_a_folder_of_other_work_is_not_overwritten(web, out, harvest):
    out.mkdir()
    (out / "index.html").write_text("mine")
    assert "would be overwritten" in harvest(web.url, status=1)
    (out / "index.html").unlink()
    harvest(web.url)
    assert "holds a harvest of" in harvest(EXAMPLES, status=1)
    with filelock.FileLock(out / ".lock"):
        assert "Another harvest" in harvest(web.url, status=1)


def test_wrong_sources_are_explained(tmp_path, out, harvest):
    assert "no such folder" in harvest(tmp_path / "missing", status=1)
    assert "lists no datasets" in harvest(tmp_path, status=1)
    assert "Give a folder" in harvest(EXAMPLES / "wards.csv", status=1)
    assert "not a valid web address" in harvest("http://[", status=1)
    assert not out.exists()


def test_a_document_is_not_a_failure(harvest, tmp_path):
    (folder := tmp_path / "mixed").mkdir()
    for name, content in {"a.csv": "town,people\nLeeds,812000\n", "b.pdf": "%PDF-1.4", "c.json": '[{"a": '}.items():
        (folder / name).write_text(content)
    assert [harvest(folder)[f"files_{key}"] for key in ("read", "not_tables", "failed")] == [1, 1, 1]
