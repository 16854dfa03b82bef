"""The files that a harvest leaves in its folder. One whose content has not changed is not touched."""

import filecmp
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tagger.export.entries import Entry
from tagger.export.links_table import LinksTable
from tagger.export.rdf.listing import Catalogue, dataset_nodes
from tagger.export.rdf.publication import Publication
from tagger.export.rdf.streaming import stream, stream_catalogue
from tagger.export.report.writer import Report

OUTPUTS = CATALOGUE, DATASETS, REPORT, LINKS = "catalog.ttl", "datasets", "index.html", "links.csv"


def write_folder(
    folder: Path, catalogue: Catalogue, entries: Iterable[Entry], publication: Publication, gaps: Sequence[str] = ()
) -> None:
    """Write them all in one pass. Datasets' names must be safe in a file name."""
    (folder / DATASETS).mkdir(exist_ok=True)
    stale = {path.name for path in (folder / DATASETS).glob("*.ttl")}
    with (
        _replacing(folder / CATALOGUE) as rdf_path,
        _replacing(folder / REPORT) as report_path,
        _replacing(folder / LINKS) as links_path,
        rdf_path.open("w", encoding="utf-8", newline="") as rdf,
        report_path.open("w", encoding="utf-8", newline="") as page,
        LinksTable() as table,
    ):
        report = Report(page, publication.vocabulary, catalogue.title, catalogue.homepage, gaps)

        def written() -> Iterator[Entry]:
            for tagged, links in entries:
                path = folder / DATASETS / f"{tagged.dataset.name}.ttl"
                _update(path, "".join(stream([dataset_nodes(tagged, links, publication)], "turtle")).encode())
                stale.discard(path.name)
                report.add(tagged, links)
                table.add(tagged.dataset.name, links)
                yield tagged, links

        rdf.writelines(stream_catalogue(catalogue, written(), publication, "turtle"))
        report.close()
        table.write(links_path)
    for name in stale:
        (folder / DATASETS / name).unlink()


def _update(path: Path, content: bytes) -> None:
    if not path.exists() or path.read_bytes() != content:
        with _replacing(path) as draft:
            draft.write_bytes(content)


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    # The draft's name is fixed, so that the next run overwrites one that a killed run left.
    draft = path.with_name(f".{path.name}.part")
    try:
        yield draft
        filecmp.clear_cache()
        if not path.exists() or not filecmp.cmp(draft, path, shallow=False):
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
