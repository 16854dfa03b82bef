"""The same dataset listed twice: what the matcher compares, and which pairs are worth comparing."""

import msgspec

from tagger import text
from tagger.links.words import dice, digest, is_stop_word, stem, words
from tagger.messages import Message

# How many of the datasets that follow in a block each one is compared with.
WIDE_REACH, NARROW_REACH = 10, 2
_MOST_FILES = 3
_MOST_VALUES, _SAME_DESCRIPTION, _FEWEST_WORDS = 0.5, 0.85, 5
# Words that a second listing may add to a title.
_COPY_WORDS = frozenset(
    {"the", "and", "copy", "data", "dataset", "csv", "archived", "deprecated", "old", "new", "kopie", "copia"}
)

_TEXT, _SETS = ("exact", "levenshtein", "jaro-winkler", "dice", "contains"), ("exact", "dice", "contains")
# The comparators that make sense for each field.
COMPARABLE = {
    "title": (*_TEXT, "trigrams", "same-numbers"),
    "description": (*_SETS, "same-numbers"),
    "publisher": _TEXT,
    **dict.fromkeys(("period", "start", "edition"), ("exact",)),
    **dict.fromkeys(("columns", "addresses", "files", "data", "values"), _SETS),
}


class Listing(msgspec.Struct, frozen=True):
    """The fields that the matcher's settings may name."""

    title: str
    description: str
    publisher: str
    columns: str
    period: str
    # The period's first day, which new rows seldom change, and the years that the title names.
    start: str
    edition: str
    # Digests: a word for each address, file, table, or common value.
    addresses: str
    files: str
    data: str
    values: str

    def record(self) -> dict[str, str]:
        return msgspec.structs.asdict(self)


def blocks(listing: Listing) -> dict[str, int]:
    """The terms under which a duplicate would also be listed, and how far to look in each."""
    digests = (each for field in (listing.addresses, listing.data) for each in field.split()[:_MOST_FILES])
    loose = {
        "about": listing.description[:100],
        "columns": listing.columns,
        "value": listing.values.partition(" ")[0],
        "words": " ".join(sorted(words(listing.title))),
    }
    found = {f"same {kind} {key}": NARROW_REACH for kind, key in loose.items() if key}
    return found | {f"same {each}": WIDE_REACH for each in (listing.title.casefold(), *digests)}


def duplicate_place(listing: Listing, dataset_id: str) -> int:
    """An order that puts like titles side by side, and within one title the same data."""
    likeness = min((digest(word, 10) for word in words(listing.title)), default=0)
    title = digest(listing.title.casefold(), 16)
    return likeness << 53 | title << 37 | digest(listing.data, 13) << 24 | digest(dataset_id, 24)


def told_apart(left: Listing, right: Listing, by_edition: bool) -> bool:
    """Whether two listings differ in a way that outweighs any likeness of wording, which siblings have too.

    Without `by_edition`, years and contents are left to a matcher that has learnt a portal's own idea of a duplicate.
    """
    if any(getattr(left, field) == getattr(right, field) != "" for field in ("files", "data")):
        return False
    same_address = left.addresses == right.addresses != ""
    if by_edition and left.edition != right.edition and left.edition and right.edition:
        return True
    if left.values and right.values and (same_address or _overlap(left.values, right.values) >= _MOST_VALUES):
        return False
    if _title_words(left, by_edition) != _title_words(right, by_edition):
        return True
    if same_address or not by_edition:
        return False
    if left.values and right.values:
        return True
    # Towns publish the same list under one title, with a description that differs only in the town.
    ours, theirs = (frozenset(text.words(each.description)) for each in (left, right))
    if left.publisher != right.publisher:
        return ours != theirs or len(ours) < _FEWEST_WORDS
    return dice(ours, theirs) < _SAME_DESCRIPTION or {*filter(str.isdigit, ours ^ theirs)} != set()


def _overlap(left: str, right: str) -> float:
    return dice(frozenset(left.split()), frozenset(right.split()))


def _title_words(listing: Listing, numbers: bool) -> list[str]:
    found = (stem(word) for word in text.words(listing.title) if numbers or not word.isdigit())
    return sorted(word for word in found if word not in _COPY_WORDS and not (len(word) == 2 and is_stop_word(word)))


def duplicate_reason(left: Listing, right: Listing) -> Message:
    """It has no values, so that its text is all that has to be stored."""
    if left.files and left.files == right.files:
        return Message("Same files") if " " in left.files else Message("Same file")
    if left.data and left.data == right.data:
        return Message("Same title and contents") if left.title == right.title else Message("Same contents")
    if left.addresses and left.addresses == right.addresses:
        return Message("Same download address")
    if left.title == right.title and left.description == right.description != "":
        return Message("Same title and description")
    return Message("Very similar title and contents") if left.data and right.data else Message("Described alike")
