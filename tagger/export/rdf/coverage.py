"""Time spans, bounding boxes and places in DCAT's terms."""

from tagger.coverage.boxes import halves
from tagger.coverage.extent import Box
from tagger.export.rdf.nodes import Description, Node, labelled, typed
from tagger.tagging.results import Coverage


def period(description: Description, coverage: Coverage) -> Node | None:
    if not (coverage.start or coverage.end):
        return None
    node = description.node(None, "dct:PeriodOfTime")
    for predicate, day in (("dcat:startDate", coverage.start), ("dcat:endDate", coverage.end)):
        if day:
            node.add(predicate, typed(day, {4: "xsd:gYear", 7: "xsd:gYearMonth"}.get(len(day), "xsd:date")))
    return node


def box(description: Description, coverage: Coverage) -> Node | None:
    if not coverage.bbox:
        return None
    rings = [f"(({_ring(half)}))" for half in halves(coverage.bbox)]
    shape = f"POLYGON{rings[0]}" if len(rings) == 1 else f"MULTIPOLYGON({', '.join(rings)})"
    return description.node(None, "dct:Location").add("dcat:bbox", typed(shape, "gsp:wktLiteral"))


def place(coverage: Coverage) -> Description | None:
    """The few regions that GeoNames has no number for are given as the place round them."""
    found = next((each for each in coverage.place.chain if each.uri), None) if coverage.place else None
    return labelled(found.uri, "dct:Location", "skos:prefLabel", found.label()) if found and found.uri else None


def _ring(bounds: Box) -> str:
    west, south, east, north = (f"{degrees:.6f}".rstrip("0").rstrip(".") for degrees in bounds)
    return f"{west} {south}, {east} {south}, {east} {north}, {west} {north}, {west} {south}"
