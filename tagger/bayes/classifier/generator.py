"""Writes a classifier as PyMC source: the model that tags, and the model whose weights training samples.

Each node and edge of the graph is a line of the source, so the model is given only what was observed.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from tagger.bayes.classifier.families import NEIGHBOURS, VETO, Families
from tagger.bayes.classifier.inference import Classifier
from tagger.bayes.classifier.neighbours import affinities
from tagger.bayes.network.cases import Evidence
from tagger.bayes.network.distributions.continuous import Gaussian, Mte, as_numbers
from tagger.bayes.network.generator import literal, variable_names

NODES = '''
def state(name):
    """An observed node: each case's place in its states, from 1. It is 0 where the node was not observed."""
    return pm.Data(name, np.zeros(1, "int64"))


def number(name, edges):
    """A continuous node: each case's range, numbered like states, and its value."""
    value = pm.Data(name, np.zeros(1))
    seen = ~(pt.isnan(value) | pt.isinf(value))
    value = pt.switch(seen, value, 0)
    return (pt.searchsorted(edges[1:-1], value, side="right") + 1) * seen, value


def bag(name):
    """A bag of words: for each known word of each case, the case, the word, and what it counts for."""
    return state(f"{name} cases"), state(f"{name} words"), pm.Data(f"{name} amounts", np.zeros(1))


def over_words(table, words, zeros):
    cases, codes, amounts = words
    return zeros[cases].inc(table[codes] * amounts[:, None])


def counted(table, parents, code):
    return pt.switch(code[:, None] > 0, pt.log(table[(*parents, code - 1)]), 0)


def gaussian(table, parents, code, value):
    moments = table[(*parents, code * 0)]
    return pm.logp(pm.Normal.dist(moments[:, 0], moments[:, 1]), value[:, None]) * (code[:, None] > 0)


def exponentials(table, parents, code, value, edges, rates):
    rates = np.array([rate or 1e-9 for rate in rates])
    place = pt.clip((value - edges[code - 1]) / (edges[code] - edges[code - 1]), 0, 1)
    densities = pt.exp(place[:, None] * rates) * (rates / np.expm1(rates))
    return pt.log((table[(*parents, code - 1)] * densities[:, :, None]).sum(axis=1)) * (code[:, None] > 0)


def relative(term, veto=np.inf):
    return pt.maximum(term - term.max(axis=1, keepdims=True), -veto)


def log_odds(terms, draws):
    """Cases by draws by classes. A draw is the families' weights, then the classes' biases."""
    return pt.matmul(draws[:, : len(terms)], pt.stack(terms, axis=1)) + draws[:, len(terms) :]
'''

CHAIN = '''

def messages(beliefs, starts, affinity):
    """What the earlier cases of its plate say of each case."""

    def step(own, start, before):
        message = pt.switch(start, 1, before @ affinity / before.sum())
        return message * own, message

    (_, arriving), _ = pytensor.scan(step, [beliefs, starts], [beliefs[0], None])
    return pt.log(arriving)
'''

TARGET = '''

def target_model(tables, trials):
    """Tagging: each case's target, sampled `trials` times under each posterior draw of the weights."""
    tables = {{name: pytensor.shared(table, borrow=True) for name, table in tables.items()}}
    with pm.Model() as model:
        starts = pm.Data("(starts)", np.ones(1, "int64"))
        zeros = pt.zeros((starts.size, len(CLASSES)))
{lines}
        chances = pm.Deterministic("(chances)", pm.math.softmax(log_odds(terms, tables["(draws)"]), axis=-1))
        pm.Multinomial("(target)", n=trials, p=chances)
    return model


def weights_model(terms, candidates, importance, prior_mean, prior_precision):
    """Training: what counts cannot give. `terms` is cases by candidates by FAMILIES, the right class first."""
    with pm.Model() as model:
        weights = pm.MvNormal("weights", mu=prior_mean, tau=prior_precision)
        weight, bias = weights[: len(FAMILIES)], weights[len(FAMILIES) :]
        # The categorical likelihood, written as each rival's odds against the right class, which is much quicker.
        leads = (terms[:, 1:] - terms[:, :1]).swapaxes(0, 1).reshape(-1, len(FAMILIES))
        odds = pt.dot(leads, weight).reshape((-1, len(terms))) + bias[candidates.T[1:]] - bias[candidates[:, 0]]
        pm.Potential("labels", -pt.dot(importance, pt.log1p(pt.exp(odds).sum(axis=0))))
    return model
'''


def generate_classifier(families: Families) -> str:
    """Source that follows the generator's header. `target_model` takes `classifier_tables`."""
    chained = families.network.chained
    names = families.names + (NEIGHBOURS if chained else ())
    lines = "\n".join(" " * 8 + line for line in _lines(families))
    constants = f"\nFAMILIES = {literal(names)}\nCLASSES = {literal(families.classes)}\n\n"
    return constants + NODES + (CHAIN if chained else "") + TARGET.format(lines=lines)


def classifier_tables(classifier: Classifier) -> dict[str, np.ndarray]:
    """The CPTs, coefficients and draws, each with the classes along its last axis."""
    families = classifier.families
    tables = {
        "(draws)": classifier.weights.draws,
        "(local)": classifier.local_weights.mode[None],
        "(affinity)": affinities(families.transitions, families.shares),
        f"P {families.target}": families.distributions[families.target].probabilities,
        **{f"P {name}": _child_table(families, name) for name in families.children},
        **{f"softmax {name}": families.coefficients[name] for name in families.inputs},
        **{f"edges {name}": np.array(each.edges) for name, each in families.distributions.items() if each.edges},
    }
    if families.inputs:
        tables["(intercepts)"] = families.coefficients[families.target][0]
    return {name: np.ascontiguousarray(table, np.float64) for name, table in tables.items()}


def observed_data(families: Families, evidence: Sequence[Evidence], lengths: Sequence[int]) -> dict[str, np.ndarray]:
    """Cases as the data of `target_model`."""
    data = {"(starts)": np.isin(np.arange(len(evidence)), np.cumsum([0, *lengths])).astype(np.int64)}
    for name, variable in _variables(families).items():
        distribution, values = families.distributions[name], [case.get(name) for case in evidence]
        if distribution.node.continuous:
            data[variable] = as_numbers(name, values)
        elif distribution.node.kind == "bag":
            encoded = distribution.encode(values)
            data[f"{variable} cases"], data[f"{variable} words"] = encoded.owners, encoded.codes
            data[f"{variable} amounts"] = encoded.numbers.astype(np.float64)
        else:
            data[variable] = distribution.encode(values).codes
    return data


def _variables(families: Families) -> dict[str, str]:
    """The endings keep nodes apart from the source's own names."""
    observed = [name for name in families.distributions if name != families.target]
    return {name: f"{variable}_node" for name, variable in variable_names(observed).items()}


def _lines(families: Families) -> Iterator[str]:
    network, variables = families.network, _variables(families)
    for name, variable in variables.items():
        if network.node(name).continuous:
            yield f"{variable}, {variable}_value = number({literal(variable)}, {_table('edges', name)})"
        else:
            yield f"{variable} = {'bag' if network.node(name).kind == 'bag' else 'state'}({literal(variable)})"
    parents = [variables[parent] for parent in network.parents(families.target)]
    given = f"[{', '.join(parents)}]" if parents else ""
    yield f"terms = [relative(zeros + pt.log({_table('P', families.target)}{given}), {VETO})]"
    for name in families.children:
        yield f"terms.append(relative({_likelihood(families, name, variables)}, {VETO}))"
    if families.inputs:
        yield 'softmax = zeros + tables["(intercepts)"]'
        for name in families.inputs:
            table, variable = _table("softmax", name), variables[name]
            is_bag = network.node(name).kind == "bag"
            yield f"softmax += over_words({table}, {variable}, zeros)" if is_bag else f"softmax += {table}[{variable}]"
        yield "terms.append(relative(softmax))"
    if network.chained:
        yield 'beliefs = pm.math.softmax(log_odds(terms, tables["(local)"])[:, 0], axis=-1)'
        yield 'terms.append(messages(beliefs, starts, tables["(affinity)"]))'
        yield 'terms.append(messages(beliefs[::-1], pt.roll(starts, -1)[::-1], tables["(affinity)"].T)[::-1])'


def _likelihood(families: Families, name: str, variables: Mapping[str, str]) -> str:
    own, table, variable = families.distributions[name], _table("P", name), variables[name]
    if own.node.kind == "bag":
        return f"over_words({table}, {variable}, zeros)"
    start = f"{table}, [{', '.join(variables[parent] for parent in families.network.parents(name)[:-1])}], {variable}"
    if isinstance(own, Gaussian):
        return f"gaussian({start}, {variable}_value)"
    if isinstance(own, Mte) and own.node.kind == "mte":
        return f"exponentials({start}, {variable}_value, {_table('edges', name)}, {literal(own.rates)})"
    return f"counted({start})"


def _child_table(families: Families, name: str) -> np.ndarray:
    own = families.distributions[name]
    if own.node.kind == "bag":
        return np.vstack([np.zeros(len(families.classes)), np.log(own.probabilities[1:]).T])
    if isinstance(own, Gaussian):
        return np.expand_dims(np.swapaxes(own.moments[..., 1:, :], -1, -2), -3)
    if isinstance(own, Mte) and own.node.kind == "mte":
        mixture = own.mixture[..., 1:, :]
        return np.moveaxis(mixture.reshape(*mixture.shape[:-1], len(own.states), -1), -3, -1)
    return np.swapaxes(own.probabilities[..., 1:, :], -1, -2)


def _table(kind: str, name: str) -> str:
    return f"tables[{literal(f'{kind} {name}')}]"
