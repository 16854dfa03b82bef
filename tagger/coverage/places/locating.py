"""Weighs a table's clues together, from the columns whose tags are in force."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from tagger.coverage.boxes import halves
from tagger.coverage.extent import Box, Coverage
from tagger.coverage.places.clues import (
    ADDRESS_TAGS,
    NO_SETTING,
    TEXT_TAGS,
    X_TAGS,
    Y_TAGS,
    Clue,
    Column,
    Reading,
    Setting,
    tag_of,
)
from tagger.coverage.places.gazetteer import Kind, chain, country_of, id_of, kind, node_of, place_at, within
from tagger.coverage.places.grids import Placed, in_degrees
from tagger.coverage.places.names import Option, is_elsewhere, places_in_title, plainly_names, read_column
from tagger.coverage.places.points import lie_in, place_of_points

Points = tuple[np.ndarray, np.ndarray]

# Strengths are roughly logarithms of odds. A reading needs this much, and this lead over one that contradicts it.
_ENOUGH, _LEAD = 1.7, 0.9
# What is added for the portal's country, for a place in the title, and for another column that agrees.
_AT_HOME, _IN_TITLE, _AGREED = 2.2, 2.5, 2.0
# Being at home tells namesakes apart, but makes a lone village's name only a little less likely to be chance.
_ENOUGH_AT_HOME = _ENOUGH + 1.5
_WELL_KNOWN = 2.0
# The strength of coordinates, which no number of names reaches.
_CERTAIN = 1e6
_STRONG = 8.0
_MOST_HEADERS = 40
# In a grid's own units, mostly metres.
_BLUR, _FEWEST_BLURRED = 5000, 5


def located(coverage: Coverage, columns: Sequence[Column], clues: Sequence[Clue], setting: Setting) -> Coverage:
    """With its place, and with a box where the coordinates are in a grid."""
    in_force = list(_in_force(columns, clues))
    texts = [each for each in in_force if not each[1].x]
    points = [clue for _, clue in in_force if clue.x]
    degrees = _degrees(next((clue for clue in points if not clue.projected), None), coverage.bbox)
    node = place_of_points(*degrees) if degrees else None
    if node is None or kind(node) != Kind.CITY:
        named = _place_of_texts(texts, setting) if texts else None if degrees else _place_of_headers(columns)
        grid = next((clue for clue in points if clue.projected), None)
        if grid and not coverage.bbox and (placed := _in_degrees(grid, named and named.node, setting)):
            degrees, coverage = (placed.lon, placed.lat), replace(coverage, bbox=None if grid.blurred else placed.box)
            node = place_of_points(*degrees)
        node = _reconciled(node, named, degrees)
    return coverage if node is None else replace(coverage, place=place_at(node))


def no_finer_than_towns(columns: Sequence[Column], clues: Sequence[Clue], box: Box | None) -> tuple[Clue, ...]:
    """For a table of people: only the towns or wider places that each column may show, with no value or point."""
    in_force = [each for each in _in_force(columns, clues) if not (each[1].readings or each[1].blurred)]
    found = _read_together([each for each in in_force if each[1].values], NO_SETTING)
    for _, clue in in_force:
        degrees = _degrees(clue, box) if clue.x and not clue.projected else None
        if degrees and (node := place_of_points(*degrees)) is not None:
            found.append((clue, [Option(node, _CERTAIN)]))
    # Those that were made coarse before stay, even if this model does not tag their columns.
    kept = [clue for clue in clues if clue.readings or clue.blurred]
    kept += [_blurred(clue) for _, clue in in_force if clue.projected and len(clue.x) >= _FEWEST_BLURRED]
    return (*kept, *(Clue(clue.columns, readings=tuple(map(_reading, options))) for clue, options in found))


def evident_areas(columns: Sequence[Column], clues: Sequence[Clue]) -> list[int]:
    """The indexes of untagged columns whose values are plainly the names of places."""
    untagged = {column.index for column in columns if not column.tags}
    return [clue.columns[0] for clue in clues if clue.columns[0] in untagged and plainly_names(clue.values)]


def _blurred(clue: Clue) -> Clue:
    """The middle of the points, and how far they reach on each side of it."""
    x, y = (np.interp([0.1, 0.5, 0.9], np.linspace(0, 1, len(axis)), sorted(axis)) for axis in (clue.x, clue.y))
    x, y = ((axis / _BLUR).round() * _BLUR for axis in (x[[1, 0, 2, 1, 1]], y[[1, 1, 1, 0, 2]]))
    return Clue(clue.columns, x=tuple(x.tolist()), y=tuple(y.tolist()), blurred=True)


def _place_of_headers(columns: Sequence[Column]) -> Option | None:
    """For a table with a column of figures for each region or country."""
    return plainly_names([(column.header, 1) for column in columns[-_MOST_HEADERS:] if column.header])


def _reading(option: Option) -> Reading:
    spans = None if option.spans is None else id_of(option.spans)
    return Reading(place_at(option.node).whole_town().id, round(option.strength, 2), spans)


def _in_force(columns: Sequence[Column], clues: Sequence[Clue]) -> Iterator[tuple[Column, Clue]]:
    by_index = {column.index: column for column in columns} if clues else {}
    for clue in clues:
        own = [by_index[index] for index in clue.columns if index in by_index]
        tags = list(map(tag_of, own))
        if len(clue.columns) == 2:
            counts = len(own) == 2 and tags[0] in X_TAGS and tags[1] in Y_TAGS
        elif tags == ["geometry"]:
            counts = not clue.values
        else:
            counts = bool(own) and tags[0] in TEXT_TAGS and not clue.x and not is_elsewhere(own[0].header or "")
        if counts:
            yield own[0], clue


def _degrees(clue: Clue | None, box: Box | None) -> Points | None:
    """The box has already been cleared of strays, and shows the order and the signs that the header gave."""
    if not box:
        return None
    if not clue:
        # No sample was kept of a column that only a curator took for coordinates.
        lon, lat = np.meshgrid(np.linspace(*box[::2], 7)[1:-1], np.linspace(*box[1::2], 7)[1:-1])
        return (lon.ravel(), lat.ravel()) if box[0] <= box[2] else None
    x, y = np.array(clue.x), np.array(clue.y)
    for lon, lat in ((x, y), (y, x), (-x, y), (x, -y), (-x, -y)):
        lon = np.where(lon > 180, lon - 360, lon)
        inside = np.zeros(len(x), bool)
        for west, south, east, north in halves(box):
            inside |= (lon >= west - 1e-3) & (lon <= east + 1e-3) & (lat >= south - 1e-3) & (lat <= north + 1e-3)
        if 2 * inside.sum() > len(x):
            return lon[inside], lat[inside]
    return None


def _reconciled(node: int | None, named: Option | None, degrees: Points | None) -> int | None:
    """Coordinates decide, but names know better where a town ends, and show when a geocoder has gone astray."""
    if node is None or named is None or not degrees:
        return named.node if named else node
    strong = named.strength >= _STRONG
    if within(named.node, node):
        return named.node if (strong or kind(named.node) == Kind.CITY) and lie_in(*degrees, named.node) else node
    countries = country_of(node), country_of(named.node)
    if not all(countries) or countries[0] == countries[1]:
        return node
    if np.abs(degrees[0]).max() < 90 and lie_in(*degrees[::-1], named.node):
        return named.node
    return None if strong else node


def _in_degrees(clue: Clue, named: int | None, setting: Setting) -> Placed | None:
    titled = [node for node, strength in places_in_title(setting.title).items() if strength >= _WELL_KNOWN]
    home = node_of(setting.country) if setting.country else None
    country = next(filter(None, [named and country_of(named), home, *map(country_of, titled)]), None)
    known = [node for node in (named, *titled) if node and kind(node) > Kind.COUNTRY]
    return in_degrees(clue, country, known) if country else None


def _place_of_texts(clues: Sequence[tuple[Column, Clue]], setting: Setting) -> Option | None:
    chosen = _chosen([options for _, options in _read_together(clues, setting)], setting)
    node = _agreed(chosen, places_in_title(setting.title)) if chosen else None
    return None if node is None else Option(node, sum(option.strength for option in chosen))


def _read_together(clues: Sequence[tuple[Column, Clue]], setting: Setting) -> list[tuple[Clue, list[Option]]]:
    """A bare postcode means something only in a country, which the other columns may give."""
    readings = [_read(column, clue, ()) for column, clue in clues]
    if coded := [at for at, (column, _) in enumerate(clues) if tag_of(column) in ADDRESS_TAGS | {"postcode"}]:
        countries = _countries([options for each in readings for options in each], setting)
        for at in coded:
            readings[at] = _read(*clues[at], countries)
    return [(clue, options) for (_, clue), each in zip(clues, readings, strict=True) for options in each if options]


def _read(column: Column, clue: Clue, countries: Sequence[str]) -> list[list[Option]]:
    if clue.readings:
        nodes = ((node_of(each.place), each) for each in clue.readings)
        return [[Option(node, each.strength, node_of(each.spans or "")) for node, each in nodes if node is not None]]
    return read_column(tag_of(column) or "", column.header or "", clue.values, countries)


def _countries(columns: Sequence[Sequence[Option]], setting: Setting) -> list[str]:
    likely = (option for options in columns for option in options[:3] if option.strength > options[0].strength / 2)
    nodes = [option.node for option in likely]
    nodes += [node for node, strength in places_in_title(setting.title).items() if strength >= _WELL_KNOWN]
    named = [id_of(country) for country in dict.fromkeys(map(country_of, nodes)) if country]
    return list(dict.fromkeys(filter(None, [setting.country, *named[:4]])))


def _chosen(columns: Sequence[Sequence[Option]], setting: Setting) -> list[Option]:
    """Each column's best reading, given the others, where it is clear."""
    home = node_of(setting.country) if setting.country and columns else None
    titled = places_in_title(setting.title) if columns else {}
    chosen = []
    for own in columns:
        weighed = []
        for option in own:
            node = option.node
            bonus = _AT_HOME * (home is not None and within(node, home))
            bonus += _IN_TITLE * any(
                place == node or (within(node, place) and titled[place] >= _WELL_KNOWN) for place in titled
            )
            support = sum(max(_support(node, each) for each in other) for other in columns if other is not own)
            bonus += support * max(1, option.strength / 5) if len(own) > 1 else support
            weighed.append(option._replace(strength=option.strength + bonus))
        best = max(weighed, key=lambda option: option.strength)
        rivals = [each.node for each in weighed if each.strength > min(best.strength - _LEAD, 0.87 * best.strength)]
        shared = _common(rivals)
        enough = _ENOUGH_AT_HOME if home is not None and within(best.node, home) else _ENOUGH
        if best.strength >= enough and (len(rivals) == 1 or kind(shared) != Kind.INTERNATIONAL):
            chosen.append(best if shared == best.node else Option(shared, best.strength))
    return chosen


def _support(node: int, other: Option) -> float:
    if kind(node) == Kind.INTERNATIONAL or kind(other.node) == Kind.INTERNATIONAL:
        return 0.0
    if within(node, other.node) or within(other.node, node):
        closely = min(kind(node), kind(other.node)) > Kind.COUNTRY
        return min(other.strength, _AGREED) * (1 if closely else 0.7)
    return 0.0


def _agreed(chosen: Sequence[Option], titled: Mapping[int, float]) -> int | None:
    """The narrowest place that no column shows to be too narrow."""
    best = max(chosen, key=lambda option: option.strength)
    if best.strength >= _CERTAIN:
        return best.node
    local = [option for option in chosen if kind(option.node) != Kind.INTERNATIONAL]
    if kind(best.node) == Kind.INTERNATIONAL:
        # A town's table of its visitors or its trade lists countries too.
        named = any(strength >= _WELL_KNOWN and country_of(node) for node, strength in titled.items())
        return None if named or any(option.strength >= _ENOUGH + 1 for option in local) else best.node
    serious = [option for option in local if option.strength >= min(best.strength / 3, _STRONG)]
    if len({country_of(option.node) for option in serious}) > 1:
        return None
    serious = [option for option in local if option in serious or within(option.node, best.node)]
    nodes = {option.node for option in serious}
    narrowest = nodes - {wider for node in nodes for wider in chain(node)[1:]}
    return _common([*narrowest, *(option.spans for option in serious if option.spans)])


def _common(nodes: Sequence[int]) -> int:
    return next(wider for wider in chain(nodes[0]) if all(within(node, wider) for node in nodes))
