"""python -m scripts.compile_places NATURAL_EARTH_FOLDER"""

import json
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from scripts.compile_places import shapes
from scripts.compile_places.codes import add_codes
from scripts.compile_places.towns import towns
from scripts.compile_places.tree import Node, areas, written
from tagger.coverage.places.gazetteer import BLOCK, FILE, NODE_BITS, Kind, Match, hashed, name_key
from tagger.coverage.places.points import town_cells
from tagger.languages import language_codes, language_file


def compile_places(natural_earth: Path) -> dict[str, np.ndarray]:
    by_id = areas(natural_earth)
    found = towns(by_id)
    add_codes(by_id, found)
    wide = list(by_id.values())
    countries = [node for node in wide if node.kind == Kind.COUNTRY]
    return {
        **places(wide, found),
        **shapes.raster(wide),
        **shapes.outlines(wide),
        **_compressed(
            "grid", [shapes.grids(node) if node in countries else [] for node in wide[: wide.index(countries[-1]) + 1]]
        ),
    }


def places(wide: list[Node], found: list[Node]) -> dict[str, np.ndarray]:
    for country in wide:
        if country.kind == Kind.COUNTRY and not country.lat:
            country.lat, country.lon = next(((t.lat, t.lon) for t in found if t.parent is country), (0, 0))
    cells = town_cells(np.array([town.lon for town in found]), np.array([town.lat for town in found]))
    order = np.argsort(cells, kind="stable")
    nodes = [*wide, *(found[at] for at in order)]
    position = {node: at for at, node in enumerate(nodes)}
    records = [[node.id, node.name, _translations(node)] for node in nodes]
    settings = {name: text.split() for name, text in written("words").items()}
    settings |= {name: written("codes")[name] for name in ("postcode_headers", "schemes")}
    return {
        "parent": np.array([position[node.parent or node] for node in nodes], np.uint16),
        "kind": np.array([node.kind for node in nodes], np.uint8),
        "size": np.round(20 * np.log10([max(node.population, 1) for node in nodes])).astype(np.uint8),
        "lat": np.array([node.lat for node in nodes], np.float32),
        "lon": np.array([node.lon for node in nodes], np.float32),
        "geonames": np.array([node.geonames for node in nodes], np.uint32),
        "town_cells": cells[order].astype(np.uint32),
        "settings": np.frombuffer(json.dumps(settings).encode(), np.uint8),
        **_compressed("block", [records[at : at + BLOCK] for at in range(0, len(records), BLOCK)]),
        **_index(nodes),
    }


def _translations(node: Node) -> dict[str, str]:
    return {code: name for code, name in sorted(node.translations.items()) if name != node.name and code != "en"}


def _compressed(name: str, items: Sequence[Any]) -> dict[str, np.ndarray]:
    blocks = [zlib.compress(json.dumps(item, ensure_ascii=False, separators=(",", ":")).encode(), 9) for item in items]
    return {
        f"{name}s": np.frombuffer(b"".join(blocks), np.uint8),
        f"{name}_starts": np.cumsum([0, *map(len, blocks)]).astype(np.uint32),
    }


def _index(nodes: Sequence[Node]) -> dict[str, np.ndarray]:
    lists = [language_file(code, "values").get(kind, "") for code in language_codes() for kind in ("total", "missing")]
    regions = {key for node in nodes if node.id for key, match in node.keys.items() if match == Match.ABBREVIATION}
    nothing = {name_key(word) for text in lists for word in text.split()} - regions
    entries = {(hashed(key), Match.NOTHING << NODE_BITS) for key in nothing}
    for at, node in enumerate(nodes):
        keys = node.keys | ({f"id:{node.id}": Match.NAME} if node.id else {})
        entries |= {(hashed(key), match << NODE_BITS | at) for key, match in keys.items() if key not in nothing}
    table = np.array(sorted(entries), np.uint32)
    return {"keys": table[:, 0], "entries": table[:, 1]}


def save(arrays: dict[str, np.ndarray]) -> None:
    record = np.zeros(1, np.dtype([(name, each.dtype, each.shape) for name, each in arrays.items()], align=True))
    for name, each in arrays.items():
        record[name][0] = each
        print(f"{name:14}{len(each):10,}{each.nbytes:12,} bytes")
    np.save(FILE, record)


if __name__ == "__main__":
    save(compile_places(Path(sys.argv[1])))
