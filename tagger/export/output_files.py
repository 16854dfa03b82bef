"""The files that a harvest leaves in its folder. One whose content has not changed is not touched."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from tagger.export.entries import Entry
from tagger.export.links_table import LinksTable
from tagger.export.rdf.documents import SYNTAXES, convert, document, write_catalogue
from tagger.export.rdf.listing import Catalogue, dataset_description
from tagger.export.rdf.nodes import Description
from tagger.export.rdf.publication import Publication
from tagger.export.report.writer import Report
from tagger.formats import replacing

DATASETS, REPORT, LINKS = "datasets", "index.html", "links.csv"
CATALOGUES = {name: f"catalog.{syntax.file_extension}" for name, syntax in SYNTAXES.items()}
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
    extensions = (each.file_extension for each in SYNTAXES.values())
    stale = {path.name for each in extensions for path in (folder / DATASETS).glob(f"*.{each}")}
    turtle = folder / CATALOGUES["turtle"]
    with LinksTable() as table, replacing(folder / REPORT, locked=True) as page, replacing(turtle, locked=True) as file:
        report = Report(page, publication.vocabulary, catalogue.title, catalogue.homepage, gaps, publication.language)

        def written() -> Iterator[Description]:
            for tagged, links in entries:
                description = dataset_description(tagged, links, publication)
                for syntax in syntaxes:
                    name = f"{tagged.dataset.name}.{SYNTAXES[syntax].file_extension}"
                    update_file(folder / DATASETS / name, document([description], syntax))
                    stale.discard(name)
                report.add(tagged, links)
                table.add(tagged.dataset.name, links)
                yield description

        write_catalogue(file.buffer, catalogue, written(), publication, "turtle")
        report.close()
        table.write(folder / LINKS)
    for syntax in set(syntaxes) - {"turtle"}:
        with replacing(folder / CATALOGUES[syntax], locked=True) as file:
            convert(turtle, file.buffer, syntax)
    for name in stale:
        (folder / DATASETS / name).unlink()
    for syntax in CATALOGUES.keys() - syntaxes:
        (folder / CATALOGUES[syntax]).unlink(missing_ok=True)


def update_file(path: Path, content: bytes) -> None:
    if not path.exists() or path.read_bytes() != content:
        with replacing(path, locked=True) as file:
            file.buffer.write(content)
