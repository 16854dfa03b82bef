"""What a visitor's search gains: subjects across languages, and a range of years."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ckan.plugins import toolkit as tk

from ckanext.autotag.search.fields import SUBJECTS_FIELD, TOPICS_FIELD, YEARS_FIELD
from ckanext.autotag.settings import suffix
from ckanext.autotag.wording import locale
from tagger.languages import ENGLISH, language_code
from tagger.tagging.vocabulary import shipped_vocabulary
from tagger.text import words

FROM, TO = "ext_year_from", "ext_year_to"

# Anything else may be Solr's syntax, which is left as it was typed.
_PLAIN = re.compile(r"(?:\s*\w+(?:['’-]\w+)*\b){1,12}\s*")
_OPERATORS = {"AND", "OR", "NOT"}
_LONGEST_TERM = 4
_PUBLISHERS_FIELDS = ("title", "name", "notes", "tags", "groups", "res_name", "res_description")


def widen(search: dict[str, Any]) -> None:
    if years := year_range(search.get("extras") or {}):
        first, last = ("*" if year is None else f"{year:04d}" for year in years)
        search["fq_list"] = [*search.get("fq_list", ()), f"{YEARS_FIELD}:[{first} TO {last}]"]
    typed = search.get("q") or ""
    if "qf" not in search and len(typed) < 200 and _PLAIN.fullmatch(typed) and not _OPERATORS & set(typed.split()):
        clauses = list(_clauses(typed.split()))
        if clauses != typed.split():
            search.update(q=" ".join(clauses), defType="edismax")


def year_range(arguments: Any) -> tuple[int | None, int | None] | None:
    """The first and last year asked for, in order. What is no year is ignored."""
    first, last = (
        int(text) if re.fullmatch("[0-9]{1,4}", text := str(arguments.get(name, "")).strip()) else None
        for name in (FROM, TO)
    )
    if first is not None and last is not None:
        return min(first, last), max(first, last)
    return None if first is None and last is None else (first, last)


def _clauses(typed: list[str]) -> Iterator[str]:
    # Its stemmers are loaded by the first search, not by every command.
    from tagger.tagging.subjects.searching import concepts_named

    languages = (language_code(str(locale())), language_code(tk.config["ckan.locale_default"]), ENGLISH)
    while typed:
        runs = (typed[:length] for length in range(min(len(typed), _LONGEST_TERM), 0, -1))
        found = ((run, concepts) for run in runs if (concepts := concepts_named(" ".join(run), languages)))
        run, concepts = next(found, (typed[:1], ()))
        yield _clause(run, concepts)
        typed = typed[len(run) :]


def _clause(run: list[str], concepts: tuple[str, ...]) -> str:
    if len(run) == 1 and run[0].endswith(suffix()):
        # One of our own names, whose words would otherwise be looked for apart.
        return json.dumps(run[0], ensure_ascii=False)
    # CKAN copies our fields into the text that it searches, suffix and all, and "auto" is a word in many languages.
    is_suffix = len(run) == 1 and run[0].lower().removesuffix("s") in words(suffix())
    if not concepts and not is_suffix:
        return run[0]
    text = " AND ".join(run)
    own = " OR ".join(f"{field}:({text})" for field in _PUBLISHERS_FIELDS)
    topics = shipped_vocabulary().topics
    ours = (
        f"{TOPICS_FIELD if each in topics else SUBJECTS_FIELD}:{json.dumps(each + suffix())}^=0.1" for each in concepts
    )
    # Fixed scores, so that the publisher's own words always rank above ours.
    return f"({' OR '.join([f'({own})' if is_suffix else f'({text})', f'({own})^=20', *ours])})"
