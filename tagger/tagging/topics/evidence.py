"""What the topic network sees of a dataset."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

# A description says what it is about first, and then goes on to methods and disclaimers.
DESCRIPTION_WORDS = 80
COLUMNS = 60
TITLE_REPEATS = 3
_CHARACTERS = 1500

_MARKUP = re.compile(r"https?://\S+|<[^<>]*>|&#?\w+;")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W\d_]{2,}")


@dataclass(frozen=True)
class TopicInput:
    title: str = ""
    description: str = ""
    # The names of its columns, and the tags found in them.
    columns: Sequence[str] = ()
    tags: Sequence[str] = ()


def topic_evidence(dataset: TopicInput) -> dict[str, tuple[str, ...]]:
    """By node of topics.graph. What the dataset lacks is left unobserved."""
    title = text_words(dataset.title)
    description = text_words(dataset.description)[:DESCRIPTION_WORDS]
    columns = tuple(dict.fromkeys(text_words(" ".join(dataset.columns[:COLUMNS]))))
    bags = {
        "words": title * TITLE_REPEATS + description + columns,
        "title_words": title,
        "description_words": description,
        "column_words": columns,
        "column_tags": tuple(dataset.tags),
    }
    return {node: bag for node, bag in bags.items() if bag}


def text_words(text: str) -> tuple[str, ...]:
    """In lower case and without accents, links or markup."""
    text = _MARKUP.sub(" ", text[:_CHARACTERS])
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return tuple(_WORD.findall(_HUMP.sub(" ", text).lower()))
