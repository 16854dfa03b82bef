"""What the topic network sees of a dataset."""

from tagger.tagging.dataset_text import DatasetText
from tagger.tagging.subjects.matching import without_markup
from tagger.text import words

# A description says what it is about first, and then goes on to methods and disclaimers.
DESCRIPTION_WORDS = 80
COLUMNS = 60
TITLE_REPEATS = 3
_CHARACTERS = 1500


def topic_evidence(dataset: DatasetText) -> dict[str, tuple[str, ...]]:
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
    return tuple(word for word in words(without_markup(text[:_CHARACTERS])) if len(word) > 1 and not word.isdigit())
