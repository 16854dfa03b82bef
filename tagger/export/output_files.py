"""The files that a harvest leaves in its folder. One whose content has not changed is not touched."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from tagger.export.entries import Entry
from tagger.export.links_table import LinksTable
from tagger.export.rdf.documents import SYNTAXES, convert, document, write_catalogue
from tagger.export.rdf.listing import Catalogue, dataset_description
from tagger.export.rdf.nodes import Description
from tagger.export.rdf.publication import Publication
from tagger.export.report.parts import PARTS
from tagger.export.report.writer import Report
from tagger.formats import replacing, update_file
from tagger.garbage import collecting_rarely
from tagger.links.cards import MOST_LINKS, Link
from tagger.links.series import Series
from tagger.sources.listing import Gap

DATASETS, REPORT, LINKS = "datasets", "index.html", "links.csv"
CATALOGUES = {name: f"catalog.{syntax.file_extension}" for name, syntax in SYNTAXES.items()}
OUTPUTS = (DATASETS, PARTS, REPORT, LINKS, *CATALOGUES.values())


@collecting_rarely()
def write_folder(
    folder: Path,
    catalogue: Catalogue,
    entries: Iterable[Entry],
    publication: Publication,
    syntaxes: Collection[str] = ("turtle",),
    gaps: Sequence[Gap] = (),
    series: Iterable[Series] = (),
) -> None:
    """Write them all in one pass. Datasets' names must be safe in a file name."""
    (folder / DATASETS).mkdir(exist_ok=True)
    extensions = (each.file_extension for each in SYNTAXES.values())
    stale = {path.name for each in extensions for path in (folder / DATASETS).glob(f"*.{each}")}
    turtle = folder / CATALOGUES["turtle"]
    series = list(series)
    publication = publication.with_series(series)
    report = Report(folder, publication.vocabulary, publication.language)
    with LinksTable() as table, closing(report.parts), replacing(turtle, locked=True) as file:
        for each in series:
            report.add_series(each)

        def written() -> Iterator[Description]:
            for tagged, found in entries:
                links, further = _best_and_rest(found)
                description = dataset_description(tagged, links, publication)
                for syntax in syntaxes:
                    name = f"{tagged.dataset.name}.{SYNTAXES[syntax].file_extension}"
                    update_file(folder / DATASETS / name, document([description], syntax))
                    stale.discard(name)
                report.add(tagged, links, further)
                table.add(tagged.dataset.name, links)
                yield description

        write_catalogue(file.buffer, catalogue, written(), publication, "turtle")
        table.write(folder / LINKS)
        with replacing(folder / REPORT, locked=True) as page:
            report.write(page, catalogue, gaps)
    report.parts.remove_stale()
    for syntax in set(syntaxes) - {"turtle"}:
        with replacing(folder / CATALOGUES[syntax], locked=True) as file:
            convert(turtle, file.buffer, syntax)
    for name in stale:
        (folder / DATASETS / name).unlink()
    for syntax in CATALOGUES.keys() - syntaxes:
        (folder / CATALOGUES[syntax]).unlink(missing_ok=True)


def _best_and_rest(links: Iterable[Link]) -> tuple[list[Link], list[Link]]:
    """The best of each kind are published. Only the report has the rest, under "Show all"."""
    best: list[Link] = []
    rest: list[Link] = []
    room = dict(MOST_LINKS)
    for link in links:
        room[link.kind] -= 1
        (best if room[link.kind] >= 0 else rest).append(link)
    return best, rest
