"""Exact inference on any network, by variable elimination."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from tagger.bayes.network.distributions.continuous import Continuous
from tagger.bayes.network.query import IMPOSSIBLE, Answer, Question
from tagger.errors import AutotagError

MAX_FACTOR_CELLS = 20_000_000


@dataclass(frozen=True)
class Factor:
    nodes: tuple[str, ...]
    # Logarithms, since a long bag of words or a far value would underflow as a probability.
    logs: np.ndarray


def exact_answer(question: Question) -> Answer:
    with np.errstate(divide="ignore"):
        factors = [_factor(question, name) for name in question.distributions]
    return {name: _marginal(question, factors, name) for name in question.asked}


def _factor(question: Question, name: str) -> Factor:
    distribution, parents = question.distributions[name], question.network.parents(name)
    observed_parents = (slice(1, None),) * len(parents)
    if name not in question.given:
        nodes, logs = (*parents, name), np.log(distribution.probabilities[observed_parents])
    elif distribution.node.kind == "bag":
        codes = distribution.encode([question.given[name]]).codes
        nodes, logs = parents, np.log(distribution.probabilities[observed_parents][..., codes - 1]).sum(axis=-1)
    elif isinstance(distribution, Continuous):
        others = distribution.counts.shape[:-2]
        encoded = distribution.encode([question.given[name]] * math.prod(others))
        logs = distribution.log_likelihood(encoded, np.arange(math.prod(others))).astype(np.float64)
        nodes, logs = parents, logs.reshape(*others, -1)[observed_parents[:-1]] if parents else logs[0, 0]
    else:
        nodes, logs = parents, np.log(distribution.probabilities[observed_parents][..., question.code(name)])
    fixed = tuple(question.code(node) if node in question.given else slice(None) for node in nodes)
    return Factor(tuple(node for node in nodes if node not in question.given), np.asarray(logs)[fixed])


def _marginal(question: Question, factors: Sequence[Factor], asked: str) -> dict[str, float]:
    sizes = {name: len(distribution.states) for name, distribution in question.distributions.items()}
    neighbours: dict[str, set[str]] = {}
    for factor in factors:
        for node in factor.nodes:
            neighbours.setdefault(node, set()).update(factor.nodes)
    hidden = [node for node in neighbours if node != asked]
    while hidden:
        node = min(hidden, key=lambda candidate: math.prod(map(sizes.__getitem__, neighbours[candidate])))
        hidden.remove(node)
        joined = _product([factor for factor in factors if node in factor.nodes], sizes)
        rest = tuple(other for other in joined.nodes if other != node)
        summed = Factor(rest, np.asarray(logsumexp(joined.logs, axis=joined.nodes.index(node))))
        factors = [*(factor for factor in factors if node not in factor.nodes), summed]
        for other in rest:
            neighbours[other] = (neighbours[other] | set(rest)) - {node}
    logs = _product(factors, sizes).logs
    if logs.max() == -np.inf:
        raise AutotagError(IMPOSSIBLE)
    shares = np.eye(sizes[asked])[question.code(asked)] if asked in question.given else np.exp(logs - logsumexp(logs))
    return dict(zip(question.distributions[asked].states, shares.tolist(), strict=True))


def _product(factors: Sequence[Factor], sizes: dict[str, int]) -> Factor:
    nodes = tuple(dict.fromkeys(node for factor in factors for node in factor.nodes))
    if math.prod(sizes[node] for node in nodes) > MAX_FACTOR_CELLS:
        raise AutotagError("This network is too densely connected for exact inference. Use the pymc engine.")
    logs = np.zeros([sizes[node] for node in nodes])
    for factor in factors:
        aligned = factor.logs.transpose(np.argsort([nodes.index(node) for node in factor.nodes]).tolist())
        logs += aligned.reshape([sizes[node] if node in factor.nodes else 1 for node in nodes])
    return Factor(nodes, logs)
