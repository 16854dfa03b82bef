"""From the tags of a dataset's columns to those that are worth putting on the dataset."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from tagger.messages import Message, Quote
from tagger.tagging.results import Claim, TaggedColumn, TaggedTable
from tagger.tagging.vocabulary import Vocabulary

# A dataset has many columns, so its chances of one wrong tag add up: ask more than of a column.
SURE_ENOUGH = 0.7


def dataset_tags(tables: Sequence[TaggedTable], vocabulary: Vocabulary) -> tuple[Claim, ...]:
    """The narrowest tags, most telling first, then the broader ones that follow from them. A page may cut it."""
    surest: dict[str, tuple[Claim, TaggedColumn]] = {}
    tables_with: Counter[str] = Counter()
    for table in tables:
        found = [(claim, column) for column in table.columns for claim in column.tags if _fit(claim, vocabulary)]
        tables_with.update({claim.id for claim, _ in found})
        for claim, column in found:
            if claim.id not in surest or _strength(claim) > _strength(surest[claim.id][0]):
                surest[claim.id] = claim, column

    best = {
        tag: Claim(tag, claim.probability, claim.interval, _source(column.header), claim.origin)
        for tag, (claim, column) in surest.items()
    }
    implied = {parent for tag in best for parent in vocabulary.broader(tag)}
    depth = {tag: len(vocabulary.broader(tag)) if tag in implied else 0 for tag in best}
    ranked = sorted(best, key=lambda tag: (tag in implied, -depth[tag], -tables_with[tag], -best[tag].probability, tag))
    return tuple(best[tag] for tag in ranked)


def _fit(claim: Claim, vocabulary: Vocabulary) -> bool:
    concept = vocabulary.tags.get(claim.id)
    return claim.origin == "curator" or bool(concept and concept.findable and claim.probability >= SURE_ENOUGH)


def _strength(claim: Claim) -> tuple[bool, float]:
    return claim.origin == "curator", claim.probability


@lru_cache(maxsize=1024)
def _source(header: str | None) -> tuple[Message, ...]:
    return (Message("column {name}", name=Quote(header)),) if header else ()
