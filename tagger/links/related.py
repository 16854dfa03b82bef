"""Datasets about the same thing: they share a subject, or else words and columns that few others have."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from tagger import text
from tagger.links.cards import Card, Finding
from tagger.links.layouts import same_layout
from tagger.links.words import column_name, digest, is_catalogue_word, printable, stem, subject_of
from tagger.messages import Message, Quote
from tagger.tagging.records import Dataset, Summary
from tagger.tagging.results import TaggedColumn
from tagger.tagging.vocabulary import Vocabulary

# How many traits of each kind a dataset may have. All but subjects and topics count by their rarity.
_MOST = {"subject": 3, "topic": 3, "title": 12, "text": 16, "column": 16}
_BY_RARITY = ("title", "text", "column")
# A trait that this many datasets have is common, however large the catalogue.
COMMON = 24
# Columns that say where, when or who are found in tables about anything.
_SETTING = frozenset(
    {"location", "time", "contact", "url", "person-name", "demographics", "gender", "age", "percentage", "count"}
)
_HEADER_LENGTH, _DESCRIPTION_LENGTH, _STEM_LENGTH = 60, 400, 8
# Log-odds that two datasets are about the same thing, from a logistic regression on labelled catalogues.
WEIGHTS = {
    "bias": -2.6,
    "main subject": 3.6,
    "main and other subject": 2.4,
    "other subject": 1.8,
    "other subjects only": -0.9,
    "topic": 1.2,
    "other topics only": -0.5,
    "title": 1.1,
    "text": 0.9,
    "like titles": 1.1,
    "like texts": 1.5,
    # Those catalogues have no tables, so these were set by reading links.
    "column": 1.6,
    "like columns": 2.5,
    "same layout": 1.0,
}
_SURE_ENOUGH = 0.6
# Place and time order links that are about equally sure.
_TIE_BREAK = 0.02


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
        "text": {key: "" for key in title | about if key not in names},
        "column": {
            column_name(header): header for header in headers if not all(map(is_catalogue_word, subject_of(header)))
        },
    }
    return {f"{kind}:{key}": label for kind, most in _MOST.items() for key, label in [*found[kind].items()][:most]}


def _telling_words(texts: Iterable[str]) -> dict[str, str]:
    """Each by its beginning, which outlasts inflection in most languages."""
    written = ((text.fold(word), word) for each in texts for word in text.split_words(each) if word.isalpha())
    return {
        stem(word)[:_STEM_LENGTH]: spelt.lower()[:_HEADER_LENGTH]
        for word, spelt in written
        if len(word) > 2 and not is_catalogue_word(word)
    }


def subject_terms(card: Card) -> list[str]:
    return [trait for trait in card.traits if trait.startswith("subject:")]


def rare_terms(card: Card) -> list[str]:
    return [trait for trait in card.traits if trait.startswith(_BY_RARITY)]


def subject_place(card: Card) -> int:
    """An order that puts one place's datasets side by side, and among those like titles. A series has one place."""
    likeness = min((digest(trait, 16) for trait in card.traits if trait.startswith("title:")), default=0)
    if card.edition:
        return digest(card.edition.series, 16) << 23 | digest(card.publisher, 23)
    return digest(card.place, 16) << 47 | likeness << 31 | digest(f"{card.publisher} {card.title}", 31)


def rarity(holders: int, datasets: int) -> float:
    """From 1, for a trait of two datasets, to 0 for a common one. In a small catalogue, fewer make it common."""
    common = min(COMMON, 4 + datasets / 8)
    return max(0.0, math.log(common / max(holders, 2)) / math.log(common / 2))


def evidence(card: Card, other: Card, rarities: Mapping[str, float]) -> dict[str, float]:
    """A value for each of `WEIGHTS`."""
    found = dict.fromkeys(WEIGHTS, 0.0) | {"bias": 1.0}
    shared = Counter[str]()
    for trait in sorted(card.traits.keys() & other.traits.keys()):
        kind = trait.partition(":")[0]
        shared[kind] += 1
        if kind in _BY_RARITY:
            found[kind] += rarities[trait]
        elif kind == "subject":
            main = (trait == card.main_subject) + (trait == other.main_subject)
            found[("other subject", "main and other subject", "main subject")[main]] = 1.0
    ours, theirs = card.trait_counts, other.trait_counts
    for kind, name in zip(_BY_RARITY, ("like titles", "like texts", "like columns"), strict=True):
        if shared[kind]:
            found[kind] = math.log1p(found[kind])
            found[name] = shared[kind] / math.sqrt(ours[kind] * theirs[kind])
    found["topic"] = min(shared["topic"], 1)
    found["other subjects only"] = bool(ours["subject"] and theirs["subject"] and not shared["subject"])
    found["other topics only"] = bool(ours["topic"] and theirs["topic"] and not shared["topic"])
    found["same layout"] = shared["column"] > 2 and same_layout(card, other)
    return found


def find_related(card: Card, other: Card, rarities: Mapping[str, float]) -> Finding | None:
    found = evidence(card, other, rarities)
    probability = 1 / (1 + math.exp(-sum(WEIGHTS[name] * value for name, value in found.items())))
    if probability < _SURE_ENOUGH:
        return None
    nearness = (bool(card.place) and card.place == other.place) + _nearness_in_time(card, other)
    score = 0.9 * probability + _TIE_BREAK * nearness
    shared = [trait for trait in card.traits if trait in other.traits]
    for trait in shared:
        # A concept whose label is not known here has only its address to show.
        if trait.startswith("subject:") and "://" not in (label := card.traits[trait]):
            reason = Message("Both are about: {subject}", subject=label)
            return Finding("related", score, reason, subject=trait.partition(":")[2])
    return Finding("related", score, _reason(card, sorted(shared, key=lambda trait: -rarities.get(trait, 0))))


def _nearness_in_time(card: Card, other: Card) -> float:
    if not (card.period and other.period):
        return 0.0
    apart = max(int(card.period[0][:4]) - int(other.period[1][:4]), int(other.period[0][:4]) - int(card.period[1][:4]))
    return 1 / (1 + max(apart, 0))


def _reason(card: Card, shared: Sequence[str]) -> Message:
    columns, words = (
        tuple(Quote(card.traits[trait]) for trait in shared if trait.startswith(kind))[:3]
        for kind in ("column:", "title:")
    )
    if len(columns) > max(len(words), 1):
        return Message("Both have the columns {columns}", columns=columns)
    return Message("Both titles mention {words}", words=words) if words else Message("They are described alike")
