"""The shipped gazetteer: a tree of places, with an index of their names and codes. It is mapped, not read."""

import json
import zlib
from dataclasses import replace
from enum import IntEnum
from functools import cache, lru_cache
from typing import Any

import numpy as np

from tagger.coverage.place import Level, Place
from tagger.shipped import GRAPHS
from tagger.text import words

FILE = GRAPHS / "places" / "gazetteer.npy"
# A place is known by its position in the arrays, its node. The world's is the first.
ROOT = 0
# Names are compressed in blocks of this many places.
BLOCK = 64
# The cells of the raster of regions, and of the index of towns, in each degree.
RASTER_CELLS, TOWN_CELLS = 50, 10
# Outlines are whole numbers of this many degrees.
OUTLINE_STEP = 180 / 32767
NODE_BITS = 24


class Kind(IntEnum):
    INTERNATIONAL = 0
    COUNTRY = 1
    REGION = 2
    CITY = 3
    # The point of a city that is also a region, which is its parent and stands for it.
    CENTRE = 4


class Match(IntEnum):
    """What a key of the index is to its place."""

    NAME = 0
    OTHER_NAME = 1
    ABBREVIATION = 2
    # It names or numbers something inside the place, such as a district of a town.
    PART = 3
    # It stands where a name would, but is none: "Total".
    NOTHING = 4


_LEVELS: tuple[Level, ...] = ("international", "country", "region", "city")


def name_key(name: str) -> str:
    return "".join(words(name))


def hashed(key: str) -> int:
    return zlib.crc32(key.encode(errors="replace"))


@cache
def array(name: str) -> np.ndarray:
    return _arrays()[name][0]


@cache
def settings() -> dict[str, Any]:
    """Word lists and numbering schemes."""
    return json.loads(array("settings").tobytes())


@lru_cache(maxsize=20_000)
def matches(key: str) -> tuple[tuple[int, int], ...]:
    """The node and the Match of each place that has this key."""
    keys, entries = _view("keys"), _view("entries")
    wanted = hashed(key)
    start = end = int(array("keys").searchsorted(np.uint32(wanted)))
    while end < len(keys) and keys[end] == wanted:
        end += 1
    return tuple((entry & (1 << NODE_BITS) - 1, entry >> NODE_BITS) for entry in entries[start:end])


@lru_cache(maxsize=50_000)
def chain(node: int) -> tuple[int, ...]:
    """The node and those that hold it, up to the world."""
    return (node, *chain(_view("parent")[node])) if node != ROOT else (ROOT,)


def kind(node: int) -> int:
    return _view("kind")[node]


def size(node: int) -> float:
    """The logarithm of the population."""
    return _view("size")[node] / 20


def country_of(node: int) -> int | None:
    nodes = chain(node)
    return nodes[-3] if len(nodes) > 2 else None


def within(node: int, wider: int) -> bool:
    return wider in chain(node)


def node_of(place_id: str) -> int | None:
    if place_id.isascii() and place_id.isdigit() and len(place_id) < 10 and int(place_id):
        nodes = np.flatnonzero(array("geonames") == int(place_id)).tolist()
    else:
        nodes = [node for node, _ in matches(f"id:{place_id}")]
    return next((node for node in nodes if id_of(node) == place_id), None)


def id_of(node: int) -> str:
    return _record(node)[0] or str(array("geonames")[node])


@lru_cache(maxsize=4096)
def find_place(place_id: str) -> Place | None:
    node = node_of(place_id)
    return None if node is None else place_at(node)


def country_code(text: str) -> str:
    """The ISO 3166-1 alpha-2 code as the gazetteer has it. Raises ValueError for anything else."""
    code = text.strip().upper()
    code = {"UK": "GB", "EL": "GR"}.get(code, code)
    if len(code) != 2 or not code.isalpha() or not find_place(code):
        raise ValueError(f"A country is given by its two-letter ISO code, such as DE, not {text!r}.")
    return code


@lru_cache(maxsize=4096)
def place_at(node: int) -> Place:
    own, *wider = map(_alone, chain(node))
    return replace(own, wider=tuple(wider[:-1]))


def _alone(node: int) -> Place:
    _, name, translations = _record(node)
    country = country_of(node)
    return Place(
        id_of(node),
        name,
        _LEVELS[min(kind(node), Kind.CITY)],
        None if country is None else id_of(country),
        round(float(array("lat")[node]), 4),
        round(float(array("lon")[node]), 4),
        int(array("geonames")[node]) or None,
        tuple(translations.items()),
    )


def _record(node: int) -> tuple[str, str, dict[str, str]]:
    return _block(node // BLOCK)[node % BLOCK]


@lru_cache(maxsize=256)
def _block(number: int) -> list[Any]:
    start, end = array("block_starts")[number : number + 2]
    return json.loads(zlib.decompress(array("blocks")[start:end].data))


@cache
def _view(name: str) -> memoryview:
    """One item of a memoryview is read several times as fast as one of an array."""
    return array(name).data


@cache
def _arrays() -> np.ndarray:
    """One record, whose fields are the arrays."""
    return np.asarray(np.load(FILE, mmap_mode="r"))
