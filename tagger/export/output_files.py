"""The files that a harvest leaves in its folder. One whose content has not changed is not touched."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

from tagger.export.entries import Entry
from tagger.export.links_table import LinksTable
from tagger.export.rdf.listing import Catalogue, catalogue_nodes, dataset_nodes, in_catalogue
from tagger.export.rdf.publication import Publication
from tagger.export.rdf.streaming import Stream, document
from tagger.export.rdf.syntaxes import SYNTAXES
from tagger.export.report.writer import Report
from tagger.formats import replacing

DATASETS, REPORT, LINKS = "datasets", "index.html", "links.csv"
CATALOGUES = {name: f"catalog.{syntax.extension}" for name, syntax in SYNTAXES.items()}
OUTPUTS = (DATASETS, REPORT, LINKS, *CATALOGUES.values())


def write_folder(
    folder: Path,
    catalogue: Catalogue,
    entries: Iterable[Entry],
    publication: Publication,
    syntaxes: Collection[str] = ("turtle",),
    gaps: Sequence[str] = (),
) -> None:
    """Write them all in one pass. Datasets' names must be safe in a file name."""
    (folder / DATASETS).mkdir(exist_ok=True)
    stale = {path.name for each in SYNTAXES.values() for path in (folder / DATASETS).glob(f"*.{each.extension}")}
    with ExitStack() as stack:

        def opened(name: str) -> TextIO:
            return stack.enter_context(replacing(folder / name, locked=True))

        table = stack.enter_context(LinksTable())
        report = Report(opened(REPORT), publication.vocabulary, catalogue.title, catalogue.homepage, gaps)
        catalogues = {syntax: (Stream(syntax), opened(CATALOGUES[syntax])) for syntax in syntaxes}
        for stream, file in catalogues.values():
            file.write(stream.piece(catalogue_nodes(catalogue, publication)))
        for tagged, links in entries:
            nodes = dataset_nodes(tagged, links, publication)
            for syntax, (stream, file) in catalogues.items():
                file.write(stream.piece(in_catalogue(nodes, publication)))
                name = f"{tagged.dataset.name}.{SYNTAXES[syntax].extension}"
                update_file(folder / DATASETS / name, document(nodes, syntax))
                stale.discard(name)
            report.add(tagged, links)
            table.add(tagged.dataset.name, links)
        for stream, file in catalogues.values():
            file.write(stream.closing)
        report.close()
        table.write(folder / LINKS)
    for name in stale:
        (folder / DATASETS / name).unlink()
    for syntax in CATALOGUES.keys() - syntaxes:
        (folder / CATALOGUES[syntax]).unlink(missing_ok=True)


def update_file(path: Path, text: str) -> None:
    if not path.exists() or path.read_bytes() != text.encode():
        with replacing(path, locked=True) as file:
            file.write(text)
