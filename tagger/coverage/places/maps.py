"""A small map of a place, drawn from the shipped outlines."""

from dataclasses import dataclass
from functools import lru_cache
from html import escape

import numpy as np

from tagger.coverage.boxes import halves
from tagger.coverage.extent import Box
from tagger.coverage.place import Place
from tagger.coverage.places.gazetteer import OUTLINE_STEP, Kind, array, chain, country_of, kind, node_of

WIDTH, HEIGHT = 240, 160
_SEA, _ABROAD, _LAND, _BORDER, _MARK = "#e4eef5", "#e9e7e1", "#fbfaf7", "#a9aaa6", "#b5371f"
_INTERNATIONAL: dict[str, Box] = {
    "world": (-170, -56, 180, 78),
    "africa": (-20, -36, 53, 38),
    "asia": (26, -11, 148, 56),
    "europe": (-24, 35, 42, 71),
    "north-america": (-168, 7, -52, 72),
    "oceania": (112, -48, 180, 0),
    "south-america": (-82, -56, -34, 13),
}
# In degrees: the least height shown, and the width of a country in which a town is better shown in its region.
_LEAST, _VAST = 2.5, 28
# In pixels: anything smaller is marked with a dot.
_VISIBLE = 9


@dataclass(frozen=True)
class _Frame:
    lon: float
    lat: float
    # Pixels to a degree, eastward and northward.
    across: float
    up: float

    def pixels(self, points: np.ndarray) -> np.ndarray:
        return (points - [self.lon, self.lat]) * [self.across, -self.up] + [WIDTH / 2, HEIGHT / 2]


def map_svg(place: Place, bbox: Box | None = None, language: str = "en") -> str:
    """Markup that is safe to put in a page. Empty for a place that the gazetteer does not have."""
    node = node_of(place.id)
    if node is None:
        return ""
    frame, shapes = _drawn(node, place.id)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="autotag-map" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" '
        f'height="{HEIGHT}" role="img" aria-label="{escape(place.label(language))}" stroke-linejoin="round">'
        f"{shapes}{_rectangles(frame, bbox) if bbox else ''}</svg>"
    )


@lru_cache(maxsize=512)
def _drawn(node: int, place_id: str) -> tuple[_Frame, str]:
    country = country_of(node)
    frame = _framing(_INTERNATIONAL[place_id] if country is None else _surroundings(node, country))
    countries = np.flatnonzero(array("kind")[: len(array("grid_starts"))] == Kind.COUNTRY).tolist()
    own = tuple(each for each in countries if each == country or (country is None and node in chain(each)))
    border = f'stroke="{_BORDER}" stroke-width=".5"'
    marked = f'fill="{_MARK}" fill-opacity=".45" stroke="{_MARK}" stroke-width="{0.3 if country is None else 0.8}"'
    layers = [
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="{_SEA}"/>',
        _path(frame, tuple(each for each in countries if each not in own), f'fill="{_ABROAD}" {border}'),
        _path(frame, own, marked if kind(node) <= Kind.COUNTRY else f'fill="{_LAND}" {border}'),
    ]
    if kind(node) > Kind.COUNTRY and (region := chain(node)[-4]) != node:
        layers.append(_path(frame, (region,), f'fill="none" {border}'))
    boxes = _ring_boxes(node)
    visible = len(boxes) and (boxes[0, 2:] - boxes[0, :2]).max() * frame.up >= _VISIBLE
    if kind(node) == Kind.REGION:
        layers.append(_path(frame, (node,), marked))
    if country is not None and (kind(node) == Kind.CITY or not visible):
        x, y = frame.pixels(np.array([array("lon")[node], array("lat")[node]]))
        layers.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="4" fill="{_MARK}" stroke="#fff" stroke-width="1.2"/>')
    return frame, "".join(layers)


def _surroundings(node: int, country: int) -> Box:
    """The country, or in a vast one or overseas, the widest region."""
    lon, lat = float(array("lon")[node]), float(array("lat")[node])
    for wider in chain(node)[-3::-1]:
        if box := _mainland(wider):
            west, south, east, north = box
            holds = west - 1 <= lon <= east + 1 and south - 1 <= lat <= north + 1
            if wider == node or (holds and (wider != country or east - west < _VAST)):
                margin = 0 if wider == country else (east - west) / 5
                return west - margin, south - margin, east + margin, north + margin
    return lon, lat, lon, lat


@lru_cache(maxsize=512)
def _mainland(node: int) -> Box | None:
    """The box of the largest piece of land, and of those near it."""
    boxes = _ring_boxes(node)
    if not len(boxes):
        return None
    # A piece nearly as large counts from further away, as both halves of Malaysia do.
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    large = boxes[(areas >= areas[0] / 3) & (np.abs(boxes[:, :2] - boxes[0, :2]).max(axis=1) < 12)]
    box = np.array([*large[:, :2].min(axis=0), *large[:, 2:].max(axis=0)])
    gap = max(2.5, min((box[2:] - box[:2]).max() / 4, 5))
    for _ in range(3):
        near = boxes[(boxes[:, :2] < box[2:] + gap).all(axis=1) & (boxes[:, 2:] > box[:2] - gap).all(axis=1)]
        box = np.array([*near[:, :2].min(axis=0), *near[:, 2:].max(axis=0)])
    west, south, east, north = box.tolist()
    return west, south, east, north


def _ring_boxes(node: int) -> np.ndarray:
    return array("ring_boxes")[array("ring_nodes").astype(int) == node] * OUTLINE_STEP


def _framing(box: Box) -> _Frame:
    west, south, east, north = box
    squeeze = float(np.cos(np.radians((south + north) / 2))) if east - west < 300 else 0.8
    up = min(HEIGHT / max(north - south, _LEAST), WIDTH / max((east - west) * squeeze, _LEAST)) / 1.08
    return _Frame((west + east) / 2, (south + north) / 2, up * squeeze, up)


@lru_cache(maxsize=512)
def _path(frame: _Frame, nodes: tuple[int, ...], style: str) -> str:
    """The towns of one country share its outlines, which are nearly all the work."""
    corners = frame.pixels(array("ring_boxes").reshape(-1, 2, 2) * OUTLINE_STEP)
    low, high = corners.min(axis=1), corners.max(axis=1)
    shown = (high > 0).all(axis=1) & (low < [WIDTH, HEIGHT]).all(axis=1) & ((high - low).max(axis=1) >= 1.5)
    starts, parts = array("ring_starts"), []
    for ring in np.flatnonzero(shown & np.isin(array("ring_nodes"), nodes)):
        points = frame.pixels(array("vertices")[starts[ring] : starts[ring + 1]] * OUTLINE_STEP)
        points = points.clip(-2, [WIDTH + 2, HEIGHT + 2]).round().astype(int)
        # Of the vertices in one square of two pixels, or along the frame's edge, one is enough.
        points = points[np.append(True, np.diff(points // 2, axis=0).any(axis=1))]
        outside = (points < 0) | (points > [WIDTH, HEIGHT])
        along = outside & (points == np.roll(points, 1, axis=0)) & (points == np.roll(points, -1, axis=0))
        points = points[~along.any(axis=1)]
        if len(points) > 2:
            steps = " ".join(map(str, np.diff(points, axis=0).ravel().tolist())).replace(" -", "-")
            parts.append(f"M{points[0, 0]} {points[0, 1]}l{steps}z")
    return f'<path d="{"".join(parts)}" {style}/>' if parts else ""


def _rectangles(frame: _Frame, bbox: Box) -> str:
    drawn = ""
    for west, south, east, north in halves(bbox):
        (left, top), (right, bottom) = frame.pixels(np.array([[west, north], [east, south]], float))
        if max(right - left, bottom - top) >= _VISIBLE:
            size = f'x="{left:.0f}" y="{top:.0f}" width="{right - left:.0f}" height="{bottom - top:.0f}"'
            drawn += f'<rect {size} fill="none" stroke="{_MARK}" stroke-dasharray="3 2"/>'
    return drawn
