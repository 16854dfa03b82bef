"""A classifier on disk: its graph, a JSON index, and the non-zero cells of its arrays. Nothing is pickled."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path

import msgspec
import numpy as np

from tagger.bayes.classifier.families import Families
from tagger.bayes.classifier.inference import Classifier, Provenance, Weights
from tagger.bayes.language.writer import write_graph
from tagger.bayes.network.distributions.kinds import KINDS
from tagger.bayes.network.structure import Network
from tagger.errors import AutotagError
from tagger.formats import check_version

VERSION = 1
GRAPH, INDEX, PLACES, VALUES = "network.graph", "classifier.json", "places.npy", "values.npy"


@dataclass(frozen=True)
class _Versioned:
    version: int


@dataclass(frozen=True)
class _Index(_Versioned):
    # The graph as parsed, so that loading needs no parser, and the digest of the text that it stands for.
    network: Network
    graph_digest: str
    states: dict[str, tuple[str, ...]]
    edges: dict[str, tuple[float, ...]]
    # For each array: its shape, and how many of its cells are stored.
    arrays: dict[str, tuple[tuple[int, ...], int]]
    provenance: Provenance | None = None


def save_classifier(classifier: Classifier, folder: Path) -> None:
    families = classifier.families
    arrays = {
        "transitions": families.transitions,
        **{f"counts/{name}": distribution.counts for name, distribution in families.distributions.items()},
        **{f"softmax/{name}": array for name, array in families.coefficients.items()},
        **{f"weights/{name}": array for name, array in vars(classifier.weights).items()},
        **{f"local/{name}": array for name, array in vars(classifier.local_weights).items()},
    }
    places = {name: np.flatnonzero(array) for name, array in arrays.items()}
    graph = write_graph(classifier.network)
    index = _Index(
        VERSION,
        classifier.network,
        _digest(graph),
        {name: distribution.states for name, distribution in families.distributions.items()},
        {name: distribution.edges for name, distribution in families.distributions.items()},
        {name: (array.shape, len(places[name])) for name, array in arrays.items()},
        classifier.provenance,
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / GRAPH).write_text(graph, encoding="utf-8")
    np.save(folder / PLACES, np.concatenate(list(places.values())).astype("<u4"))
    np.save(folder / VALUES, np.concatenate([arrays[name].ravel()[at] for name, at in places.items()]).astype("<f4"))
    (folder / INDEX).write_bytes(msgspec.json.encode(index))


def load_classifier(folder: Path) -> Classifier:
    try:
        text = (folder / INDEX).read_bytes()
        check_version(folder, msgspec.json.decode(text, type=_Versioned).version, VERSION)
        index = msgspec.json.decode(text, type=_Index)
        if _digest((folder / GRAPH).read_text(encoding="utf-8")) != index.graph_digest:
            raise AutotagError(f"{folder / GRAPH} was edited after training. Train a new model with it as --graph.")
        return _assembled(index, _arrays(index, np.load(folder / PLACES), np.load(folder / VALUES)))
    except (OSError, EOFError, ValueError, LookupError, msgspec.DecodeError) as error:
        raise AutotagError(f"{folder} is not a whole model: {error}") from error


def _digest(graph: str) -> str:
    return hashlib.sha256(graph.encode()).hexdigest()[:16]


def _arrays(index: _Index, places: np.ndarray, values: np.ndarray) -> dict[str, np.ndarray]:
    arrays, start = {}, 0
    for name, (shape, count) in index.arrays.items():
        flat = np.zeros(math.prod(shape), np.float32)
        flat[places[start : start + count]] = values[start : start + count]
        arrays[name] = flat.reshape(shape)
        start += count
    return arrays


def _assembled(index: _Index, arrays: Mapping[str, np.ndarray]) -> Classifier:
    distributions = {
        node.name: KINDS[node.kind](
            node, index.states[node.name], index.edges[node.name], arrays[f"counts/{node.name}"]
        )
        for node in index.network.nodes
    }
    coefficients = {
        name.removeprefix("softmax/"): array for name, array in arrays.items() if name.startswith("softmax/")
    }
    families = Families(index.network, index.network.target or "", distributions, coefficients, arrays["transitions"])
    weights, local = (Weights(*(arrays[f"{part}/{f.name}"] for f in fields(Weights))) for part in ("weights", "local"))
    return Classifier(families, weights, local, index.provenance)
