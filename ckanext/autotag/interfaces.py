"""How other plugins take part in tagging."""

from collections.abc import Sequence

from ckan.plugins import Interface

from tagger.tagging.records import Dataset, Summary, TaggedResource
from tagger.tagging.vocabulary import Vocabulary


class IAutotag(Interface):
    """Add tags to datasets, or change the ones they were given. Implement it with `inherit=True`."""

    def autotag_vocabulary(self) -> Vocabulary:
        """Labels and definitions for the tags and topics that this plugin adds."""
        return Vocabulary()

    def autotag_summary(self, dataset: Dataset, resources: Sequence[TaggedResource], summary: Summary) -> Summary:
        """Return what is to be published of a dataset. Curators' verdicts are applied afterwards.

        This runs in workers, and in web processes after a verdict, so it should be quick::

            def autotag_summary(self, dataset, resources, summary):
                if any(table.rows > 1_000_000 for resource in resources for table in resource.tables):
                    return replace(summary, tags=(*summary.tags, Claim("big-data", 1.0, origin="plugin")))
                return summary
        """
        return summary
