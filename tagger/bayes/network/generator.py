"""Writes a network as PyMC source, which is what the samplers run.

Names from the graph reach the source only as string literals, or reduced to plain identifiers.
"""

import json
import keyword
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tagger.bayes.network.distributions.base import Distribution
from tagger.bayes.network.distributions.continuous import Gaussian, Mte
from tagger.bayes.network.query import Question
from tagger.bayes.network.structure import Network

MAX_INLINE_CELLS = 1000

HEADER = '''"""PyMC models generated from a graph file. To change them, edit the graph and generate them again."""

{imports}import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
'''

PIECEWISE = '''

def piecewise(name, mixture, edges, rates, **options):
    """A mixture of truncated exponentials: one for each range between the edges and each rate. Rate 0 is flat."""
    low, width = np.repeat(edges[:-1], len(rates)), np.repeat(np.diff(edges), len(rates))
    rate = np.tile([rate or 1e-9 for rate in rates], len(edges) - 1)
    height = rate / np.expm1(rate) / width

    def logp(value, mixture):
        parts = pt.searchsorted(edges[1:-1], value, side="right")[:, None] * len(rates) + np.arange(len(rates))
        shares = pt.broadcast_to(mixture, (value.size, len(low)))[pt.arange(value.size)[:, None], parts]
        places = pt.clip((value[:, None] - pt.as_tensor(low)[parts]) / pt.as_tensor(width)[parts], 0, 1)
        densities = pt.exp(pt.as_tensor(rate)[parts] * places) * pt.as_tensor(height)[parts]
        return pt.log((shares * densities).sum(axis=-1))

    def random(mixture, rng=None, size=None):
        part = (np.cumsum(mixture, axis=-1)[..., :-1] < rng.random(size)[..., None]).sum(axis=-1)
        return low[part] + width[part] * np.log1p(rng.random(size) * np.expm1(rate[part])) / rate[part]

    return pm.CustomDist(name, mixture, logp=logp, random=random, signature="(n)->()", **options)
'''

NETWORK = '''

def network(observed=OBSERVED, size=1, tables=None):
    """The counted network, as `size` independent copies. A state is observed as its place in STATES."""
    tables = {{name: pt.as_tensor(table) for name, table in (tables or {all_tables}).items()}}

    def options(name):
        return {{"shape": size, "observed": np.full(size, observed[name]) if name in observed else None}}

    with pm.Model() as model:
{nodes}
    return model
'''


# Names that the generated functions use, which no node's variable may hide.
RESERVED = {"np", "pm", "pt", "model", "tables", "options", "observed", "size", "piecewise", "EDGES"}


@dataclass(frozen=True)
class Generated:
    source: str
    # Every CPT. Those too large to write out are loaded from an .npz file beside the source.
    tables: dict[str, np.ndarray]
    large: tuple[str, ...]


def value_names(distribution: Distribution) -> tuple[str, ...]:
    """The state that each value of the PyMC variable stands for. For a Bernoulli, 1 is the first state."""
    return distribution.states[::-1] if _is_bernoulli(distribution) else distribution.states


def observed_values(question: Question) -> dict[str, object]:
    """What is given, as the generated model takes it."""
    observed: dict[str, object] = {}
    for name, value in question.given.items():
        distribution = question.distributions[name]
        if distribution.node.kind == "bag":
            observed[name] = (distribution.encode([value]).codes - 1).tolist()
        else:
            observed[name] = value if distribution.node.continuous else value_names(distribution).index(str(value))
    return observed


def generate_network(
    network: Network, distributions: Mapping[str, Distribution], observed: Mapping[str, object] | None = None
) -> Generated:
    """The source of the nodes in `distributions`, which come parents first."""
    variables = variable_names(list(distributions))
    tables = {name: _table(network, distributions, name) for name in distributions}
    large = tuple(name for name, table in tables.items() if table.size > MAX_INLINE_CELLS)
    states = {name: value_names(each) for name, each in distributions.items() if each.node.kind != "bag"}
    edges = {name: f"np.array({literal(each.edges)})" for name, each in distributions.items() if each.edges}
    lines = [line for name in distributions for line in _node(network, distributions, name, variables)]
    inline = {name: f"np.array({_rounded(table)})" for name, table in tables.items() if name not in large}
    beside = ' | dict(zip(LARGE, np.load(Path(__file__).with_suffix(".npz")).values()))' if large else ""
    parts = [
        header("from pathlib import Path\n\n" if large else ""),
        _dictionary("STATES", {name: literal(names) for name, names in states.items()}),
        _dictionary("EDGES", edges) if edges else "",
        _dictionary("TABLES", inline),
        f"LARGE = {literal(large)}\n" if large else "",
        _dictionary("OBSERVED", {name: literal(value) for name, value in (observed or {}).items()}),
        PIECEWISE if any(isinstance(each, Mte) for each in distributions.values()) else "",
        NETWORK.format(all_tables=f"TABLES{beside}", nodes="\n".join(" " * 8 + line for line in lines)),
    ]
    return Generated("".join(parts), tables, large)


def header(imports: str = "") -> str:
    return HEADER.format(imports=imports)


def _is_bernoulli(distribution: Distribution) -> bool:
    return distribution.node.kind == "categorical" and len(distribution.states) == 2


def _table(network: Network, distributions: Mapping[str, Distribution], name: str) -> np.ndarray:
    own, parents = distributions[name], network.parents(name)
    table = own.moments if isinstance(own, Gaussian) else own.mixture if isinstance(own, Mte) else own.probabilities
    # Every parent has a value here, so the rows for unobserved parents are left out.
    rows = [slice(None, 0, -1) if _is_bernoulli(distributions[parent]) else slice(1, None) for parent in parents]
    return np.array(table[(*rows, 0 if _is_bernoulli(own) else slice(None))], np.float64)


def _node(
    network: Network, distributions: Mapping[str, Distribution], name: str, variables: Mapping[str, str]
) -> list[str]:
    own, label, variable = distributions[name], literal(name), variables[name]
    places = [
        f'pt.searchsorted(EDGES[{literal(parent)}][1:-1], {variables[parent]}, side="right")'
        if network.node(parent).continuous
        else variables[parent]
        for parent in network.parents(name)
    ]
    index = f"[{', '.join(places)}]" if places else ""
    row, options = f"tables[{label}]{index}", f"**options({label})"
    if own.node.kind == "bag":
        likelihood = f"pt.log(tables[{label}][..., observed[{label}]]).sum(axis=-1){index}"
        return [f"if observed.get({label}):", f"    pm.Potential({literal(variable)}, {likelihood})"]
    if isinstance(own, Gaussian):
        call = f"pm.Normal({literal(variable)}, mu={row}[..., 0], sigma={row}[..., 1]"
    elif isinstance(own, Mte):
        call = f"piecewise({literal(variable)}, {row}, EDGES[{label}], {literal(own.rates)}"
    else:
        call = f"pm.{'Bernoulli' if _is_bernoulli(own) else 'Categorical'}({literal(variable)}, p={row}"
    return [f"{variable} = {call}, {options})"]


def variable_names(names: Sequence[str]) -> dict[str, str]:
    variables: dict[str, str] = {}
    taken = {*RESERVED, *keyword.kwlist}
    for place, name in enumerate(names):
        variable = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")
        if not variable[:1].isalpha():
            variable = f"node_{place}"
        while variable in taken:
            variable += "_"
        taken.add(variable)
        variables[name] = variable
    return variables


def literal(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) and value.isprintable() else ascii(value)


def _rounded(table: np.ndarray) -> object:
    return [_rounded(row) for row in table] if table.ndim else float(f"{table:.12g}")


def _dictionary(name: str, entries: Mapping[str, str]) -> str:
    lines = "".join(f"\n    {literal(key)}: {value}," for key, value in entries.items())
    return f"\n{name} = {{{lines}{lines and chr(10)}}}\n"
