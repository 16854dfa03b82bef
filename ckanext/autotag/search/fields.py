"""The index fields. On the stock schema any `vocab_*` field filters, facets and joins the text."""

import logging
from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

from ckanext.autotag.database import savepoint
from ckanext.autotag.extensions import vocabulary
from ckanext.autotag.logic.restrictions import public_summaries
from ckanext.autotag.search.spatial import spatial_fields
from ckanext.autotag.settings import suffix
from tagger.languages import language_codes
from tagger.tagging.records import Summary
from tagger.tagging.vocabulary import Vocabulary, shipped_vocabulary
from tagger.text import NOT_IN_XML

log = logging.getLogger(__name__)

TAGS_FIELD = "vocab_auto_tags"
TOPICS_FIELD = "vocab_auto_topics"
SUBJECTS_FIELD = "vocab_auto_subjects"
PLACES_FIELD = "vocab_auto_places"
# Only to be found by text: the names of the place, and of subjects that a search is not widened to.
NAMES_FIELD = "vocab_auto_names"
COLUMN_TAGS_FIELD = "vocab_auto_column_tags"
COLUMNS_FIELD = "vocab_auto_columns"
YEARS_FIELD = "vocab_auto_years"

_LONGEST_NAME = 200
_MOST_YEARS = 500

# Set while a batch is indexed, in place of one query for each dataset.
loaded_summaries: ContextVar[Mapping[str, Summary] | None] = ContextVar("loaded_summaries", default=None)


def index_fields(summary: Summary, known: Vocabulary | None = None) -> dict[str, list[str]]:
    place, shipped = summary.coverage.place, shipped_vocabulary().subjects
    added = [claim.id for claim in summary.subjects if known and claim.id not in shipped]
    labels = [text for each in added if known for text in (known.label(each), *known.labels(each).values())]
    names = (_indexable(name).lower()[:_LONGEST_NAME] for name in summary.column_names)
    return {
        TAGS_FIELD: [claim.id + suffix() for claim in summary.tags],
        TOPICS_FIELD: [claim.id + suffix() for claim in summary.topics],
        SUBJECTS_FIELD: [_indexable(claim.id) + suffix() for claim in summary.subjects],
        PLACES_FIELD: [each.id for each in place.chain] if place else [],
        NAMES_FIELD: sorted({*map(_indexable, labels), *(place.search_names(language_codes()) if place else ())}),
        COLUMN_TAGS_FIELD: [tag + suffix() for tag in summary.column_tags],
        COLUMNS_FIELD: sorted({" ".join(name.split()) for name in names} - {""}),
        YEARS_FIELD: [f"{year:04d}" for year in summary.coverage.years[-_MOST_YEARS:]],
    }


def _indexable(text: str) -> str:
    # Documents may travel to Solr as XML.
    return NOT_IN_XML.sub("", text)


def with_auto_tags(document: dict[str, Any]) -> dict[str, Any]:
    identifier = document["id"]
    try:
        summaries = loaded_summaries.get()
        if summaries is None:
            with savepoint() as db:
                summaries = public_summaries(db, [identifier])
        summary, known = summaries.get(identifier, Summary()), None
        if any(claim.id not in shipped_vocabulary().subjects for claim in summary.subjects):
            with savepoint() as db:
                known = vocabulary(db)
        return document | index_fields(summary, known) | spatial_fields(document, summary.coverage)
    except Exception:
        log.exception("Indexing %s without its auto-tags", identifier)
        # Empty fields too, since CKAN would otherwise index a publisher's extra of the same name as ours.
        return document | index_fields(Summary())
