"""The PyMC engine for any network: importance sampling from the generated model.

Changing one variable at a time mixes badly wherever a CPT has a zero, as the sprinkler's has. So whole copies of the
network are drawn at once with the given nodes held fixed, and each is weighted by its probability.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from tagger.bayes.network.generator import generate_network, observed_values, value_names, variable_names
from tagger.bayes.network.query import Answer, Question
from tagger.bayes.network.runtime import load_source, pymc_session
from tagger.errors import AutotagError

# With this many effective samples, a probability's standard error is at most 0.0011.
EFFECTIVE_SAMPLES = 200_000
FEWEST_EFFECTIVE_SAMPLES = 2_500
BATCH, MAX_BATCHES = 25_000, 60
# The share of each drawn state that is uniform, so that states which the evidence makes likely are tried too.
EXPLORATION = 0.1


def sampled_answer(question: Question, seed: int = 0, effective_samples: int = EFFECTIVE_SAMPLES) -> Answer:
    draw = _compiled(question, seed)
    log_weights = np.empty(0)
    values: list[Mapping[str, np.ndarray]] = []
    effective = 0.0
    while effective < effective_samples and len(values) < MAX_BATCHES:
        drawn, logs = draw()
        values.append({name: drawn[name] for name in question.asked if name in drawn})
        log_weights = np.concatenate([log_weights, logs])
        if log_weights.max() > -np.inf:
            weights = np.exp(log_weights - log_weights.max())
            effective = weights.sum() ** 2 / (weights @ weights)
    if effective < min(FEWEST_EFFECTIVE_SAMPLES, effective_samples):
        raise AutotagError("What is given is impossible, or too unlikely to sample. The exact engine can tell which.")
    return {name: _marginal(question, name, values, weights / weights.sum()) for name in question.asked}


def _compiled(question: Question, seed: int) -> Callable[[], tuple[dict[str, np.ndarray], np.ndarray]]:
    observed = observed_values(question)
    generated = generate_network(question.network, question.distributions, observed)
    variables = variable_names(list(question.distributions))
    scalars = [name for name, each in question.distributions.items() if each.node.kind != "bag"]
    hidden = [name for name in scalars if name not in observed]
    exploring = {name: _explored(question, name, table) for name, table in generated.tables.items()}
    with pymc_session() as pm:
        network = load_source(generated.source).network
        posterior = network(size=BATCH, tables=generated.tables).compile_logp(sum=False)
        proposal: Any = network({}, BATCH, exploring)
        if fixed := {variables[name]: observed[name] for name in scalars if name in observed}:
            proposal = pm.do(proposal, {key: np.full(BATCH, value) for key, value in fixed.items()})
        sample = pm.compile([], [proposal[variables[name]] for name in hidden], random_seed=seed)
        proposed = proposal.compile_logp(sum=False)

    def draw() -> tuple[dict[str, np.ndarray], np.ndarray]:
        drawn = dict(zip(hidden, sample() or (), strict=True))
        point = {variables[name]: value for name, value in drawn.items()}
        with np.errstate(all="ignore"):
            return drawn, np.zeros(BATCH) + sum(posterior(point) or ()) - sum(proposed(point) or ())

    return draw


def _explored(question: Question, name: str, table: np.ndarray) -> np.ndarray:
    distribution = question.distributions[name]
    if distribution.node.kind == "gaussian" or not question.given:
        return table
    options = table.shape[-1] if table.ndim > len(distribution.node.parents) else 2
    return (1 - EXPLORATION) * table + EXPLORATION / options


def _marginal(
    question: Question, name: str, values: list[Mapping[str, np.ndarray]], weights: np.ndarray
) -> dict[str, float]:
    distribution = question.distributions[name]
    if name in question.given:
        return {state: float(place == question.code(name)) for place, state in enumerate(distribution.states)}
    drawn = np.concatenate([batch[name] for batch in values])
    places = np.searchsorted(distribution.edges[1:-1], drawn, side="right") if distribution.node.continuous else drawn
    shares = dict(zip(value_names(distribution), np.bincount(places, weights, len(distribution.states)), strict=True))
    return {state: float(shares[state]) for state in distribution.states}
