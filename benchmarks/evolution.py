"""Each search on data held out, beside hand-made settings and random search with as many evaluations.

python -m benchmarks.evolution CORPUS [matcher] [scale] [rules] [portal-rules] [features] [structure] [skeleton]
"""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import cache, partial
from operator import eq
from pathlib import Path
from random import Random
from statistics import fmean

import click
import numpy as np

from benchmarks.linkage_sets import clusters, from_corpus
from tagger.bayes.language.parser import read_graph
from tagger.bayes.network.cases import Case
from tagger.bayes.network.structure import Network, Node
from tagger.evolve.engine import Settings, evolve, random_search
from tagger.evolve.matchers.labels import fitness
from tagger.evolve.matchers.search import learn_from_truth
from tagger.evolve.networks import features, structure
from tagger.evolve.networks.searches import feature_search, structure_search
from tagger.evolve.networks.trial import Trial, try_graph
from tagger.evolve.rules import tabular
from tagger.evolve.rules.catalogue import Example, learn_rules
from tagger.links.matching.matcher import Matcher, Property
from tagger.shipped import GRAPHS
from tagger.tables.records import read_records
from tagger.tagging.rules import apply_rules
from tagger.tagging.vocabulary import shipped_vocabulary
from tagger.training.labelled import LabelledTable, read_labelled

Figures = Iterator[tuple[str, float]]

# Written from a look at a few records, and not tuned.
HAND_MADE = {
    "countries": [
        ("country", "levenshtein", 0.1, 0.93),
        ("capital", "levenshtein", 0.2, 0.7),
        ("area", "numeric", 0.1, 0.6),
    ],
    "papers": [("title", "levenshtein", 0.05, 0.9), ("authors", "dice", 0.3, 0.7), ("year", "exact", 0.05, 0.55)],
    "listings": [("title", "dice", 0.15, 0.9), ("description", "dice", 0.35, 0.85), ("tags", "dice", 0.45, 0.6)],
}
# Each node and its parents.
KNOWN_NETWORK = dict(zip("abcdegflhijk", ["", "", "ab", "c", "c", "", "eg", "", "f", "d", "hi", "jl"], strict=True))


def matcher(corpus: Path, rng: Random) -> Figures:
    for name, properties in HAND_MADE.items():
        whole = from_corpus(corpus, name)
        for label, data in ((name, whole), (f"{name} as one file", whole.as_one_file())):
            seen, unseen = data.halves(rng)
            problem, truth = seen.posed(rng)
            found = learn_from_truth(problem, truth, Settings(), rng)
            goal = partial(fitness, problem.candidates, truth.marks(problem.candidates, problem.sampled))
            evaluations = sum(stage.evaluations for stage in found.stages)
            by_hand = Matcher(0.7, tuple(Property(*each) for each in properties), one_to_one=bool(data.right))
            yield f"{label}: evolved, F1", unseen.f1(found.matcher)
            yield f"{label}: hand-made, F1", unseen.f1(by_hand)
            yield f"{label}: random, F1", unseen.f1(random_search(problem.species, goal, evaluations, rng))
        start = time.process_time()
        found = learn_from_truth(*whole.posed(rng), Settings(patience=100), rng)
        yield f"{name}: 100 x 100 on all the records, seconds", time.process_time() - start
        yield f"{name}: 100 x 100 on all the records, F1 on them", whole.f1(found.matcher)


def scale(corpus: Path, rng: Random) -> Figures:
    settings = learn_from_truth(*clusters(5_000, rng, range(1, 4)).posed(rng), Settings(), rng).matcher
    for records in (30_000, 300_000):
        data, start = clusters(records // 2, rng, range(1, 4)), time.process_time()
        yield f"{records:,} records: F1", data.f1(settings)
        yield f"{records:,} records: seconds", time.process_time() - start


def rules(corpus: Path, rng: Random) -> Figures:
    train, test = (read_records(corpus / "census" / f"{name}.csv") for name in ("train", "test"))
    start = time.process_time()
    problem = tabular.pose(train, "income", rng)
    stages = problem.search(tabular.SETTINGS, rng)
    yield "evolved, seconds", time.process_time() - start
    evaluations = sum(stage.evaluations for stage in stages)
    lucky = random_search(problem.species, problem.fitness(problem.cases.everyone), evaluations, rng)
    for name, genome in {"evolved": stages[-1].best, "random": lucky, "commonest value": ()}.items():
        yield f"{name}, accuracy", fmean(map(eq, problem.predict(genome, test), test["income"]))
    people = zip(test["marital-status"], test["education-num"], test["capital-gain"], test["income"], strict=True)
    hits = [
        ((status.startswith("Married") and int(schooling) >= 13) or int(gain) >= 5000) == (income == ">50K")
        for status, schooling, gain, income in people
    ]
    yield "hand-made, accuracy", fmean(hits)


def portal_rules(corpus: Path, rng: Random) -> Figures:
    """Each large portal learns its own categories from four fifths of its datasets."""
    portals = defaultdict(list)
    for line in (corpus / "topics" / "train.jsonl").read_bytes().splitlines():
        dataset = json.loads(line)
        texts = [dataset["title"], dataset["description"], *dataset["columns"]]
        portals[dataset["portal"]].append(Example((), texts, {dataset["category"]}))
    claims, claimed = [], []
    for examples in (rng.sample(each, len(each)) for each in portals.values() if len(each) >= 150):
        learnt = learn_rules(examples[len(examples) // 5 :], rng)
        for example in examples[: len(examples) // 5]:
            made = apply_rules(learnt, example.tags, example.texts)
            claims += [(claim.probability, claim.id in example.targets) for claim in made]
            claimed.append(bool(made))
    yield "share of datasets with a claim", fmean(claimed)
    yield "mean confidence", fmean(confidence for confidence, _ in claims)
    yield "precision", fmean(right for _, right in claims)


@cache
def labelled(corpus: Path, split: str) -> list[LabelledTable]:
    return read_labelled([corpus / "columns" / f"{split}.csv"], shipped_vocabulary())


@cache
def on_dev(corpus: Path, network: Network) -> Trial:
    return try_graph(network, labelled(corpus, "train"), labelled(corpus, "dev"), seed=0)


def graphs(pose: Callable, settings: Settings, corpus: Path, rng: Random) -> Figures:
    start = read_graph(GRAPHS / "columns.graph")
    search = pose(start, labelled(corpus, "train"), rng)
    found = search.run(settings, rng)
    click.echo(", ".join(search.describe(found.best)), err=True)
    evolved, lucky = search.network_of(found.best), search.at_random(found.evaluations, rng)
    for name, network in {"hand-made": start, "evolved": evolved, "random": lucky}.items():
        for figure, value in asdict(on_dev(corpus, network)).items():
            yield f"{name}, {figure}", value


def skeleton(corpus: Path, rng: Random) -> Figures:
    numbers, values = np.random.default_rng(rng.getrandbits(32)), {}
    for name, parents in KNOWN_NETWORK.items():
        chance = 0.1 + 0.8 * np.mean([values[parent] for parent in parents], axis=0) if parents else 0.5
        values[name] = numbers.random(5000) < chance
    cases = [Case(dict(zip(values, map(str, row), strict=True))) for row in zip(*values.values(), strict=True)]
    problem = structure.StructureProblem(Network(tuple(map(Node, sorted(values)))), cases, rng)
    found = evolve(problem.species, problem.fitness, structure.SETTINGS, rng)
    lucky = random_search(problem.species, problem.fitness, found.evaluations, rng)
    true = {frozenset((name, parent)) for name, parents in KNOWN_NETWORK.items() for parent in parents}
    for name, dag in {"evolved": found.best, "random": lucky}.items():
        edges = {frozenset(edge.split(" -> ")) for edge in problem.edges(dag)}
        yield f"{name}, edges missed of {len(true)}", len(true - edges)
        yield f"{name}, edges too many", len(edges - true)


PARTS: dict[str, Callable[[Path, Random], Figures]] = {
    "matcher": matcher,
    "scale": scale,
    "rules": rules,
    "portal-rules": portal_rules,
    "features": partial(graphs, partial(feature_search, keep=None), features.SETTINGS),
    "structure": partial(graphs, structure_search, structure.SETTINGS),
    "skeleton": skeleton,
}


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--runs", default=5)
def main(corpus: Path, parts: tuple[str, ...], runs: int) -> None:
    for part in parts or PARTS:
        results = defaultdict(list)
        for seed in range(runs):
            for name, figure in PARTS[part](corpus, Random(seed)):
                results[name].append(figure)
        for name, figures in results.items():
            click.echo(f"{part:13} {name:55} {fmean(figures):8.4f}  ({min(figures):.4f} to {max(figures):.4f})")


if __name__ == "__main__":
    main()
