"""Whether a table seems to describe identifiable people. In doubt, it says so: only editors are told."""

import re
from collections import Counter
from collections.abc import Sequence

from tagger.evidence.observation import ColumnObservation
from tagger.tagging.results import TaggedColumn

_BIRTH = re.compile(
    r"birth|naiss|geboor|gebor|geburt|nacim|nasci"
    r"|(?<![a-z])(geb.{0,2}dat|(born|d\.?o\.?b|yob|geb|nac|n[ée]e?.le)(?![a-z]))",
    re.IGNORECASE,
)
_PERSONAL_NUMBER = re.compile(
    r"(social.?security|national.?insurance|passport|nhs).?(no|num|#|id|$)|burgerservicen|num.ro.de.s.curit..sociale"
    r"|(?<![a-z])(ssn|nino|bsn|dni|c[eé]dula$)(?![a-z])",
    re.IGNORECASE,
)
_TWO_PART_MAILBOX = re.compile(r"([^\W\d_]+)[._]([^\W\d_]{2,})\d*@")

TRAITS = frozenset({"gender", "ethnicity", "age", "birth"})
REACHABLE = frozenset({"email", "phone", "iban", "ip-address"})
# With this many values, or this share of its cells different, a column tells rows apart.
MANY_VALUES, VARIED_SHARE = 20, 0.3


def is_about_birth(header: str | None) -> bool:
    return bool(header and _BIRTH.search(header))


def describes_people(columns: Sequence[TaggedColumn], observed: Sequence[ColumnObservation]) -> bool:
    """True for lists of people, and for records that point to one; false for statistics about groups."""
    by_index = {column.index: column for column in observed}
    holding: dict[str, list[ColumnObservation]] = {}
    for column in columns:
        if (seen := by_index.get(column.index)) and seen.filled:
            for kind in _kinds(column):
                holding.setdefault(kind, []).append(seen)
    varied = {kind for kind, found in holding.items() if any(map(_tells_rows_apart, found))}

    if "personal-number" in varied or _names_people(holding, varied):
        return True
    # A phone number is as often a library's as a person's, so it is not enough alone.
    if varied & (REACHABLE - {"phone"}) and not holding.keys() & {"organisation", "url"}:
        return True
    if "email" in varied and any(map(_names_in_mailboxes, holding["email"])):
        return True
    # Without a name, a trait and a doorstep still single someone out.
    if TRAITS & holding.keys() and varied & (REACHABLE | {"street-address"}):
        return True
    return "birth" in varied and "postcode" in holding


def _kinds(column: TaggedColumn) -> set[str]:
    kinds = {claim.id for claim in column.tags}
    if "date" in kinds and is_about_birth(column.header):
        kinds.add("birth")
    if column.header and not kinds & {"money", "count", "date"} and _PERSONAL_NUMBER.search(column.header):
        kinds.add("personal-number")
    return kinds


def _names_people(holding: dict[str, list[ColumnObservation]], varied: set[str]) -> bool:
    names = holding.get("person-name", [])
    if "person-name" not in varied:
        # A few names, repeated, are those of inspectors or officers, unless the table says more about them.
        return bool(names and holding.keys() & (TRAITS | {"job-title", "email"}))
    if len(names) > 1 or 2 * sum(map(_is_one_word, names[0].examples)) <= len(names[0].examples):
        return True
    # One word each, as in a ranking of babies' names, identifies nobody without something more.
    return bool(holding.keys() & (REACHABLE | {"birth", "job-title", "street-address", "postcode", "money", "date"}))


def _tells_rows_apart(column: ColumnObservation) -> bool:
    return column.distinct >= min(MANY_VALUES, VARIED_SHARE * column.filled)


def _names_in_mailboxes(column: ColumnObservation) -> bool:
    """True of "ada.okoro@", but not of "north.library@" and "south.library@", which share a part."""
    named = [found.groups() for value in column.examples if (found := _TWO_PART_MAILBOX.match(value.lower()))]
    shared = max(Counter(part for parts in named for part in parts).values(), default=0)
    return 2 * len(named) > len(column.examples) and shared <= max(1, len(named) / 3)


def _is_one_word(name: str) -> bool:
    return len(name.replace(",", " ").replace(".", " ").split()) == 1
