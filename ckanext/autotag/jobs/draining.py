"""The job that workers run."""

import time
from collections.abc import Iterator
from functools import cache

from ckan.lib import jobs

from ckanext.autotag.catalogue import PortalCatalogue
from ckanext.autotag.database import engine
from ckanext.autotag.extensions import amend
from ckanext.autotag.jobs.waking import wake_workers
from ckanext.autotag.jobs.watch import has_work
from ckanext.autotag.settings import download_settings, option
from tagger.catalogue.pipeline.catalogue import PipelineSettings
from tagger.catalogue.pipeline.worker import Batch, Pipeline


def pipeline() -> Pipeline:
    settings = PipelineSettings(download_settings(), engine=option("engine"), amend=amend)
    return Pipeline(engine(), PortalCatalogue(), settings)


def drain() -> None:
    for _batch in pipeline().batches():
        pass


def preload() -> None:
    pass
