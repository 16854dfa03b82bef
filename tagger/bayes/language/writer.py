"""Writes a network in the graph language."""

import json
import re
import textwrap
from collections.abc import Iterable
from dataclasses import fields
from itertools import groupby

from tagger.bayes.network.structure import BOOLEAN_STATES, Network, Node

VERSION = 1
# A name needs no quotes unless it holds a space or some of the language's punctuation.
BARE_NAME = r'(?:[^\s,:|=(){}#"<>*-]|-(?!>))+'
KEYWORDS = ("version", "plate", "node", "previous", "softmax", "target", "P", "N")
NODE_OPTIONS = ("smoothing", "scale", "weighting", "min_cases", "min_groups")
LINE_WIDTH = 116


def write_graph(network: Network) -> str:
    lines = [f"node {_names(node.name for node in nodes)}: {kind}" for kind, nodes in groupby(network.nodes, key=_kind)]
    lines += ["", *_edges(network)]
    if network.chained:
        lines.append(f"previous {_name(network.target)} -> {_name(network.target)}")
    if network.softmax:
        inputs, penalty = _names(network.softmax.inputs), network.softmax.penalty
        lines.append(f"softmax {_name(network.target)} <- {inputs} (penalty = {penalty})")
    body = "\n".join(map(_wrapped, lines))
    if network.plate:
        body = f"plate {_name(network.plate)} {{\n{textwrap.indent(body, '  ')}\n}}"
    parts = [f"version {VERSION}", body, "\n".join(row for node in network.nodes for row in _rows(node))]
    if network.target:
        parts.append(f"target {_name(network.target)} (threshold = {network.threshold})")
    return "\n\n".join(part.strip("\n") for part in parts if part) + "\n"


def _name(name: str | None) -> str:
    bare = name and re.fullmatch(BARE_NAME, name) and name not in KEYWORDS
    return str(name) if bare else json.dumps(name)


def _names(names: Iterable[str]) -> str:
    # The tab marks where a long line may break.
    return ",\t".join(map(_name, names))


def _wrapped(line: str) -> str:
    first, *pieces = line.split("\t")
    lines = [first]
    for piece in pieces:
        if len(lines[-1]) + len(piece) < LINE_WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append(f"    {piece}")
    return "\n".join(lines)


def _kind(node: Node) -> str:
    boolean = node.states == BOOLEAN_STATES
    arguments = [] if boolean else list(map(_name, node.states))
    for field in fields(Node):
        if field.name in NODE_OPTIONS and getattr(node, field.name) != field.default:
            arguments.append(f"{field.name} = {getattr(node, field.name)}")
    return ("boolean" if boolean else node.kind) + (f"({', '.join(arguments)})" if arguments else "")


def _edges(network: Network) -> list[str]:
    children: dict[tuple[str, ...], list[str]] = {}
    for node in network.nodes:
        children.setdefault(node.parents, []).append(node.name)
    return [f"{_names(parents)} -> {_names(names)}" for parents, names in children.items() if parents]


def _rows(node: Node) -> list[str]:
    lines = []
    for row in node.rows:
        pairs = zip(node.parents, row.parent_states, strict=True)
        given = ", ".join(f"{_name(parent)} = {_name(state)}" for parent, state in pairs)
        numbers = ", ".join(str(number).removesuffix(".0") for number in row.numbers)
        lines.append(f"{'N' if row.counted else 'P'}({_name(node.name)}{given and ' | '}{given}) = {numbers}")
    return lines
