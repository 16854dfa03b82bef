"""Whether a table describes identifiable people.

Each sign is read from the observation itself as well as from the model's tags, so that a model which curators have
corrected still sees it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tagger.evidence.check_digits import number_holder
from tagger.evidence.headers import Header, read_headers
from tagger.evidence.mentions import count_mentions, names_in_mailboxes
from tagger.evidence.observation import ColumnObservation
from tagger.languages import ENGLISH
from tagger.tagging.results import TaggedColumn

TRAITS = frozenset({"gender", "ethnicity", "age", "birth", "sensitive"})
REACHABLE = frozenset({"email", "phone", "iban", "ip-address"})
# What rows have when they are businesses, offices or amenities.
ESTABLISHMENT = frozenset({"organisation", "url", "register-number", "opening-hours", "office"})
# With this many values, or this share of its cells different, a column tells rows apart.
MANY_VALUES, VARIED_SHARE = 20, 0.3
# One or two contact details in a column of text are an office's, given again and again.
FEWEST_MENTIONS, FREQUENT_SHARE = 3, 0.1

_KIND_OF_GIST = {"email": "email", "phone": "phone", "street": "street-address", "sex": "gender", "iban": "iban"}
_KIND_OF_GIST |= {"postcode": "postcode", "ip-address": "ip-address"}
_NOT_PEOPLE = frozenset(("organisation", "street", "address", "city", "region", "district", "place", "thing"))
_WORDED = frozenset(("person", "words", "place", "ordinary", "letters"))
_QUANTITIES = frozenset(("money", "count", "percentage", "measurement"))
_SHORTEST_NUMBER = 6


def describes_people(columns: Sequence[TaggedColumn], observed: Sequence[ColumnObservation]) -> bool:
    """True for lists of people, and for records that point to one; false for statistics about groups."""
    return personal_sign(columns, observed) is not None


def personal_sign(columns: Sequence[TaggedColumn], observed: Sequence[ColumnObservation]) -> str | None:
    """The first thing that shows the table to be of people."""
    tags = {column.index: {claim.id for claim in column.tags} for column in columns}
    holding: dict[str, list[ColumnObservation]] = defaultdict(list)
    for column, header in zip(observed, read_headers([column.header for column in observed]), strict=True):
        if column.filled:
            for kind in _kinds(column, header, tags.get(column.index, set())):
                holding[kind].append(column)
    held = set(holding)
    varied = {kind for kind, found in holding.items() if any(map(_tells_rows_apart, found))}
    of_establishments = bool(held & ESTABLISHMENT)
    # Notices of events or courses have titles, and now and then a number to ring.
    mentioning = ("frequent-mentions" if "named-thing" in varied else "mentions") in held
    signs = {
        "identity numbers": "personal-number" in varied or ("shared-number" in varied and not of_establishments),
        "names": _names_people(holding["person-name"], held, varied),
        # A catalogue that credits its authors or artists is about their works, unless it says more of them.
        "credits": "credit" in varied and bool(held & (TRAITS - {"age"} | {"email", "phone", "home-address"})),
        # A phone number is as often a library's as a person's, so it is not enough alone.
        "contact details": bool(varied & (REACHABLE - {"phone"}) and not of_establishments)
        or ("email" in varied and any(names_in_mailboxes(column.examples) for column in holding["email"])),
        "details in text": "private-mentions" in held or (mentioning and not varied & ESTABLISHMENT),
        "homes": bool(varied & {"home-address", "home-phone"} and {"street-address", "phone"} <= varied)
        and not varied & (ESTABLISHMENT | {"named-thing"}),
        # Without a name, a trait and a doorstep still single someone out.
        "traits": bool(held & TRAITS and varied & (REACHABLE | {"street-address"}) and not varied & ESTABLISHMENT),
        "birth dates": "birth-date" in varied
        and bool(held & (TRAITS - {"birth", "age"} | {"postcode"}))
        and "species" not in held,
        "case records": "individual-id" in varied and bool(held & {"sensitive", "birth-date"}),
    }
    return next((sign for sign, shown in signs.items() if shown), None)


def _kinds(column: ColumnObservation, header: Header | None, tags: set[str]) -> set[str]:
    senses, heads = (set(header.senses), set(header.heads)) if header else (set(), set())
    gist = column.evidence.get("gist")
    kinds = tags | {_KIND_OF_GIST.get(str(gist), "")}
    if column.distinct == 1 and "gender" not in heads:
        # A lone "M" or "V" may be anything.
        kinds.discard("gender")
    quantity = bool(tags & _QUANTITIES or heads & {"count", "percent", "money"})
    if _holds_names(column, senses, heads):
        kinds.add("person-name")
    if "credit" in senses and "person-name" in kinds:
        kinds = kinds - {"person-name"} | {"credit"}
    if not quantity:
        kinds |= heads & {"gender", "ethnicity", "phone", "postcode", "opening-hours"}
        if "sensitive" in senses and ("magnitude" not in column.evidence or gist == "bit"):
            kinds.add("sensitive")
        if ("address" in heads or senses == {"home"}) and gist in ("mixed", "words"):
            kinds.add("street-address")
        if "individual" in senses and heads & {"id", "number"} and "date" not in tags:
            kinds.add("individual-id")
    if "birth" in senses and (gist in ("date", "year") or tags & {"date", "year"}):
        kinds |= {"birth", "birth-date"} if gist == "date" or "date" in tags else {"birth"}
    if senses & {"home", "individual"} and "office" not in senses:
        kinds |= {home for kind, home in (("street-address", "home-address"), ("phone", "home-phone")) if kind in kinds}
    if heads & {"name", "title", "organisation"} and not kinds & {"person-name", "location"}:
        kinds |= {"named-thing", "office"} if "office" in senses else {"named-thing"}
    if "species" in senses:
        kinds.add("species")
    language = header.language if header else ENGLISH
    kinds.update(_number_kinds(column, senses, tags, language))
    if column.mentions != {}:
        kinds.update(_mention_kinds(column, language))
    return kinds


def _holds_names(column: ColumnObservation, senses: set[str], heads: set[str]) -> bool:
    gist = column.evidence.get("gist")
    if gist not in _WORDED or senses & _NOT_PEOPLE:
        return False
    known = column.evidence.get("known_words")
    words = set(known) if isinstance(known, tuple) else set()
    if "body:some" in words:
        return False
    named = bool(words & {"given:some", "surname:some", "rare-surname:some"})
    if "name" in heads and "individual" in senses:
        return named or "common:some" not in words
    if "name-part" in heads:
        return named
    return "wording full-name" in column.shares and bool(senses & {"name", "person", "individual"})


def _number_kinds(column: ColumnObservation, senses: set[str], tags: set[str], language: str) -> Iterator[str]:
    holder = None if column.primitive in ("date", "datetime", "isbn") else number_holder(column.examples, language)
    of_people, of_bodies = bool(senses & {"personal-number", "card-number"}), "register-number" in senses
    if holder == "person":
        # Some countries give organisations numbers of the same form as people's.
        yield "shared-number" if of_bodies and not of_people else "personal-number"
    elif holder == "either" and (of_people or not (of_bodies or senses & _NOT_PEOPLE)):
        yield "personal-number" if of_people and not of_bodies else "shared-number"
    elif holder:
        yield "register-number"
    elif of_people and not tags & {"money", "count", "date"} and _are_long_numbers(column.examples):
        yield "shared-number" if of_bodies or "card-number" in senses else "personal-number"


def _are_long_numbers(values: Sequence[str]) -> bool:
    return 2 * sum(sum(map(str.isdigit, value)) >= _SHORTEST_NUMBER for value in values) > len(values)


def _mention_kinds(column: ColumnObservation, language: str) -> Iterator[str]:
    mentions = count_mentions(column.examples, language) if column.mentions is None else column.mentions
    if mentions.get("private-email", 0) >= FEWEST_MENTIONS or "personal-number" in mentions:
        yield "private-mentions"
    if (count := mentions.get("email", 0) + mentions.get("phone", 0)) >= FEWEST_MENTIONS:
        yield "mentions"
        if count >= min(MANY_VALUES, FREQUENT_SHARE * column.distinct):
            yield "frequent-mentions"


def _names_people(names: list[ColumnObservation], held: set[str], varied: set[str]) -> bool:
    if "person-name" not in varied:
        # A few names, repeated, are those of inspectors or officers, unless the table says more about them.
        return bool(names and held & (TRAITS | {"job-title", "email"}))
    if len(names) > 1 or 2 * sum(map(_is_one_word, names[0].examples)) <= len(names[0].examples):
        return True
    # One word each, as in a ranking of babies' names, identifies nobody without something more.
    more = {"birth-date", "sensitive", "job-title", "street-address", "postcode", "money", "date"}
    return bool(held & (REACHABLE | more))


def _tells_rows_apart(column: ColumnObservation) -> bool:
    return column.distinct >= min(MANY_VALUES, VARIED_SHARE * column.filled)


def _is_one_word(name: str) -> bool:
    return len(name.replace(",", " ").replace(".", " ").split()) == 1
