"""What a query asks of a network, checked once for both engines."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from tagger.bayes.network.cases import Evidence, Value
from tagger.bayes.network.distributions.base import Distribution
from tagger.bayes.network.structure import Network
from tagger.errors import AutotagError

IMPOSSIBLE = "What is given cannot happen in this network: its probability is 0."

# Node -> state -> probability. A continuous node's states are its ranges.
Answer = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Question:
    network: Network
    # Only the nodes that bear on the answer, parents first.
    distributions: Mapping[str, Distribution]
    asked: tuple[str, ...]
    given: Evidence

    def code(self, name: str) -> int:
        """The place of a given node's state or range, from 0."""
        return int(self.distributions[name].encode([self.given[name]]).codes[0]) - 1


def pose(
    network: Network, distributions: Mapping[str, Distribution], asked: Sequence[str], given: Evidence
) -> Question:
    """Values may be typed as text: a number for a continuous node, and words between commas for a bag."""
    check_nodes(network, [*asked, *given])
    for name in asked:
        if network.node(name).kind == "bag":
            raise AutotagError(f"{name} is a bag of words. It can be given, but not asked for.")
    linked = {name for node in network.nodes if node.parents for name in (node.name, *node.parents)}
    if network.softmax and (loose := [name for name in given if name in network.softmax.inputs and name not in linked]):
        raise AutotagError(f"{loose[0]} has no edge, so it cannot be given: only the softmax sees it, in whole cases.")
    relevant = {name: distributions[name] for name in network.ancestors(*asked, *given)}
    check_known(relevant)
    values = {name: _typed(relevant[name], value) for name, value in given.items()}
    return Question(network, relevant, tuple(asked), values)


def check_nodes(network: Network, names: Sequence[str]) -> None:
    for name in names:
        if name not in network:
            raise AutotagError(f"The graph has no node {name!r}.{_hint(name, [node.name for node in network.nodes])}")


def check_known(distributions: Mapping[str, Distribution]) -> None:
    for name, distribution in distributions.items():
        if not distribution.counts.any():
            raise AutotagError(
                f"Nothing is known of {name}. Give its rows, --cases, or a --model trained on this graph."
            )


def _typed(distribution: Distribution, value: Value) -> Value:
    node, states = distribution.node, distribution.states
    if node.kind == "bag":
        return value if isinstance(value, tuple) else tuple(word.strip() for word in str(value).split(","))
    if node.continuous:
        try:
            if math.isfinite(number := float(str(value))):
                return number
        except ValueError:
            pass
        raise AutotagError(f"{node.name} is continuous, so it needs a number, not {value!r}.")
    alike = [state for state in states if state.casefold() == str(value).casefold()]
    if value not in states and len(alike) != 1:
        raise AutotagError(f"{node.name} has no state {value!r}.{_hint(str(value), states)}")
    return value if value in states else alike[0]


def _hint(word: str, known: Sequence[str]) -> str:
    if len(known) <= 15:
        return f" It has {', '.join(known)}."
    return "".join(f" Did you mean {close!r}?" for close in get_close_matches(word, known, 1))
