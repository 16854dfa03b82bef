"""What a curator has said of a column, a dataset's tag or a link."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

NO_TAG = "none"
# A "publication" makes public a table of people, or one of its columns. No other kind does.
Kind = Literal["column", "tag", "link", "publication"]
WHOLE_TABLE = "*"

_KEY_LENGTH = 200


@dataclass(frozen=True)
class Subject:
    """What a verdict is about, in terms that outlive resource ids and the order of columns."""

    kind: Kind
    # The column's key or WHOLE_TABLE, the dataset's tag, topic or subject, or the other dataset's id.
    key: str
    # The tag (or NO_TAG) accepted or rejected, or the kind of link.
    value: str
    # For a column: its header as written, and the keys of all its table's columns.
    header: str | None = None
    layout: tuple[str, ...] = ()
    # For a column: the tag that the model had given it, and its dataset's title.
    was: str = field(default="", compare=False, repr=False)
    title: str = field(default="", compare=False, repr=False)

    def is_about_the_same_as(self, other: "Subject") -> bool:
        """The same column, tag or link, whatever is said of it."""
        same_value = self.kind == "column" or self.value == other.value
        return (self.kind, self.key, set(self.layout)) == (other.kind, other.key, set(other.layout)) and same_value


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

    def repeats(self, other: "Verdict") -> bool:
        said, other_said = ((v.dataset_id, v.subject.value, v.accepted, v.portal_wide) for v in (self, other))
        return said == other_said and self.subject.is_about_the_same_as(other.subject)


def by_precedence(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """One dataset's verdicts, with the one that prevails last: the newer, and a sysadmin's over any editor's."""
    return sorted(verdicts, key=lambda verdict: (verdict.portal_wide, verdict.created_at))


class Headed(Protocol):
    @property
    def index(self) -> int: ...
    @property
    def header(self) -> str | None: ...


def place_of(key: str, layout: Iterable[str]) -> str:
    """The same for one column in all tables that have just these columns."""
    return hashlib.sha256(" ".join([key, *sorted(layout)]).encode()).hexdigest()[:16]


def column_keys(columns: Sequence[Headed]) -> tuple[str, ...]:
    """A name for each column that ignores case, spacing and punctuation, and is unique in its table."""
    seen: Counter[str] = Counter()
    keys = []
    for column in columns:
        # Stored verdicts are found by these keys, so they must not follow changes to `tagger.text`.
        words = re.findall(r"[^\W_]+|[%£$€]", unicodedata.normalize("NFKC", column.header or "").casefold())
        key = "".join(words)[:_KEY_LENGTH] or f"#{column.index}"
        seen[key] += 1
        keys.append(key if seen[key] == 1 else f"{key}#{seen[key]}")
    return tuple(keys)
