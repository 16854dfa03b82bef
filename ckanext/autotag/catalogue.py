"""The portal, as the pipeline sees it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from ckan import model

from ckanext.autotag.local_files import local_file, local_version
from ckanext.autotag.search.indexing import reindex
from tagger.catalogue.records import Dataset, Resource


class PortalCatalogue:
    def datasets(self, ids: Collection[str]) -> Sequence[Dataset]:
        return []

    def local_file(self, resource: Resource) -> AbstractContextManager[Path]:
        return local_file(resource.id, resource.local_version or "")

    def publish(self, ids: Collection[str]) -> None:
        reindex(ids)
