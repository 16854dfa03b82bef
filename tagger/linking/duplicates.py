"""The same dataset listed twice: what the matcher compares, and which pairs are worth comparing."""

import msgspec

from tagger.linking.words import digest, words

# How many of the datasets that follow in a block each one is compared with.
WIDE_REACH, NARROW_REACH = 10, 2
_MOST_FILES = 3
_LABELS = {"addresses": "file addresses", "data": "contents"}


class Listing(msgspec.Struct, frozen=True):
    """The fields that the matcher's settings may name. The last three are digests, a word for each file or table."""

    title: str
    description: str
    publisher: str
    columns: str
    period: str
    addresses: str
    files: str
    data: str

    def record(self) -> dict[str, str]:
        return msgspec.structs.asdict(self)


def blocks(listing: Listing) -> dict[str, int]:
    """The terms under which a duplicate would also be listed, and how far to look in each."""
    digests = (each for field in (listing.addresses, listing.data) for each in field.split()[:_MOST_FILES])
    loose = {
        "about": listing.description[:100],
        "columns": listing.columns,
        "words": " ".join(sorted(words(listing.title))),
    }
    found = {f"same {kind} {text}": NARROW_REACH for kind, text in loose.items() if text}
    return found | {f"same {each}": WIDE_REACH for each in (listing.title.casefold(), *digests)}


def duplicate_place(listing: Listing, dataset_id: str) -> int:
    """An order that puts like titles side by side, and within one title the same data."""
    likeness = min((digest(word, 10) for word in words(listing.title)), default=0)
    title = digest(listing.title.casefold(), 16)
    return likeness << 53 | title << 37 | digest(listing.data, 13) << 24 | digest(dataset_id, 24)


def duplicate_reason(left: Listing, right: Listing, agreeing: tuple[str, ...]) -> str:
    if left.files and left.files == right.files:
        return "Same files" if " " in left.files else "Same file"
    fields = [field for field in Listing.__struct_fields__ if field in agreeing]
    same = [_LABELS.get(field, field) for field in fields if getattr(left, field) == getattr(right, field)]
    similar = [_LABELS.get(field, field) for field in fields if getattr(left, field) != getattr(right, field)]
    parts = [f"{how} {', '.join(names)}" for how, names in (("same", same), ("similar", similar)) if names]
    return "; ".join(parts).capitalize() or "Listed alike"
