"""What a curator has said of a column, a dataset's tag or a link."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

NO_TAG = "none"
Kind = Literal["column", "tag", "link"]

_KEY_LENGTH = 200


@dataclass(frozen=True)
class Subject:
    """What a verdict is about, in terms that outlive resource ids and the order of columns."""

    kind: Kind
    # The column's key, the dataset's tag or topic, or the other dataset's id.
    key: str
    # The tag (or NO_TAG) accepted or rejected, or the kind of link.
    value: str
    # For a column: its header as written, and the keys of all its table's columns.
    header: str | None = None
    layout: tuple[str, ...] = ()


@dataclass(frozen=True)
class Verdict:
    id: str
    dataset_id: str
    subject: Subject
    accepted: bool
    # Its author may edit every dataset, so it also serves other publishers' tables in the series.
    portal_wide: bool
    author: str
    created_at: float
    # Of the dataset. A verdict on a private one serves no other.
    publisher: str
    private: bool


class Headed(Protocol):
    @property
    def index(self) -> int: ...
    @property
    def header(self) -> str | None: ...


def column_keys(columns: Sequence[Headed]) -> tuple[str, ...]:
    """A name for each column that ignores case, spacing and punctuation, and is unique in its table."""
    seen: Counter[str] = Counter()
    keys = []
    for column in columns:
        words = re.findall(r"[^\W_]+|[%£$€]", unicodedata.normalize("NFKC", column.header or "").casefold())
        key = "".join(words)[:_KEY_LENGTH] or f"#{column.index}"
        seen[key] += 1
        keys.append(key if seen[key] == 1 else f"{key}#{seen[key]}")
    return tuple(keys)
