import csv
from dataclasses import replace

import pytest

from tagger.export.output_files import write_folder
from tagger.export.rdf.listing import Catalogue
from tagger.export.report import parts
from tests.export.samples import PUBLICATION, entries, link, tagged


def write(folder, listed, **options):
    write_folder(folder, Catalogue("Aldermouth"), listed, PUBLICATION, **options)
    return {str(path.relative_to(folder)): path.stat().st_mtime_ns for path in folder.rglob("*.*")}


def test_links_go_both_ways_once_and_no_cell_is_a_formula(tmp_path):
    join = replace(link("wards"), column="=SUM(A1)")
    first = (tagged("grants"), [join, link("loans", "series", 0.5)])
    write(tmp_path, [first, (tagged("loans"), [link("grants", "series", 0.75)]), (tagged("wards"), [])])
    assert list(csv.reader((tmp_path / "links.csv").read_text().splitlines())) == [
        ["dataset", "other", "kind", "score", "column", "other_column"],
        ["grants", "wards", "joinable", "0.920", "'=SUM(A1)", "Code"],
        ["grants", "loans", "series", "0.500", "", ""],
        ["loans", "grants", "series", "0.750", "", ""],
        ["wards", "grants", "joinable", "0.920", "Code", "'=SUM(A1)"],
    ]


def test_only_files_that_differ_are_written_and_stale_ones_go(tmp_path):
    before = write(tmp_path, entries(), syntaxes=("turtle", "xml"))
    after = write(tmp_path, entries()[:2])
    assert {name for name in after if after[name] == before[name]} == {"datasets/grants.ttl", "datasets/wards.ttl"}
    assert after.keys() == {"catalog.ttl", "index.html", "links.csv", "datasets/grants.ttl", "datasets/wards.ttl"}


def test_an_interrupted_export_leaves_the_last_whole_one(tmp_path):
    def interrupted():
        yield entries()[0]
        raise KeyboardInterrupt

    before = write(tmp_path, entries())
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, interrupted())
    assert {str(path.relative_to(tmp_path)): path.stat().st_mtime_ns for path in tmp_path.rglob("*.*")} == before


def test_parts_that_the_page_no_longer_names_are_removed(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(parts, "MOST_EMBEDDED", 0)
        before, after = (write(tmp_path, listed).keys() for listed in (entries(), entries()[:2]))
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert any(name.endswith(".js") for name in before - after)
    assert all(path.stem in page for path in (tmp_path / parts.PARTS).iterdir())
    (tmp_path / parts.PARTS / f".rows-{'0' * 16}.js.part").write_text("left by a run that was killed")
    (mine := tmp_path / parts.PARTS / "mine.js").write_text("not ours")
    write(tmp_path, entries())
    assert list((tmp_path / parts.PARTS).iterdir()) == [mine]
    mine.unlink()
    write(tmp_path, entries())
    assert not (tmp_path / parts.PARTS).exists()
