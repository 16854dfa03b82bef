"""Rewrites the tables of docs/tags.md from the vocabulary and the primitive types."""

import re
from collections.abc import Iterable
from pathlib import Path

from tagger.primitives.types import PRIMITIVES
from tagger.tagging.vocabulary import shipped_vocabulary

PAGE = Path(__file__).parents[1] / "docs" / "tags.md"


def current_page() -> str:
    """The page, with the table under each of these headings written afresh."""
    vocabulary = shipped_vocabulary()
    tables = {
        "Column tags": _table(
            ("Tag", "Narrower tags"),
            ((_marked(tag), _narrower(tag)) for tag, it in vocabulary.tags.items() if not it.broader),
        ),
        "Topics": _table(
            ("Topic", "EU theme"), ((f"`{topic}`", it.theme or "") for topic, it in vocabulary.topics.items())
        ),
        "Primitive types": _table(
            ("Type", "Under", "Examples"),
            ((f"`{name}`", _code(it.parents), _code(it.examples[:2])) for name, it in PRIMITIVES.items()),
        ),
    }
    page = PAGE.read_text(encoding="utf-8")
    for heading, table in tables.items():
        start, rest = page.split(f"\n## {heading}\n")
        before, after = re.split(r"(?m)(?:^\|.*\n)+", rest, maxsplit=1)
        page = f"{start}\n## {heading}\n{before}{table}{after}"
    return page


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (headings, ("---",) * len(headings), *rows))


def _code(items: Iterable[str]) -> str:
    return ", ".join(f"`{item}`" for item in items)


def _marked(tag: str) -> str:
    concept = shipped_vocabulary().tags[tag]
    return f"`{tag}`{'†' * concept.personal}{'°' * (not concept.findable)}"


def _narrower(broader: str) -> str:
    tags = [tag for tag, it in shipped_vocabulary().tags.items() if it.broader == broader]
    return ", ".join(f"{_marked(tag)} ({below})" if (below := _narrower(tag)) else _marked(tag) for tag in tags)


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
