"""The CPT learner: finds each node's states, ranges or words in the cases, and counts."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from tagger.bayes.network.cases import Case
from tagger.bayes.network.cuts import class_edges, density_edges, halved
from tagger.bayes.network.distributions.base import Distribution, Encoded
from tagger.bayes.network.distributions.continuous import as_numbers, range_names
from tagger.bayes.network.distributions.kinds import KINDS
from tagger.bayes.network.structure import Network, Node
from tagger.errors import AutotagError

MAX_CPT_CELLS = 20_000_000

Distributions = Mapping[str, Distribution]


def learn(
    network: Network,
    cases: Sequence[Case],
    *,
    base: Distributions | None = None,
    extra_states: Mapping[str, Collection[str]] | None = None,
) -> dict[str, Distribution]:
    """Count the cases, on top of `base` if there is one. `extra_states` are kept even if no case has them."""
    weights = np.array([case.weight for case in cases])
    groups = [None if case.invented else case.group for case in cases]
    learnt: dict[str, Distribution] = {}
    encoded: dict[str, Encoded] = {}
    # Ranges are cut to tell the target's states apart, so those are needed first.
    targets = None
    if network.target:
        targets = np.unique([case.label or "" for case in cases], return_inverse=True)[1]
    for name in network.ancestors(*(node.name for node in network.nodes)):
        node, parents = network.node(name), network.parents(name)
        values = [case.label if name == network.target else case.evidence.get(name) for case in cases]
        shape = [len(learnt[parent].states) + 1 for parent in parents]
        if math.prod(shape) > MAX_CPT_CELLS:
            raise _too_large(name)
        rows = cpt_rows([encoded[parent] for parent in parents], shape, len(cases))
        earlier = base[name] if base else None
        if earlier and node.continuous:
            empty = earlier
        elif node.continuous:
            empty = _cut(node, values, rows, targets)
        else:
            found = _words(node, values, groups, earlier is None) if node.kind == "bag" else _states(node, values)
            states = [*(earlier.states if earlier else node.states), *(extra_states or {}).get(name, ()), *found]
            empty = KINDS[node.kind](node, tuple(dict.fromkeys(states)), counts=np.zeros(len(set(states))))
        if math.prod(shape) * empty.width > MAX_CPT_CELLS:
            raise _too_large(name)
        encoded[name] = empty.encode(values)
        counts = empty.tally(encoded[name], rows, weights, math.prod(shape))
        counts = counts.astype(np.float64).reshape(*shape, empty.width)
        if earlier:
            counts += grown(earlier.counts, counts.shape)
        learnt[name] = replace(empty, counts=_with_given_rows(network, node, counts, learnt, earlier is None))
    return learnt


def cpt_rows(parents: Sequence[Encoded], shape: Sequence[int], size: int) -> np.ndarray:
    return np.ravel_multi_index([parent.codes for parent in parents], shape) if parents else np.zeros(size, np.intp)


def grown(array: np.ndarray, shape: Sequence[int]) -> np.ndarray:
    """With zeros for the states that have been added since."""
    return np.pad(array, [(0, new - old) for new, old in zip(shape, array.shape, strict=True)])


def _too_large(name: str) -> AutotagError:
    return AutotagError(f"The CPT of {name} would have over {MAX_CPT_CELLS:,} cells. Give it fewer parents.")


def _states(node: Node, values: Sequence[Any]) -> list[str]:
    found = set(values) - {None}
    if not all(isinstance(state, str) for state in found):
        raise AutotagError(f"The node {node.name} is categorical, but not all of its values are names of states.")
    if node.states and (strangers := sorted(found - set(node.states))):
        raise AutotagError(f"{strangers[0]!r} is not a state of {node.name}, which has {', '.join(node.states)}.")
    return sorted(found)


def _words(node: Node, values: Sequence[Any], groups: Sequence[str | None], first_fit: bool) -> list[str]:
    if not all(isinstance(value, tuple | list | None) for value in values):
        raise AutotagError(f"The node {node.name} is a bag, but not all of its values are lists of words.")
    uses = Counter(chain.from_iterable(set(bag) for bag in values if bag))
    # An update is a few cases, each chosen to teach something, so one use is enough there.
    kept = [word for word, count in uses.items() if count >= (node.min_cases if first_fit else 1)]
    if node.min_groups > 1:
        by_group: dict[str, set[str]] = defaultdict(set)
        for group, bag in zip(groups, values, strict=True):
            if group is not None:
                by_group[group].update(bag or ())
        users = Counter(chain.from_iterable(by_group.values()))
        kept = [word for word in kept if users[word] >= node.min_groups]
    return sorted(kept)


def _cut(node: Node, values: Sequence[Any], rows: np.ndarray, targets: np.ndarray | None) -> Distribution:
    numbers = as_numbers(node.name, values)
    seen = np.isfinite(numbers)
    edges = density_edges(numbers[seen], rows[seen]) if targets is None else class_edges(numbers[seen], targets[seen])
    if node.kind == "mte":
        edges = halved(edges, numbers[seen])
    return KINDS[node.kind](node, range_names(edges), edges)


def _with_given_rows(
    network: Network, node: Node, counts: np.ndarray, learnt: Distributions, first_fit: bool
) -> np.ndarray:
    for row in node.rows:
        given = dict(zip(node.parents, row.parent_states, strict=True))
        place = tuple(learnt[parent].states.index(given[parent]) + 1 for parent in network.parents(node.name))
        if not row.counted:
            counts[place] = row.numbers
        elif first_fit:
            counts[place] += row.numbers
    # Given probabilities stay exact. Counts are many, and single precision holds them well enough.
    return counts if node.rows else counts.astype(np.float32)
