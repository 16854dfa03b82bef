"""XML: tells its kinds apart, and reads SDMX-ML and lists of records."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any
from xml.parsers import expat

from tagger.messages import Message
from tagger.tables.formats.kml import read_kml
from tagger.tables.formats.markup import Element, Records, done, elements, from_root, invalid, local, opening
from tagger.tables.formats.native import read_layers
from tagger.tables.formats.saved_sheets import read_excel_xml, read_html
from tagger.tables.kinds import MAP_SERVICE, XML_DOCUMENT, not_a_table
from tagger.tables.limits import MEGABYTE
from tagger.tables.source import Source
from tagger.tables.table import Table

DEEPEST = 8

_SERVICE = re.compile(r".*Capabilities|(?:Service)?Exception(?:Report)?|TileMap(?:Service)?")
_DESCRIPTION = Message("a description of data")
# Roots under which things repeat that are not records.
_OTHERS = {
    "RDF": Message("RDF"),
    "svg": Message("an image"),
    **dict.fromkeys(("metadata", "MD_Metadata", "MI_Metadata", "schema", "Structure", "PAMDataset"), _DESCRIPTION),
    **dict.fromkeys(("StyledLayerDescriptor", "qgis", "stylesheet", "definitions", "OGRVRTDataSource"), XML_DOCUMENT),
}
_GML_MEMBER = re.compile(rb"<(?:[\w.-]+:)?(?:\w*[mM]embers?|FeatureCollection)[\s>]")
_SCHEMA = "{http://www.w3.org/2001/XMLSchema}"
_GENERIC = {"field", "column", "col", "cell", "property", "attribute", "attr", "value", "data", "param", "text", "str"}

Tags = tuple[str, ...]


def read_xml(whole: Source) -> list[Table]:
    root, source = from_root(whole)
    head = source.read(MEGABYTE // 16)
    if _SERVICE.fullmatch(root):
        raise not_a_table(MAP_SERVICE, "map-service")
    if root in _OTHERS:
        raise not_a_table(_OTHERS[root])
    if root.lower() == "html":
        return read_html(source)
    if root == "Workbook":
        return read_excel_xml(source)
    if root == "kml" or b"<Placemark" in head:
        return read_kml(source)
    if root == "gpx":
        return _through_gdal(source, "GPX")
    if b"opengis.net/gml" in head[:4000] and _GML_MEMBER.search(head):
        return _through_gdal(source, "GML")
    if b"sdmx.org/resources/sdmxml" in head.lower():
        return _read_sdmx(source)
    return _read_records(source)


def _through_gdal(source: Source, format_name: str) -> list[Table]:
    """GDAL gets a copy that starts at the root element. It would stop at a fault without a word."""
    path, checker = source.budget.scratch_file(), expat.ParserCreate("utf-8")
    with path.open("wb") as file:
        file.write(b'<?xml version="1.0" encoding="UTF-8"?>')
        try:
            for chunk in source.chunks(MEGABYTE):
                checker.Parse(chunk)
                source.budget.unpack(file.write(chunk))
            checker.Parse(b"", True)
        except expat.ExpatError as error:
            raise invalid(source, error.lineno) from error
    copy = source.part(source.name, path)
    return read_layers(copy, format_name, {f".{format_name.lower()}": copy})


def _read_sdmx(source: Source) -> list[Table]:
    """A row for each observation, with what its series says."""
    records, at_observation = Records(source), "TIME_PERIOD"
    series, key = None, {}
    for element in elements(source, ["{*}Obs", "{*}Series", "{*}Structure"]):
        if (name := local(element.tag)) == "Obs":
            if (parent := element.getparent()) is not series:
                series = parent
                key = _components(parent, at_observation) if local(parent.tag) == "Series" else {}
            records.add(key | _components(element, at_observation))
        elif name == "Structure":
            at_observation = element.get("dimensionAtObservation", at_observation)
            continue
        done(element)
    if not records.count:
        raise not_a_table(_DESCRIPTION)
    return records.tables(source.name)


def _components(element: Element, at_observation: str) -> dict[str, str]:
    """A generic message has elements for what the others give as attributes."""
    found = {name: value for name, value in element.items() if name[0] != "{"}
    for child in element:
        if (name := local(child.tag)) == "Obs":
            break
        if name == "ObsValue":
            found["OBS_VALUE"] = child.get("value")
        elif name in ("ObsDimension", "Time"):
            found[child.get("id") or at_observation] = child.get("value") or child.text
        else:
            found.update((each.get("id") or each.get("concept") or name, each.get("value")) for each in child)
    return found


def _read_records(source: Source) -> list[Table]:
    paths = _record_paths(opening(source))
    if not paths:
        raise not_a_table(XML_DOCUMENT)
    for _ in paths:
        source.budget.open_list()
    lists = {path: Records(source) for path in paths}
    parent, path, shared = None, Tags(), dict[str, Any]()
    for element in elements(source, {path[-1] for path in paths}):
        if element.getparent() is not parent or parent is None:
            parent, shared = element.getparent(), {}
            line = [element, *element.iterancestors()][::-1]
            path = tuple(each.tag for each in line[:-1])
            for group, inner in pairwise(line[paths.get((*path, element.tag)) or len(line) :]):
                _fields(group, shared, f"{local(group.tag)}.", until=inner)
        if (records := lists.get((*path, element.tag))) is not None:
            records.add(_fields(element, dict(shared)))
            done(element)
    names = [source.name_of(local(path[-1])) if len(lists) > 1 else source.name for path in lists]
    return [table for name, records in zip(names, lists.values(), strict=True) for table in records.tables(name)]


def _record_paths(root: Element) -> dict[Tags, int]:
    """The outermost elements that repeat and have fields, each with the depth of the group that it is in, or 0."""
    sizes = dict(_lists([root], (root.tag,), 0))
    # In a document, what repeats is a small part of the whole.
    if 2 * sum(size for size, _ in sizes.values()) < _size(root) - sum(map(_size, root.iter(f"{_SCHEMA}schema"))):
        return {}
    return {path: group_depth for path, (_, group_depth) in sizes.items()}


def _lists(parents: list[Element], path: Tags, group_depth: int) -> Iterator[tuple[Tags, tuple[int, int]]]:
    children = defaultdict(list)
    for parent in parents:
        for child in parent:
            if (len(child) or len(child.attrib) > 1) and not _label(child) and _SCHEMA not in child.tag:
                children[child.tag].append(child)
    for tag, found in children.items():
        size, repeats = sum(map(_size, found)), len(found) > len(parents)
        inner = (
            list(_lists(found, (*path, tag), group_depth or len(path) * (len(found) > 1)))
            if len(path) < DEEPEST
            else []
        )
        own = size - sum(inner_size for _, (inner_size, _) in inner)
        # A group says little of itself, and holds a list that says much more.
        if repeats and not (inner and own <= min(4 * len(found), size / 5)) and size > 2 * len(found):
            yield (*path, tag), (size, group_depth)
        else:
            yield from inner


def _size(element: Element) -> int:
    return int(element.xpath("count(descendant-or-self::*) + count(descendant-or-self::*/@*)"))


def _label(element: Element) -> str | None:
    """The column that an element such as <field name="town">Leeds</field> names."""
    return (element.get("name") or element.get("key")) if local(element.tag).lower() in _GENERIC else None


def _fields(element: Element, fields: dict[str, Any], prefix: str = "", until: Element = None) -> dict[str, Any]:
    """What is nested gets a name such as address.town, and what repeats is joined."""
    for name, value in element.items():
        if "XMLSchema-instance" not in name:
            _put(fields, prefix + local(name), value)
    for child in element:
        if child is until:
            break
        name = prefix + local(child.tag)
        if not len(child) and not child.keys():
            _put(fields, name, child.text or "")
        elif label := _label(child):
            _put(fields, prefix + label, child.get("value") or "".join(child.itertext()))
        elif prefix.count(".") >= 3:
            _put(fields, name, " ".join(child.itertext()))
        else:
            if child.text and not child.text.isspace():
                _put(fields, name, child.text)
            _fields(child, fields, f"{name}.")
    return fields


def _put(fields: dict[str, Any], name: str, text: str) -> None:
    before = fields.get(name)
    if not before:
        fields[name] = text.strip()
    elif len(before) < 2000:
        fields[name] = f"{before}, {text.strip()}"
