"""The index fields and their facets. On the stock schema any `vocab_*` field filters, facets and joins the text."""

import logging
from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

from ckan.lib.search.index import escape_xml_illegal_chars
from ckan.plugins import toolkit as tk

from ckanext.autotag.database import savepoint
from ckanext.autotag.logic.restrictions import public_summaries
from ckanext.autotag.settings import option, suffix
from tagger.tagging.records import Summary

log = logging.getLogger(__name__)

TAGS_FIELD = "vocab_auto_tags"
TOPICS_FIELD = "vocab_auto_topics"
COLUMN_TAGS_FIELD = "vocab_auto_column_tags"
COLUMNS_FIELD = "vocab_auto_columns"
YEARS_FIELD = "vocab_auto_years"

_LONGEST_NAME = 200
_MOST_YEARS = 500

# Set while a batch is indexed, in place of one query for each dataset.
loaded_summaries: ContextVar[Mapping[str, Summary] | None] = ContextVar("loaded_summaries", default=None)


def index_fields(summary: Summary) -> dict[str, list[str]]:
    names = (escape_xml_illegal_chars(name).lower()[:_LONGEST_NAME] for name in summary.column_names)
    return {
        TAGS_FIELD: [claim.id + suffix() for claim in summary.tags],
        TOPICS_FIELD: [claim.id + suffix() for claim in summary.topics],
        COLUMN_TAGS_FIELD: [tag + suffix() for tag in summary.column_tags],
        COLUMNS_FIELD: sorted({" ".join(name.split()) for name in names} - {""}),
        YEARS_FIELD: [f"{year:04d}" for year in summary.coverage.years[-_MOST_YEARS:]],
    }


def with_auto_tags(document: dict[str, Any]) -> dict[str, Any]:
    summaries = loaded_summaries.get()
    if summaries is None:
        try:
            with savepoint() as db:
                summaries = public_summaries(db, [document["id"]])
        except Exception:
            log.exception("Indexing %s without its auto-tags", document["id"])
            summaries = {}
    # Empty fields too, since CKAN would otherwise index a publisher's extra of the same name as ours.
    return document | index_fields(summaries.get(document["id"], Summary()))


def with_facets(facets: dict[str, str]) -> dict[str, str]:
    titles = {
        TOPICS_FIELD: tk._("Topics (automatic)"),
        TAGS_FIELD: tk._("Auto-tags"),
        COLUMN_TAGS_FIELD: tk._("Has a column of"),
        COLUMNS_FIELD: tk._("Column names"),
        YEARS_FIELD: tk._("Years covered"),
    }
    chosen = {f"vocab_auto_{name}" for name in tk.aslist(option("facets"))}
    # A filter in use needs its facet, or the page can neither name nor remove it.
    return facets | {field: title for field, title in titles.items() if field in chosen or field in tk.request.args}
