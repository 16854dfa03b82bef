"""Draws a network in layers from left to right, with matplotlib alone."""

from itertools import pairwise
from statistics import fmean

import networkx as nx
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, Patch
from matplotlib.path import Path

from tagger.bayes.classifier.families import NEIGHBOURS, SOFTMAX
from tagger.bayes.figures import INK, new_figure
from tagger.bayes.language.parser import as_dag
from tagger.bayes.network.structure import Network
from tagger.errors import AutotagError

MAX_NODES = 150
# In inches.
BOX_HEIGHT, ROW, BEND_ROW, GAP, LETTER, MARGIN = 0.26, 0.36, 0.16, 0.9, 0.078, 0.25
LONGEST_LABEL = 40
SWEEPS = 4
COLOURS = {
    "target": "#ffd98a",
    "categorical": "#d6e6f7",
    "discretised": "#d5eed0",
    "gaussian": "#b9e3dc",
    "mte": "#e9efb8",
    "bag": "#ecdcf3",
}

# A node, or a bend in an edge that passes a layer: the edge's ends and that layer.
Point = str | tuple[str, str, int]


def network_figure(network: Network) -> Figure:
    if len(network.nodes) > MAX_NODES:
        raise AutotagError(f"A drawing can show at most {MAX_NODES} nodes, and this graph has {len(network.nodes)}.")
    dag, labels = _shown(network)
    layers, routes = _layered(dag)
    widths = [max(len(labels.get(point, "")) for point in layer) * LETTER + 0.3 for layer in layers]
    heights = _heights(layers, routes, ROW if len(dag) > 15 else 1.6 * ROW)
    gap = GAP + 0.02 * max(map(len, layers))
    # For each point: its left end, its right end and its height.
    places: dict[Point, tuple[float, float, float]] = {}
    left = 0.0
    for layer, width in zip(layers, widths, strict=True):
        places |= {point: (left, left + width, heights[point]) for point in layer}
        left += width + gap
    right, top = left - gap, max(heights.values()) + BOX_HEIGHT
    bottom = -top - (0.2 if network.plate else 0)
    figure = new_figure(max(right + 2 * MARGIN, 3), top - bottom + 2 * MARGIN + 0.4)
    axes = figure.add_subplot(xlim=(-MARGIN, right + MARGIN), ylim=(bottom - MARGIN, top + MARGIN), aspect="equal")
    axes.set_axis_off()
    for route in routes:
        _draw_edge(axes, [places[point] for point in route], into_softmax=route[-1] == SOFTMAX)
    kinds = {name: network.node(name).kind if name in network and name != network.target else "target" for name in dag}
    for name, kind in kinds.items():
        _draw_node(axes, places[name], labels[name], COLOURS[kind], outside=name == NEIGHBOURS[0])
    if network.plate:
        size = (right + 0.1, top - bottom)
        axes.add_patch(FancyBboxPatch((-0.05, bottom), *size, "round,pad=0.1", fill=False, edgecolor="grey"))
        axes.text(right, bottom, f"for each of the {network.plate}", ha="right", size=9, parse_math=False)
    legend = [Patch(facecolor=colour, label=kind) for kind, colour in COLOURS.items() if kind in kinds.values()]
    if len(legend) > 1:
        figure.legend(handles=legend, loc="outside lower center", ncols=len(legend), frameon=False, fontsize=8)
    return figure


def _shown(network: Network) -> tuple[nx.DiGraph, dict[Point, str]]:
    """The DAG, with a box for the neighbour's target and another for the target as the softmax CPT gives it."""
    dag = as_dag(network)
    labels: dict[Point, str] = {name: name for name in dag}
    if network.chained:
        dag.add_edge(NEIGHBOURS[0], network.target)
        labels[NEIGHBOURS[0]] = f"previous {network.target}"
    if network.softmax:
        dag.add_edges_from((name, SOFTMAX) for name in network.softmax.inputs)
        labels[SOFTMAX] = f"{network.target} (softmax)"
    return dag, {point: label[:LONGEST_LABEL] for point, label in labels.items()}


def _layered(dag: nx.DiGraph) -> tuple[list[list[Point]], list[list[Point]]]:
    """The points of each layer, and those that each edge passes through."""
    depths = {name: depth for depth, names in enumerate(nx.topological_generations(dag)) for name in names}
    for name in dag:
        if not dag.in_degree(name) and dag.out_degree(name):
            depths[name] = min(depths[child] for child in dag.successors(name)) - 1
    layers: list[list[Point]] = [[name for name in dag if depths[name] == at] for at in range(max(depths.values()) + 1)]
    routes: list[list[Point]] = []
    for parent, child in dag.edges:
        bends = [(parent, child, depth) for depth in range(depths[parent] + 1, depths[child])]
        for bend in bends:
            layers[bend[2]].append(bend)
        routes.append([parent, *bends, child])
    return layers, routes


def _heights(layers: list[list[Point]], routes: list[list[Point]], row: float) -> dict[Point, float]:
    """Each layer is sorted by where its points' neighbours are, a few times over, which removes most crossings."""
    links = nx.Graph(link for route in routes for link in pairwise(route))
    heights: dict[Point, float] = {}
    for layer in layers * SWEEPS:
        pulls = {point: [heights[other] for other in links.adj.get(point, ()) if other in heights] for point in layer}
        layer.sort(key=lambda point: -round(fmean(pulls[point] or [0]), 6))
        sizes = [row if isinstance(point, str) else BEND_ROW for point in layer]
        height = sum(sizes) / 2
        for point, size in zip(layer, sizes, strict=True):
            heights[point] = height - size / 2
            height -= size
    return heights


def _draw_node(axes: Axes, place: tuple[float, float, float], label: str, colour: str, outside: bool) -> None:
    left, right, height = place
    corner, style = (left, height - BOX_HEIGHT / 2), "round,pad=0,rounding_size=0.1"
    box = FancyBboxPatch(corner, right - left, BOX_HEIGHT, style, facecolor=colour, edgecolor="#444444", linewidth=0.7)
    box.set_linestyle("--" if outside else "-")
    axes.add_patch(box)
    axes.text((left + right) / 2, height, label, ha="center", va="center_baseline", size=9, parse_math=False)


def _draw_edge(axes: Axes, places: list[tuple[float, float, float]], into_softmax: bool) -> None:
    vertices, codes = [(places[0][1], places[0][2])], [Path.MOVETO]
    for (_, start, start_height), (stop, far_side, height) in pairwise(places):
        last = stop == places[-1][0]
        # Edges arrive a little apart, and straight, so that each has its own arrowhead.
        height += max(min((start_height - height) / 8, 0.08), -0.08) if last else 0
        bend_end = stop - 0.12 * last
        middle = (start + bend_end) / 2
        vertices += [(middle, start_height), (middle, height), (bend_end, height), (stop if last else far_side, height)]
        codes += [Path.CURVE4] * 3 + [Path.LINETO]
    colour, width = ("#999999", 0.5) if into_softmax else (INK, 0.9)
    path = Path(vertices, codes)
    axes.add_patch(FancyArrowPatch(path=path, arrowstyle="-|>", mutation_scale=8, color=colour, linewidth=width))
