"""Tags for dates and positions in notations too rare to learn, where header and values leave no doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tagger.coverage.extent import NO_DATE, TIME_TAGS, Extent
from tagger.messages import Message
from tagger.tagging.explanations import follows_from
from tagger.tagging.results import Claim, TaggedColumn
from tagger.tagging.vocabulary import Vocabulary

_PROBABILITY = 0.95


def with_evident_tags(
    columns: Sequence[TaggedColumn], extents: Mapping[int, Extent], vocabulary: Vocabulary
) -> tuple[TaggedColumn, ...]:
    return tuple(_settled(column, extents.get(column.index), vocabulary) for column in columns)


def _settled(column: TaggedColumn, extent: Extent | None, vocabulary: Vocabulary) -> TaggedColumn:
    # A portal's own pattern comes first.
    if not (extent and (tag := extent.evident)) or any(claim.origin != "model" for claim in column.tags):
        return column
    held = {claim.id for claim in column.tags}
    if tag == NO_DATE:
        return replace(column, tags=()) if "time" in held else column
    if tag not in vocabulary.tags or held.intersection(TIME_TAGS if tag in TIME_TAGS else [tag]):
        return column
    label = vocabulary.label(tag)
    reason = Message("the header and the notation of the values fit only {tag}", tag=Message(label))
    own = Claim(tag, _PROBABILITY, reasons=(reason,), origin="rule")
    broader = (replace(own, id=parent, reasons=follows_from(label)) for parent in vocabulary.broader(tag))
    return replace(column, tags=(own, *broader), votes=())
