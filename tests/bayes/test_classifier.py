from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB

from tagger.bayes.classifier.engines import predict
from tagger.bayes.classifier.families import Families
from tagger.bayes.classifier.folds import assign_folds
from tagger.bayes.classifier.generator import generate_classifier
from tagger.bayes.classifier.inference import Weights
from tagger.bayes.classifier.neighbours import affinities, messages
from tagger.bayes.classifier.reasons import heaviest_terms
from tagger.bayes.classifier.storage import load_classifier, save_classifier
from tagger.bayes.classifier.target_sampler import sample_targets
from tagger.bayes.classifier.training import train
from tagger.bayes.drawing import network_figure
from tagger.bayes.figures import save_figure
from tagger.bayes.language.parser import parse_graph
from tagger.bayes.network.cases import Case, plate_lengths
from tagger.bayes.network.elimination import exact_answer
from tagger.bayes.network.query import pose

FRUITS = ("apple", "banana", "cherry")
NODES = """plate basket {
  node fruit, colour, colour_again, noise: categorical
  node size: gaussian
  node length: mte
  node words: bag(weighting = presence)
"""
COUNTED = "fruit -> colour, colour_again, noise, size, length, words\n"


def graph(edges):
    return parse_graph(f"{NODES}{edges}\n}}\ntarget fruit")


WHOLE = graph(COUNTED + "previous fruit -> fruit\nsoftmax fruit <- *")


def baskets(count, seed):
    """Fruits come in runs. `colour_again` repeats `colour`, which makes plain counting overconfident."""
    rng = np.random.default_rng(seed)
    cases = []
    for basket in range(count):
        kind = rng.integers(3)
        for _ in range(6):
            kind = kind if rng.random() < 0.8 else rng.integers(3)
            colour = ("green", "yellow", "red")[kind if rng.random() < 0.6 else rng.integers(3)]
            words = (("crisp", "peel", "stone")[kind], "fresh") if rng.random() < 0.3 else ("fresh",)
            evidence = {"colour": colour, "colour_again": colour, "noise": str(rng.integers(4)), "words": words}
            evidence |= {"size": rng.normal(kind, 1.5), "length": rng.normal(kind == 1, 1.5)}
            cases.append(Case(evidence, FRUITS[kind], f"farm {basket % 12}", basket))
    return cases


CASES, UNSEEN = baskets(200, 0), baskets(300, 1)
TRUTH = np.array([FRUITS.index(case.label) for case in UNSEEN])


def trained(network, cases=CASES, **options):
    return train(network, cases, rng=np.random.default_rng(0), **{"sample": False, **options})


def predicted(classifier, cases=UNSEEN, **options):
    return predict(classifier, [case.evidence for case in cases], plate_lengths(cases), **options)


def accuracy(classifier):
    return (predicted(classifier).probabilities.argmax(axis=1) == TRUTH).mean()


@pytest.fixture(scope="module")
def classifier():
    return trained(WHOLE).classifier


@pytest.mark.parametrize("edges", [COUNTED + "colour -> size, noise, length", "colour, noise -> fruit -> size, words"])
def test_with_every_weight_1_it_is_the_counted_network(edges):
    learnt = trained(graph(edges)).classifier
    ones = np.array([1.0] * len(learnt.family_names) + [0.0] * len(FRUITS))
    plain = replace(learnt, weights=Weights(ones, np.eye(len(ones)), ones[None]))
    for case, answer in zip(UNSEEN[:10], predicted(plain, UNSEEN[:10]).probabilities, strict=True):
        expected = exact_answer(pose(plain.network, plain.families.distributions, ["fruit"], case.evidence))
        assert answer == pytest.approx(list(expected["fruit"].values()), abs=1e-4)


def with_weights(classifier, *weights):
    vector = np.array([*weights] + [0.0] * len(classifier.classes))
    return replace(classifier, weights=Weights(vector, np.eye(len(vector)), vector[None]))


def coded(cases):
    return np.array([[("green", "yellow", "red").index(c.evidence["colour"]), int(c.evidence["noise"])] for c in cases])


def test_the_counted_network_agrees_with_scikit_learn():
    network = parse_graph(
        "node fruit, colour, noise: categorical(smoothing = 0.001)\nfruit -> colour, noise\ntarget fruit"
    )
    ours = predicted(with_weights(trained(network).classifier, 1.0, 1.0, 1.0)).probabilities
    theirs = CategoricalNB(alpha=0.001).fit(coded(CASES), [case.label for case in CASES]).predict_proba(coded(UNSEEN))
    assert ours == pytest.approx(theirs, abs=1e-4)


def test_the_softmax_agrees_with_scikit_learn():
    def design(cases):
        colours, noises = coded(cases).T
        return np.column_stack([np.ones(len(cases)), np.eye(3)[colours], np.eye(4)[noises]])

    network = parse_graph("node fruit, colour, noise: categorical\nsoftmax fruit <- * (penalty = 50)\ntarget fruit")
    ours = predicted(with_weights(trained(network).classifier, 0.0, 1.0)).probabilities
    theirs = LogisticRegression(C=1 / 50, fit_intercept=False).fit(design(CASES), [case.label for case in CASES])
    assert ours == pytest.approx(theirs.predict_proba(design(UNSEEN)), abs=0.01)


@pytest.mark.slow
def test_training_recovers_the_planted_posterior():
    learnt = trained(graph("fruit -> colour, colour_again, size"), baskets(600, 2)).classifier
    colour = np.where(coded(UNSEEN)[:, :1] == np.arange(3), 0.6 + 0.4 / 3, 0.4 / 3)
    size = np.exp(-(((np.array([[case.evidence["size"]] for case in UNSEEN]) - np.arange(3)) / 1.5) ** 2) / 2)
    planted = colour * size / (colour * size).sum(axis=1, keepdims=True)
    assert np.abs(predicted(learnt).probabilities - planted).mean() < 0.02


def test_neighbours_messages_give_the_chains_exact_posterior():
    rng = np.random.default_rng(0)
    lengths = [3, 0, 1, 4]
    local, affinity = rng.dirichlet([1, 1, 1], 8), affinities(rng.integers(0, 50, (3, 3)), np.array([0.2, 0.3, 0.5]))
    beliefs = local * np.exp(messages(local, lengths, affinity).sum(axis=1))
    expected = np.zeros_like(local)
    for places in np.split(np.arange(8), np.cumsum(lengths)[:-1]):
        for states in map(list, product(range(3), repeat=len(places))):
            expected[places, states] += local[places, states].prod() * affinity[states[:-1], states[1:]].prod()
    assert beliefs / beliefs.sum(axis=1, keepdims=True) == pytest.approx(expected / expected.sum(axis=1, keepdims=True))


def test_each_kind_of_edge_changes_what_is_learnt(classifier):
    alone, counted, softmax = (trained(graph(edges)).classifier for edges in ("", COUNTED, "softmax fruit <- *"))
    assert accuracy(alone) < 0.45
    assert min(accuracy(counted), accuracy(softmax)) > 0.75
    assert accuracy(classifier) > max(accuracy(counted), accuracy(softmax)) + 0.05


def test_repeated_evidence_shares_one_weight_and_stays_calibrated():
    learnt = trained(graph(COUNTED)).classifier
    weights = dict(zip(learnt.family_names, learnt.weights.mode, strict=False))
    assert weights["colour"] + weights["colour_again"] == pytest.approx(1, abs=0.15)
    assert predicted(learnt).probabilities.max(axis=1).mean() == pytest.approx(accuracy(learnt), abs=0.025)


def test_labels_that_only_a_group_explains_are_not_predicted_for_it():
    cases = [Case({"words": (f"word {group}",)}, FRUITS[group % 3], str(group)) for group in range(30)] * 5
    assert trained(graph("fruit -> words\nsoftmax fruit <- words"), cases).held_out.max() < 0.55


def test_folds_split_no_group_and_hold_out_no_invented_case():
    cases = [*CASES, replace(CASES[0], invented=True)]
    folds = assign_folds(cases, 4, np.random.default_rng(0))
    assert len(set(zip((case.group for case in CASES), folds, strict=False))) == 12
    assert (set(folds[:-1]), folds[-1]) == ({0, 1, 2, 3}, -1)


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["exact", "pymc"])
def test_the_answer_does_not_depend_on_the_batch(classifier, engine):
    together, alone = (predicted(classifier, cases, engine=engine).draws for cases in (UNSEEN[:60], UNSEEN[12:18]))
    assert np.array_equal(together[12:18], alone)


@pytest.mark.slow
def test_pymc_samples_what_the_exact_engine_computes(classifier):
    exact, sampled = (predicted(classifier, UNSEEN[:120], engine=engine).probabilities for engine in ("exact", "pymc"))
    assert 0 < np.abs(exact - sampled).max() < 0.005


@pytest.mark.slow
def test_an_edited_edge_changes_the_source_the_drawing_and_both_engines_together(tmp_path):
    gaps = [replace(case, evidence=dict(list(case.evidence.items())[n % 7 :])) for n, case in enumerate(UNSEEN[:60])]
    seen = []
    for edges in (
        "fruit -> size, length, words",
        "noise -> fruit -> size, length, words, colour\ncolour -> size, length",
    ):
        learnt = trained(graph(edges)).classifier
        save_figure(network_figure(learnt.network), tmp_path / "graph.svg")
        exact, sampled = (predicted(learnt, gaps, engine=engine).probabilities for engine in ("exact", "pymc"))
        assert np.abs(exact - sampled).max() < 0.005
        seen.append((generate_classifier(learnt.families), (tmp_path / "graph.svg").read_text(), sampled))
    (source, drawing, answers), (new_source, new_drawing, new_answers) = seen
    assert ['counted(tables["P colour"]' in each for each in (source, new_source)] == [False, True]
    assert drawing != new_drawing
    assert np.abs(answers - new_answers).max() > 0.3


def test_the_pymc_engine_is_given_no_term(classifier, monkeypatch):
    expected = predicted(classifier, UNSEEN[:6]).probabilities
    monkeypatch.delattr(Families, "score")
    sampled = sample_targets(classifier, [case.evidence for case in UNSEEN[:6]], [6], 0)
    assert sampled.mean(axis=1) == pytest.approx(expected, abs=0.005)


@pytest.mark.slow
def test_nuts_converges_on_the_posterior(classifier):
    training = trained(WHOLE, sample=True)
    draws, spread = training.classifier.weights.draws, np.sqrt(np.diag(np.linalg.inv(classifier.weights.precision)))
    assert training.convergence.r_hat < 1.03
    assert np.abs((draws.mean(axis=0) - classifier.weights.mode) / spread).max() < 0.4
    assert (draws.std(axis=0) / spread).mean() == pytest.approx(1, abs=0.2)


def test_an_update_learns_a_new_class_and_keeps_what_was_sure(classifier, tmp_path):
    save_classifier(classifier, tmp_path)
    base = load_classifier(tmp_path)
    plums = [replace(case, evidence={**case.evidence, "words": ("plum",)}, label="plum", plate=None) for case in CASES]
    updated = trained(WHOLE, plums[:72:6], base=base).classifier
    assert updated.classes == (*FRUITS, "plum")
    assert (predicted(updated, plums[100:200]).probabilities.argmax(axis=1) == 3).mean() > 0.8
    before, after = predicted(classifier).probabilities, predicted(updated).probabilities
    sure = before.max(axis=1) > 0.9
    assert (before.argmax(axis=1) == after.argmax(axis=1))[sure].mean() > 0.99


@pytest.mark.parametrize("count", [1, 2, 7])
def test_very_few_cases_still_train(classifier, count):
    assert np.isfinite(predicted(trained(WHOLE, CASES[:count]).classifier).draws).all()
    assert accuracy(trained(WHOLE, CASES[:count], base=classifier).classifier) > accuracy(classifier) - 0.01


def test_a_hint_teaches_a_word_that_no_case_has():
    hinted = trained(WHOLE, hints={"words": {"cider": {"apple": 4.0}}}).classifier
    assert hinted.predict([{"words": ("cider",)}]).probabilities[0, 0] > 0.6


@pytest.mark.slow
def test_a_saved_classifier_answers_the_same(classifier, tmp_path):
    save_classifier(classifier, tmp_path)
    assert predicted(load_classifier(tmp_path)).draws == pytest.approx(predicted(classifier).draws, abs=1e-5)


def test_reasons_are_the_terms_that_moved_the_answer(classifier):
    evidence = {"words": ("fresh", "stone", "never-seen"), "colour": "green", "noise": "1"}
    prediction = classifier.predict([evidence, evidence])
    for_cherry, for_apple = heaviest_terms(classifier, prediction, np.array([2, 0]))
    assert (for_cherry[0].node, for_cherry[0].value) == ("words", ("stone",))
    assert "colour" not in [term.node for term in for_cherry]
    assert (for_apple[0].node, for_apple[0].value) == ("colour", "green")
