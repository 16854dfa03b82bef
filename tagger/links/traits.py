"""What a dataset may share with a related one: subjects, topics, words and columns."""

from collections.abc import Iterable
from functools import lru_cache

from tagger import text
from tagger.coverage.hints import hints
from tagger.links.words import column_name, is_catalogue_word, printable, stem, subject_of
from tagger.tagging.records import Dataset, Summary
from tagger.tagging.results import TaggedColumn
from tagger.tagging.vocabulary import Vocabulary

# How many traits of each kind a dataset may have.
_MOST = {"subject": 3, "topic": 3, "title": 12, "text": 16, "column": 16}
# Columns that say where, when or who are found in tables about anything.
_SETTING = frozenset(
    {"location", "time", "contact", "url", "person-name", "demographics", "gender", "age", "ethnicity", "language"}
)
_HEADER_LENGTH, _DESCRIPTION_LENGTH, _STEM_LENGTH = 60, 400, 8
# So are those with these senses, and those that mapping programs add.
_GENERIC = (
    *(
        "value",
        "total",
        "statistic",
        "count",
        "percent",
        "kind",
        "text",
        "id",
        "code",
        "number",
        "name",
        "unit",
        "flag",
    ),
    *("coordinates", "district", "region", "city", "postcode", "address", "date", "organisation", "name-part"),
)
_ADDED = frozenset(
    {"shape", "geom", "objectid", "fid", "gid", "ogc", "gml", "globalid", "computed", "meta", "boundary", "tract"}
    | {"indicator"}
)


def traits(
    dataset: Dataset, summary: Summary, columns: Iterable[TaggedColumn], vocabulary: Vocabulary
) -> dict[str, str]:
    """What a dataset may share with others, as "kind:value", and how to say each to a visitor."""
    telling = (c for c in columns if c.header and _SETTING.isdisjoint(claim.id for claim in c.tags))
    headers = [printable((c.header or "")[:_HEADER_LENGTH].replace("_", " ")) for c in telling]
    # Its publisher and its place are named in titles of all kinds.
    place = summary.coverage.place
    names = _telling_words([dataset.publisher_title, *(place.search_names((dataset.language,)) if place else ())])
    title = _telling_words([(dataset.title or dataset.name)[:_DESCRIPTION_LENGTH]])
    about = _telling_words([*sorted(dataset.keywords)[:6], dataset.description[:_DESCRIPTION_LENGTH]])
    found = {
        "subject": {claim.id: vocabulary.label(claim.id) for claim in summary.subjects},
        "topic": {claim.id: "" for claim in summary.topics},
        "title": {key: word for key, word in title.items() if key not in names},
        "text": {key: word for key, word in (title | about).items() if key not in names},
        "column": {column_name(header): header for header in headers if _is_telling(header)},
    }
    return {f"{kind}:{key}": label for kind, most in _MOST.items() for key, label in [*found[kind].items()][:most]}


def _telling_words(texts: Iterable[str]) -> dict[str, str]:
    """Each by its beginning, which outlasts inflection in most languages."""
    return dict(filter(None, (_telling_word(word) for each in texts for word in text.split_words(each))))


@lru_cache(maxsize=10_000)
def _telling_word(spelt: str) -> tuple[str, str] | None:
    word = text.fold(spelt)
    if len(word) < 3 or not spelt.isalpha() or is_catalogue_word(word):
        return None
    return stem(word)[:_STEM_LENGTH], spelt.lower()[:_HEADER_LENGTH]


@lru_cache(maxsize=4096)
def _is_telling(header: str) -> bool:
    said = subject_of(header)
    generic = (len(word) < 3 or is_catalogue_word(word) or hints(word).says(*_GENERIC) for word in said)
    return _ADDED.isdisjoint(said) and not all(generic)
