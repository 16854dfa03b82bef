"""The index from terms to datasets. Every look-up reads a bounded stretch of it, however common the term."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Literal

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.links.words import digest
from tagger.store.links.schema import posting, ranked

# A term's hash, and the place from which to look.
Probe = tuple[int, int]
Direction = Literal["after", "before"]
# A term's hash, and the first and last place of a part of its list.
Stretch = tuple[int, int, int]
START, END = -1, 2**63 - 1

_STRETCH = {
    "after": "place > {place} ORDER BY place, number",
    "before": "place < {place} ORDER BY place DESC, number DESC",
}
_NEAREST = f"SELECT {{column}} FROM {posting.name} WHERE term = {{term}} AND {{stretch}} LIMIT :most"


@lru_cache(maxsize=20_000)
def term_of(text: str, private: bool = False) -> int:
    """Private datasets are listed apart, so that they neither crowd public ones out nor change what is rare."""
    return ~digest(text) if private else digest(text)


def look_up(
    db: Connection, probes: Collection[Probe], direction: Direction, most: int, column: str = "number"
) -> dict[Probe, list[int]]:
    """For each probe, the numbers or the places of the nearest datasets on one side, nearest first, in one query."""
    ordered = sorted(probes)
    if not ordered:
        return {}
    if db.dialect.name == "postgresql":
        nearest = _NEAREST.format(
            column=column, term="probe.term", stretch=_STRETCH[direction].format(place="probe.place")
        )
        query = f"""SELECT array_to_json(ARRAY({nearest}))::text
            FROM unnest(CAST(:terms AS bigint[]), CAST(:places AS bigint[])) WITH ORDINALITY AS probe(term, place, n)
            ORDER BY n"""
        terms, places = _arrays(ordered)
        rows = db.execute(sa.text(query), {"terms": terms, "places": places, "most": most})
    else:
        stretch = _STRETCH[direction].format(place="json_extract(probe.value, '$[1]')")
        nearest = _NEAREST.format(column=column, term="json_extract(probe.value, '$[0]')", stretch=stretch)
        query = f"SELECT (SELECT json_group_array({column}) FROM ({nearest})) FROM json_each(:probes) AS probe"
        rows = db.execute(sa.text(query), {"probes": json.dumps(ordered), "most": most})
    return dict(zip(ordered, json.loads(f"[{','.join(rows.scalars().all())}]"), strict=True))


def post(db: Connection, entries: Mapping[int, Collection[Probe]]) -> None:
    """List each dataset, by number, under its terms and at its places."""
    rows = sorted((term, place, number) for number, probes in entries.items() for term, place in probes)
    if not rows:
        return
    if db.dialect.name == "postgresql":
        arrays = ", ".join(f"CAST(:{column.name} AS bigint[])" for column in posting.c)
        query = f"INSERT INTO {posting.name} SELECT * FROM unnest({arrays})"
        db.execute(sa.text(query), dict(zip(posting.c.keys(), _arrays(rows), strict=True)))
    else:
        db.exec_driver_sql(f"INSERT INTO {posting.name} VALUES (?, ?, ?)", rows)


def drop_lists(db: Connection, stretches: Collection[Stretch]) -> None:
    """Drop the ranked links of every dataset that is listed in one of these stretches."""
    if not stretches:
        return
    if db.dialect.name == "postgresql":
        arrays = ", ".join(f"CAST(:{name} AS bigint[])" for name in ("terms", "lows", "highs"))
        within = f"SELECT number FROM {posting.name} WHERE term = s.term AND place BETWEEN s.low AND s.high"
        listed = f"SELECT unnest(ARRAY({within})) FROM unnest({arrays}) AS s(term, low, high)"
        values = dict(zip(("terms", "lows", "highs"), _arrays(stretches), strict=True))
    else:
        term, low, high = (f"json_extract(s.value, '$[{at}]')" for at in range(3))
        listed = f"""SELECT number FROM json_each(:stretches) AS s CROSS JOIN {posting.name}
            WHERE term = {term} AND place BETWEEN {low} AND {high}"""
        values = {"stretches": json.dumps(list(stretches))}
    db.execute(sa.text(f"DELETE FROM {ranked.name} WHERE number IN ({listed})"), values)


def _arrays(rows: Iterable[tuple[int, ...]]) -> Iterator[str]:
    """Each column as PostgreSQL writes an array, which it reads much faster than a list of parameters."""
    return ("{" + ",".join(map(str, values)) + "}" for values in zip(*rows, strict=True))
