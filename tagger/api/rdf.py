"""Tagged files as RDF: each is a dataset with one distribution."""

from collections.abc import Iterable
from pathlib import Path

from tagger.api.tagged_file import TaggedFile
from tagger.api.tagging import is_web_address, local_path
from tagger.export.rdf.documents import datasets_document
from tagger.export.rdf.publication import Publication
from tagger.tagging.model import Model
from tagger.tagging.records import Dataset, Resource, Summary, TaggedDataset, TaggedResource


def files_document(files: Iterable[TaggedFile], model: Model, syntax: str, suffix: str) -> str:
    datasets = {each.dataset.id: each for each in (_as_dataset(file, model.id) for file in files)}
    return datasets_document(datasets.values(), Publication(model.vocabulary, suffix), syntax)


def _as_dataset(file: TaggedFile, model_id: str) -> TaggedDataset:
    url = file.source if is_web_address(file.source) else local_path(file.source).resolve().as_uri()
    name = Path(file.source).name
    resource = Resource(id="", url=url, name=name)
    dataset = Dataset(id=url, name=name, title=name, resources=(resource,))
    summary = Summary(file.tags, file.topics, file.coverage, subjects=file.subjects)
    return TaggedDataset(dataset, summary, (TaggedResource(resource, file.tables),), model=model_id, tagged_at=0)
