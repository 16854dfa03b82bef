"""Which columns may join, how they find each other in the index, and whether two of them do."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from tagger.links.cards import Card, Finding, JoinColumn
from tagger.links.containment import Sketch, containment
from tagger.links.layouts import same_layout
from tagger.links.words import dice, digest, printable, subject_of, words
from tagger.messages import Message, Quote
from tagger.tagging.results import TaggedColumn

_LARGELY = 0.7
_MOST_KEYS, _MOST_COLUMNS = 5, 24
# A column's smallest hashes are looked for among a key's. A key lists more, since it may hold far more values.
_HASHES, _KEY_HASHES = 4, 24

_NEVER = frozenset({"time", "coordinates", "money", "percentage", "count", "measurement", "boolean", "free-text"})
# Not keys in any table, even where the tag is too doubtful to publish.
_PERSONAL = frozenset({"person-name", "email", "phone", "gender", "ethnicity", "age", "iban", "ip-address"})
_SUSPECTED = 0.25
# Numbers that mean the same whoever publishes them.
_PUBLIC_CODES = frozenset({"postcode", "area-identifier", "isbn", "vat-number", "register-number"})
_REGISTERED = frozenset({"vat-number", "register-number"})
_CODES = _PUBLIC_CODES | {"identifier"}
_ROW_WORDS = frozenset(words("row line index record serial sequence seq object rank order unnamed item entry feature"))
# What programs call the numbers that they give to rows, whatever else the header says.
_GENERATED = frozenset(
    words("objectid fid oid gid ogc ogr gml cartodb rowid rownum recno pk pkid lfd laufende volgnummer progressivo lp")
)
_SERIAL = re.compile(r"[^9]*9{1,4}a?|.{1,4}")
_SMALL, _LONG = 10_000, 100_000
_SPARSE = 0.02
_HANDFUL = 10
_EVERYDAY = frozenset({"", "category", "city", "region", "country", "job-title", "language"})
_ONCE_EACH = 0.92
_SAME_NAME = 0.7


def join_column(column: TaggedColumn, sketch: Sketch) -> JoinColumn | None:
    tags = [claim.id for claim in column.tags]
    suspected = [claim.id for claim in column.guesses if claim.probability > _SUSPECTED]
    if (_NEVER | _PERSONAL).intersection(tags) or _PERSONAL.intersection(suspected):
        return None
    subject = subject_of(column.header or "")
    if subject & _GENERATED:
        return None
    if sketch.numbers and (_are_years(sketch.numbers) or (subject and subject <= _ROW_WORDS and _is_dense(sketch))):
        return None
    return JoinColumn(
        printable(column.header or "") or f"column {column.index + 1}", subject, tags[0] if tags else "", sketch
    )


def best_columns(columns: Sequence[JoinColumn]) -> tuple[JoinColumn, ...]:
    """A bounded choice, keys first. Codes go before names, and every header gets a place before any gets two."""
    repeats: Counter[str] = Counter()
    ranks = []
    for position, column in enumerate({(each.header, each.sketch.sample): each for each in columns}.values()):
        ranks.append((repeats[column.header], column.tag not in _CODES, position, column))
        repeats[column.header] += 1
    ranked = [column for *_, column in sorted(ranks)]
    keys = [column for column in ranked if column.sketch.key_like][:_MOST_KEYS]
    others = [
        replace(each, sketch=replace(each.sketch, bitmap=b"", bits_set=1.0)) for each in ranked if each not in keys
    ]
    return tuple(keys + others)[:_MOST_COLUMNS]


def join_terms(card: Card, columns: Sequence[JoinColumn]) -> Iterator[tuple[str, str, bool]]:
    """For each index entry: the term to list it under, the term to look up, and whether that is the publisher's own."""
    for position, column in enumerate(columns):
        for term, own in _terms(card, column, column.subject, _HASHES, by_shape=True):
            yield f"refers {term}", f"key {term}", own
        if column.sketch.key_like and (position < _MOST_KEYS or _is_small(column.sketch)):
            large = column.sketch.distinct > 2 * _KEY_HASHES
            for term, own in _terms(card, column, _key_subject(card, column), _KEY_HASHES, by_shape=large):
                yield f"key {term}", f"refers {term}", own


def publishers_place(card: Card, dataset_id: str) -> int:
    """An order that puts a publisher's editions of one title side by side, by date."""
    year, _, rest = card.period[0].partition("-") if card.period else ("0", "", "")
    when = (int(year) * 12 + int(rest[:2] or 0)) % 2**13
    title = digest(" ".join(sorted(card.title_words)), 10)
    return digest(card.publisher, 16) << 47 | title << 37 | when << 24 | digest(dataset_id, 24)


def _terms(
    card: Card, column: JoinColumn, subject: frozenset[str], hashes: int, by_shape: bool
) -> Iterator[tuple[str, bool]]:
    sketch = column.sketch
    if sketch.numbers or "9" in sketch.shape:
        owners = [" ".join(sorted(name)) for name in card.scope.values()]
        yield from ((f"{card.publisher} {word}", True) for word in sorted(subject)[:4] + owners)
    if not _is_small(sketch):
        yield from ((str(each), False) for each in sketch.hashes[:hashes])
    if by_shape and not _is_small(sketch):
        # A few values of a very large key are seldom among its indexed hashes, but they look alike or are named alike.
        if sketch.prefix:
            yield f"{sketch.shape} {sketch.prefix}", False
        if column.tag not in ("", "identifier", "category"):
            yield f"{sketch.shape} {column.tag}" if "9" in sketch.shape else column.tag, False
        if subject:
            yield " ".join(sorted(subject)), False


def find_join(
    card: Card,
    columns: Sequence[JoinColumn],
    other: Card,
    other_columns: Sequence[JoinColumn],
    share_of: Callable[[Sketch, Sketch], float] = containment,
) -> Finding | None:
    """The best join in either direction. Both datasets are told of the same one."""
    if not (columns and other_columns):
        return None
    found: list[tuple[float, str, str, float, bool]] = []
    one_publisher = card.publisher == other.publisher and _one_scope(card, other)
    for outward, referring, target, keys in (
        (True, columns, other, other_columns),
        (False, other_columns, card, columns),
    ):
        for key in keys:
            for column in referring if key.sketch.key_like else ():
                if not _may_fit(column.sketch, key.sketch):
                    continue
                trust = _trust(column, target, key, one_publisher)
                if trust and (share := share_of(column.sketch, key.sketch)) >= _LARGELY:
                    # Tables with the same columns are put one under the other, not side by side.
                    if not found and same_layout(card, other):
                        return None
                    # Many values in common are better evidence, and more use, than a few.
                    score = trust * share * column.sketch.distinct / (column.sketch.distinct + 3)
                    found.append((score, column.header, key.header, share, outward))
    if not found:
        return None
    score, header, key_header, share, outward = max(found)
    # The first release stored headers as they were.
    header, key_header = printable(header), printable(key_header)
    values = {"share": round(share, 2), "column": Quote(header), "key": Quote(key_header)}
    if outward:
        reason = Message("{share:.0%} of the values in {column} here are in its {key}", **values)
        return Finding("joinable", score, reason, header, key_header)
    reason = Message("{share:.0%} of the values in its {column} are in {key} here", **values)
    return Finding("joinable", score, reason, key_header, header)


def _may_fit(part: Sketch, whole: Sketch) -> bool:
    return _LARGELY * part.distinct <= whole.distinct and (part.numbers is None) == (whole.numbers is None)


def _trust(column: JoinColumn, target: Card, key: JoinColumn, one_publisher: bool) -> float:
    """How far values in common would mean that two columns name the same things; 0 if they would be chance."""
    ours, theirs = column.sketch, key.sketch
    # "Home ward" may name a "Ward", but "Council district" does not name a "School district".
    subject = _key_subject(target, key)
    named_alike = bool(column.subject and subject) and (column.subject <= subject or subject <= column.subject)
    if ours.numbers:
        registered = {column.tag, key.tag} <= _REGISTERED | {"identifier"} and bool({column.tag, key.tag} & _REGISTERED)
        public = (registered or (column.tag == key.tag and key.tag in _PUBLIC_CODES)) and not _is_small(ours)
        unlikely = not _is_small(ours) and not _is_dense(theirs)
        if ours.counter and theirs.counter:
            # Any two tables may count their rows, so the header must name what is counted.
            named = column.subject == key.subject and key.tag in _CODES and _names_a_thing(key)
            meant = public or (one_publisher and named_alike and named)
        elif one_publisher:
            # A handful of small numbers is among those of any longer list.
            handful = ours.distinct < min(_HANDFUL, theirs.distinct / 2) and column.subject != subject
            meant = public or unlikely or (named_alike and not handful)
        else:
            meant = public or (unlikely and ours.numbers[1] >= _LONG and _same_subject(column, key))
    elif "9" in ours.shape and _SERIAL.fullmatch(ours.shape):
        # Anyone may number things A1, A2, A3.
        meant = one_publisher or _same_subject(column, key) or (column.tag == key.tag and key.tag in _PUBLIC_CODES)
    elif len(ours.shape) <= 2:
        # Colours, states and grades are all written as a letter or two.
        meant = bool(column.subject & subject) or (column.tag == key.tag and key.tag not in ("", "category"))
    elif "9" not in ours.shape:
        # A list of anything names a few towns or colours. A look-up table names each once, and not very many more.
        handful = ours.distinct < min(_HANDFUL, theirs.distinct / 10) and key.tag in _EVERYDAY
        meant = not handful and (theirs.distinct >= _ONCE_EACH * theirs.filled or key.tag not in _EVERYDAY)
    else:
        meant = True
    return (0.7 + 0.125 * (one_publisher + named_alike) + 0.05 * (key.tag in _CODES)) if meant else 0.0


def _one_scope(card: Card, other: Card) -> bool:
    """False where one publisher, or one folder, holds the tables of two bodies, which each count from 1."""
    return all(
        dice(card.scope[name], other.scope[name]) >= _SAME_NAME for name in card.scope.keys() & other.scope.keys()
    )


def _names_a_thing(key: JoinColumn) -> bool:
    return key.tag in _PUBLIC_CODES or any(len(word) > 3 for word in key.subject)


def _same_subject(column: JoinColumn, key: JoinColumn) -> bool:
    return bool(column.subject) and column.subject == key.subject


def _key_subject(card: Card, key: JoinColumn) -> frozenset[str]:
    # The "id" of a table with a short title such as "Wards" identifies wards.
    return key.subject or (subject_of(card.title) if len(card.title_words) <= 4 else frozenset())


def _is_small(sketch: Sketch) -> bool:
    return sketch.numbers is not None and sketch.numbers[1] < _SMALL


def _is_dense(sketch: Sketch) -> bool:
    """Whether so many numbers of its range are taken that any others would be found among them."""
    return sketch.numbers is not None and sketch.distinct > _SPARSE * (sketch.numbers[2] - sketch.numbers[0])


def _are_years(numbers: tuple[int, int, int]) -> bool:
    return numbers[0] >= 1800 and numbers[2] <= 2100
