"""What the plugins that implement IAutotag add."""

import logging
from collections.abc import Sequence

from ckan.plugins import PluginImplementations
from sqlalchemy.engine import Connection

from ckanext.autotag.interfaces import IAutotag
from tagger.store.model_versions import current_version, load_vocabulary
from tagger.tagging.records import Dataset, Summary, TaggedResource
from tagger.tagging.vocabulary import Vocabulary

log = logging.getLogger(__name__)


def added_vocabulary() -> Vocabulary:
    added = Vocabulary()
    for plugin in PluginImplementations(IAutotag):
        added |= plugin.autotag_vocabulary()
    return added


def vocabulary(db: Connection) -> Vocabulary:
    """Every tag, topic and subject: the shipped ones, the portal's own and other plugins'."""
    added, own = added_vocabulary(), load_vocabulary(db, current_version(db))
    return own if added == Vocabulary() else added | own


def amend(dataset: Dataset, resources: Sequence[TaggedResource], summary: Summary) -> Summary:
    for plugin in PluginImplementations(IAutotag):
        try:
            summary = plugin.autotag_summary(dataset, resources, summary)
        except Exception:
            log.exception("%s failed on %s, which keeps its other tags", plugin, dataset.name)
    return summary
