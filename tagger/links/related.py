"""Datasets that share telling tags, topics and column names. Rare ones count for more."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

from tagger.links.cards import Card, Finding
from tagger.links.words import column_name, subject_of
from tagger.tagging.results import Claim, TaggedColumn
from tagger.tagging.vocabulary import shipped_vocabulary

# For each kind of trait: what one is worth before its rarity, and how many a dataset may have.
_KINDS = {
    "topic": (1.6, 3),
    "tag": (0.6, 8),
    "setting": (0.15, 8),
    "column": (0.7, 20),
    "word": (0.3, 20),
    "title": (0.8, 12),
}
# Where, when and who are found in tables about anything, under any number of spellings.
_SETTING = frozenset({"location", "time", "contact", "url", "person-name"})
_WORD = re.compile(r"[^\W\d_]{4,40}")
_HEADER_LENGTH = 60
# A small catalogue says little of what is rare, so it is taken as part of one this much larger.
_UNSEEN = 30
# A few shared words are easily chance, unless the topic is the same too.
_ENOUGH, _ENOUGH_WITH_TOPIC = 0.22, 0.15
_HALF_SURE = 10.0


def traits(
    titles: Iterable[str], topics: Sequence[Claim], tags: Sequence[Claim], columns: Iterable[TaggedColumn]
) -> dict[str, str]:
    """What a dataset may share with others, as "kind:value", and how to say each to a visitor."""
    vocabulary = shipped_vocabulary()
    implied = {parent for claim in tags for parent in vocabulary.broader(claim.id)}
    narrowest = {claim.id: vocabulary.label(claim.id).lower() for claim in tags if claim.id not in implied}
    setting = {tag: label for tag, label in narrowest.items() if _SETTING & {tag, *vocabulary.broader(tag)}}
    telling = (c for c in columns if _SETTING.isdisjoint(claim.id for claim in c.tags))
    headers = [" ".join(c.header[:_HEADER_LENGTH].replace("_", " ").split()) for c in telling if c.header]
    found = {
        "topic": {claim.id: vocabulary.label(claim.id).lower() for claim in topics},
        "tag": {tag: label for tag, label in narrowest.items() if tag not in setting},
        "setting": setting,
        "column": {column_name(header): header for header in headers if subject_of(header)},
        "word": {word: "" for header in headers for word in sorted(subject_of(header)) if len(word) > 2},
        "title": {
            column_name(word): word
            for title in titles
            for word in _WORD.findall(title)
            if column_name(word) not in _SETTING
        },
    }
    return {
        f"{kind}:{value}": label for kind, (_, most) in _KINDS.items() for value, label in [*found[kind].items()][:most]
    }


def trait_weight(trait: str, holders: float, datasets: float) -> float:
    return _KINDS[trait.partition(":")[0]][0] * math.log((max(datasets, holders) + _UNSEEN) / (holders + 1))


def find_related(card: Card, other: Card, weights: Mapping[str, float]) -> Finding | None:
    shared = card.traits.keys() & other.traits.keys()
    if not shared:
        return None
    evidence = math.fsum(map(weights.__getitem__, shared))
    # Two wide tables share a few columns by chance.
    likeness = len(shared) / math.sqrt(len(card.traits) * len(other.traits))
    score = 0.8 * math.sqrt(likeness) * evidence / (evidence + _HALF_SURE)
    if score < (_ENOUGH_WITH_TOPIC if any(trait.startswith("topic:") for trait in shared) else _ENOUGH):
        return None
    reason = _reason(card, sorted(shared, key=lambda trait: (-weights[trait], trait)))
    return Finding("related", score, reason) if reason else None


def _reason(card: Card, shared: Sequence[str]) -> str:
    """Empty where only the setting, or one word of a title, is shared."""
    labels: dict[str, list[str]] = {kind: [] for kind in _KINDS}
    for trait in shared:
        labels[trait.partition(":")[0]].append(card.traits[trait])
    clauses = [f"are about {topic}" for topic in labels["topic"][:1]]
    if columns := labels["column"][:3]:
        clauses.append(f"have {'the columns' if columns[1:] else 'the column'} {_listed(columns)}")
    elif labels["tag"] or (clauses and labels["setting"] and not labels["title"]):
        clauses.append(f"are tagged {_listed((labels['tag'] + labels['setting'])[:3])}")
    if len(clauses) < 2 and len(columns) < 2 and len(labels["title"]) + len(clauses) > 1:
        clauses.append(f"mention {_listed([f'“{word.lower()}”' for word in labels['title'][:2]])}")
    return "Both " + " and ".join(clauses) if clauses else ""


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
