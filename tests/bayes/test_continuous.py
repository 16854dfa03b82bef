import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.bayes.language.parser import parse_graph
from tagger.bayes.network.cases import Case
from tagger.bayes.network.cuts import class_edges
from tagger.bayes.network.learner import learn

KINDS = ["discretised", "gaussian", "mte"]
LOW_PEAK, VALLEY, HIGH_PEAK = 25_000, 37_000, 52_000


def salaries(seed):
    rng = np.random.default_rng(seed)
    senior = rng.random(3000) < 0.35
    return senior, np.where(senior, rng.normal(HIGH_PEAK, 6000, 3000), rng.normal(LOW_PEAK, 3000, 3000))


def fitted(kind, values):
    return learn(parse_graph(f"node salary: {kind}"), [Case({"salary": value}) for value in values])["salary"]


def density(distribution, values):
    return np.exp(distribution.log_likelihood(distribution.encode(values), np.zeros(len(values), int)))[:, 0]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["discretised", "mte"])
def test_ranges_show_both_peaks(kind):
    low, valley, high = density(fitted(kind, salaries(0)[1]), [LOW_PEAK, VALLEY, HIGH_PEAK])
    assert low > high > 4 * valley


def test_one_gaussian_puts_its_peak_in_the_valley():
    low, valley, high = density(fitted("gaussian", salaries(0)[1]), [LOW_PEAK, VALLEY, HIGH_PEAK])
    assert valley > max(low, high)


def test_a_gaussian_given_the_grade_finds_each_peak():
    cases = [Case({"senior": str(senior).lower(), "salary": pay}) for senior, pay in zip(*salaries(0), strict=True)]
    learnt = learn(parse_graph("node senior: boolean\nnode salary: gaussian\nsenior -> salary"), cases)
    assert learnt["salary"].moments[1:] == pytest.approx(np.array([[HIGH_PEAK, 6000], [LOW_PEAK, 3000]]), rel=0.05)


def test_exponentials_fit_unseen_salaries_best():
    samples, unseen = np.split(salaries(0)[1], 6), salaries(1)[1]
    fit = {kind: np.log([density(fitted(kind, sample), unseen) for sample in samples]).mean() for kind in KINDS}
    assert fit["mte"] > fit["discretised"] > fit["gaussian"] + 0.3


@pytest.mark.parametrize("kind", KINDS)
def test_the_density_integrates_to_each_ranges_probability(kind):
    distribution = fitted(kind, salaries(0)[1])
    for place in range(1, len(distribution.states) - 1):
        low, high = distribution.edges[place : place + 2]
        middles = np.linspace(low, high, 401)[1::2]
        area = density(distribution, middles).mean() * (high - low)
        assert area == pytest.approx(distribution.probabilities[place], rel=0.002)


def test_cuts_are_made_where_classes_change_and_nowhere_else():
    rng = np.random.default_rng(0)
    values = rng.integers(0, 30, 3000) / 10
    assert class_edges(values, values.astype(int))[1:-1] == pytest.approx([0.95, 1.95])
    assert len(class_edges(values, rng.integers(0, 3, 3000))) == 2


def test_a_rare_class_gets_its_own_range():
    values, classes = np.array([0.0] * 4000 + [1.0] * 6), np.array([*range(40)] * 100 + [40] * 6)
    assert class_edges(values, classes) == (0, 0.5, 1)


@pytest.mark.slow
@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from(KINDS), st.lists(st.floats(-(2.0**40), 2.0**40, width=32) | st.just(float("nan")), max_size=30))
def test_any_values_give_a_proper_distribution(kind, values):
    distribution = fitted(kind, values)
    assert distribution.probabilities.sum() == pytest.approx(1)
    logs = distribution.log_likelihood(distribution.encode([*values, 0, None]), np.zeros(len(values) + 2, int))
    assert np.isfinite(logs).all()
