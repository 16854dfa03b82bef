"""KML, a table for each folder. GDAL would parse the whole file again for each of them."""

import html
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from tagger.messages import Message
from tagger.tables.formats.markup import Element, Records, done, elements, local
from tagger.tables.kinds import not_a_table
from tagger.tables.source import Source
from tagger.tables.table import Table

# Later folders share one table, since some files give each feature a folder of its own.
MOST_FOLDERS = 20

_FIELDS = {"name", "description", "address", "phoneNumber"}
_TIMES = {"TimeStamp", "TimeSpan"}
_DATA = ("{*}Data", "{*}SimpleData")
_ROW = re.compile(
    r"<tr\b[^<>]*>\s*<t[dh]\b[^<>]*>(?:<b>)?([^<]+)(?:</b>)?</t[dh]>\s*<td\b[^<>]*>(.{0,5000}?)</td>\s*</tr>",
    re.I | re.S,
)
_TAG = re.compile(r"<[^<>]*>")


def read_kml(source: Source) -> list[Table]:
    folders: dict[Element, Records] = {}
    names: list[str] = []
    linked = False
    for element in elements(source, ["{*}Placemark", "{*}NetworkLink"]):
        if local(element.tag) == "NetworkLink":
            linked = True
            continue
        folder = element.getparent()
        if folder not in folders and len(folders) >= MOST_FOLDERS:
            folder = None
        if folder not in folders:
            folders[folder] = Records(source)
            names.append((folder is not None and folder.findtext("{*}name", "").strip()) or f"({len(folders)})")
        folders[folder].add(dict(_fields(element)), _vertices(element))
        done(element)
    if not folders:
        raise (
            not_a_table(Message("a link to a map"), "map-service")
            if linked
            else not_a_table(Message("a map with no features"))
        )
    named = zip(map(source.name_of, names) if len(names) > 1 else [source.name], folders.values(), strict=True)
    return [table for name, records in named for table in records.tables(name)]


def _fields(placemark: Element) -> Iterator[tuple[str, Any]]:
    for child in placemark:
        name = local(child.tag)
        if name == "description":
            yield from _described(child.text or "")
        elif name in _FIELDS:
            yield name, (child.text or "").strip()
        elif name in _TIMES:
            yield from ((local(time.tag).replace("when", "timestamp"), time.text) for time in child)
        elif name == "ExtendedData":
            for data in child.iter(*_DATA):
                yield data.get("name", "data"), data.findtext("{*}value") if len(data) else data.text


def _described(text: str) -> list[tuple[str, str]]:
    """ArcGIS gives a feature's attributes as a table of names and values in its description."""
    rows = _ROW.findall(text) or [("description", text)] * bool(text.strip())
    return [
        (html.unescape(name).strip(), html.unescape(_TAG.sub(" ", value)).strip().replace("<Null>", ""))
        for name, value in rows
    ]


def _vertices(placemark: Element) -> np.ndarray:
    found = []
    for element in placemark.iter("{*}coordinates", "{*}coord"):
        text = element.text or ""
        points = [",".join(text.split())] if local(element.tag) == "coord" else text.replace(", ", ",").split()
        found += [pair for point in points if len(pair := point.split(",")[:2]) == 2]
    try:
        return np.array(found, float).reshape(-1, 2)
    except ValueError:
        return np.zeros((0, 2))
