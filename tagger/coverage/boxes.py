"""Bounding boxes on a globe, where longitudes go round."""

from collections.abc import Iterable, Sequence

from tagger.coverage.extent import Box


def enclose(boxes: Sequence[Box]) -> Box | None:
    """One box round them all. It crosses the antimeridian if one of them does, or if it then spans under 180°."""
    if not boxes:
        return None
    west, east = longitude_range((box[0], box[2]) for box in boxes)
    return west, min(box[1] for box in boxes), east, max(box[3] for box in boxes)


def halves(box: Box) -> list[Box]:
    """The box as one or two that do not cross the antimeridian, which is what WKT and GeoJSON shapes need."""
    west, south, east, north = box
    return [box] if west <= east else [(west, south, 180.0, north), (-180.0, south, east, north)]


def longitude_range(ranges: Iterable[tuple[float, float]]) -> tuple[float, float]:
    """West and east of what holds every range."""
    given = list(ranges)
    parts = sorted(part for w, e in given for part in ([(w, e)] if w <= e else [(w, 180.0), (-180.0, e)]))
    reached, widest, across = parts[0][1], 0.0, (0.0, 0.0)
    for west, east in parts:
        if west - reached > widest:
            widest, across = west - reached, (west, reached)
        reached = max(reached, east)
    crossing = len(parts) > len(given)
    return across if widest > (0 if crossing else 180) else (parts[0][0], reached)
