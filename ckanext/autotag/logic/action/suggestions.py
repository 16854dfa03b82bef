"""The action behind the dataset form's suggested keywords."""

import re
from dataclasses import replace
from typing import Any

from ckan import model
from ckan.plugins import toolkit as tk
from ckan.types import Context

from ckanext.autotag.database import savepoint
from ckanext.autotag.logic import schema
from ckanext.autotag.logic.restrictions import public_summaries
from ckanext.autotag.wording import worded
from tagger.tagging.records import Dataset, Summary

_LONGEST_TEXT = 5000


@tk.validate_action_data(schema.keyword_suggest)
def autotag_keyword_suggest(context: Context, data_dict: dict[str, Any]) -> list[dict[str, Any]]:
    """Return keywords for a dataset that is being written, surest first. Nothing is saved.

    They are the portal's own once ``ckan autotag train`` has learnt them, and otherwise the labels of subjects.

    :param title: its title
    :type title: string
    :param notes: its description
    :type notes: string
    :param keywords: those that it has already
    :type keywords: list of strings
    :param owner_org: its organization's id
    :type owner_org: string
    :param id: the dataset, if it exists, so that its columns count too
    :type id: string
    """
    from tagger.pipeline.suggestions import suggest_keywords

    tk.check_access("autotag_keyword_suggest", context, data_dict)
    package = model.Package.get(data_dict["id"]) if data_dict["id"] else None
    title, notes = (data_dict[name][:_LONGEST_TEXT] for name in ("title", "notes"))
    draft = Dataset(package.id if package else "", "", title, notes, data_dict["owner_org"])
    with savepoint() as db:
        columns = public_summaries(db, [draft.id]).get(draft.id, Summary()).column_names
        claims = suggest_keywords(db, replace(draft, keywords=tuple(data_dict.get("keywords", ()))), columns)
    return [
        {"keyword": keyword, "probability": round(claim.probability, 4), "reasons": list(map(worded, claim.reasons))}
        for claim in claims
        if (keyword := _as_tag(claim.id))
    ]


def _as_tag(label: str) -> str:
    """Without what CKAN refuses in a tag, such as the comma in a subject's label."""
    keyword = " ".join(re.sub(r"[^\w .-]", " ", label).split())
    return keyword if model.MIN_TAG_LENGTH <= len(keyword) <= model.MAX_TAG_LENGTH else ""
