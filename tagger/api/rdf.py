"""Tagged files as RDF: each is a dataset with one distribution."""

from collections.abc import Iterable
from pathlib import Path

from tagger.api.tagged_file import TaggedFile
from tagger.api.tagging import is_web_address
from tagger.catalogue.records import Dataset, Resource, Summary, TaggedDataset, TaggedResource
from tagger.export.rdf.graphs import datasets_document
from tagger.export.rdf.publication import Publication
from tagger.tagging.vocabulary import Vocabulary


def files_document(files: Iterable[TaggedFile], vocabulary: Vocabulary, syntax: str, suffix: str) -> str:
    datasets = {each.dataset.id: each for each in map(_as_dataset, files)}
    return datasets_document(datasets.values(), Publication(vocabulary, suffix), syntax)


def _as_dataset(file: TaggedFile) -> TaggedDataset:
    url = file.source if is_web_address(file.source) else Path(file.source).resolve().as_uri()
    name = Path(file.source).name
    resource = Resource(id="", url=url, name=name)
    dataset = Dataset(id=url, name=name, title=name, resources=(resource,))
    summary = Summary(file.tags, file.topics, file.coverage)
    return TaggedDataset(dataset, summary, (TaggedResource(resource, file.tables),), model="", tagged_at=0)
