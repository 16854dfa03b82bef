import numpy as np
import pytest
from hypothesis import given, settings

from tagger.bayes.language.parser import parse_graph, read_graph
from tagger.bayes.network.cases import Case
from tagger.bayes.network.elimination import exact_answer
from tagger.bayes.network.learner import learn
from tagger.bayes.network.query import pose
from tagger.bayes.network.sampler import sampled_answer
from tagger.bayes.network.structure import Network, Node, Row
from tagger.errors import AutotagError
from tagger.shipped import GRAPHS
from tests.bayes.networks import enumerated, queries

SPRINKLER = read_graph(GRAPHS / "sprinkler.graph")
FEW = 20_000


def question(network, asked, observed, cases=()):
    return pose(network, learn(network, cases), asked, observed)


def assert_close(answer, expected, tolerance):
    assert answer == {name: pytest.approx(shares, abs=tolerance) for name, shares in expected.items()}


def test_the_sprinkler_is_exact():
    assert exact_answer(question(SPRINKLER, ["A"], {"C": "true"}))["A"]["true"] == pytest.approx(891 / 2491, abs=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_sprinkler_is_sampled_closely(seed):
    answer = sampled_answer(question(SPRINKLER, ["A"], {"C": "true"}), seed)
    assert answer["A"]["true"] == pytest.approx(891 / 2491, abs=0.005)


def test_the_seed_decides_the_samples():
    first, again, other = (sampled_answer(question(SPRINKLER, ["B"], {}), seed, FEW) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.slow
@settings(derandomize=True, max_examples=100, deadline=None)
@given(queries())
def test_elimination_agrees_with_brute_force(query):
    network, observed = query
    posed = question(network, [node.name for node in network.nodes], observed)
    if expected := enumerated(network, observed):
        assert_close(exact_answer(posed), expected, 1e-9)
    else:
        with pytest.raises(AutotagError, match="probability is 0"):
            exact_answer(posed)


@pytest.mark.slow
@settings(derandomize=True, max_examples=12, deadline=None)
@given(queries().filter(lambda query: len(query[0].nodes) > 2 and enumerated(*query)))
def test_pymc_agrees_with_brute_force(query):
    network, observed = query
    posed = question(network, [node.name for node in network.nodes], observed)
    assert_close(sampled_answer(posed, 0, FEW), enumerated(network, observed), 0.015)


def test_pymc_refuses_the_impossible():
    with pytest.raises(AutotagError, match="impossible"):
        sampled_answer(question(SPRINKLER, ["A"], {"A": "false", "B": "false", "C": "true"}))


def test_pymc_finds_a_rare_cause():
    network = parse_graph("""node cause, sign: boolean
        cause -> sign
        P(cause) = 0.0000001, 0.9999999
        P(sign | cause = true) = 1, 0
        P(sign | cause = false) = 0.0000001, 0.9999999""")
    assert sampled_answer(question(network, ["cause"], {"sign": "true"}), 0, FEW)["cause"]["true"] == pytest.approx(
        0.5, abs=0.02
    )


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["discretised", "gaussian", "mte"])
@pytest.mark.parametrize("observed", [{"pay": "37000"}, {"manages": "true", "words": "plan, unheard-of"}])
def test_both_engines_agree_on_continuous_nodes_and_bags(kind, observed):
    network = parse_graph(f"""node grade, site, manages: boolean
        node pay: {kind}
        node words: bag
        grade, site -> pay -> manages
        grade -> words""")
    rng = np.random.default_rng(0)
    cases = []
    for senior, city in rng.random((300, 2)) < 0.4:
        pay = rng.normal(25_000 + 20_000 * senior + 4000 * city, 6000)
        facts = {"grade": senior, "site": city, "manages": pay > rng.normal(40_000, 5000)}
        words = ("plan",) if rng.random() < 0.2 + 0.6 * senior else ("file",)
        cases.append(Case({name: str(fact).lower() for name, fact in facts.items()} | {"pay": pay, "words": words}))
    posed = question(network, ["grade", "site", "pay", "manages"], observed, cases)
    assert_close(sampled_answer(posed, 0, FEW), exact_answer(posed), 0.015)


def test_names_that_look_like_code_stay_names():
    names = ['"); raise SystemExit #', "import", "pm", "a/b", "a b", "a\n'''", "£", "{0}"]
    states = ('\\"', "None")
    rows = (Row(states[:1], (0.9, 0.1)), Row(states[1:], (0.2, 0.8)))
    children = [Node(name, states=states, parents=(names[0],), rows=rows) for name in names[1:]]
    network = Network((Node(names[0], states=states, rows=(Row((), (0.3, 0.7)),)), *children))
    posed = question(network, names, {"£": "None"})
    assert_close(sampled_answer(posed, 0, FEW), exact_answer(posed), 0.015)


def test_a_long_chain_is_exact():
    rows = "".join(
        f"n{at} -> n{at + 1}\nP(n{at + 1} | n{at} = true) = 0.999, 0.001\nP(n{at + 1} | n{at} = false) = 0.001, 0.999\n"
        for at in range(300)
    )
    network = parse_graph(f"node {', '.join(f'n{at}' for at in range(301))}: boolean\nP(n0) = 0.5, 0.5\n{rows}")
    answer = exact_answer(question(network, ["n0"], {"n300": "true"}))
    assert answer["n0"]["true"] == pytest.approx((1 + 0.998**300) / 2)


@pytest.mark.parametrize(
    ("asked", "observed", "message"),
    [(["D"], {}, "no node 'D'. It has A, B, C"), (["A"], {"C": "wet"}, "C has no state 'wet'. It has true, false")],
)
def test_a_wrong_question_says_what_there_is(asked, observed, message):
    with pytest.raises(AutotagError, match=message):
        question(SPRINKLER, asked, observed)


def test_a_node_with_no_numbers_is_not_guessed():
    with pytest.raises(AutotagError, match="Nothing is known of A"):
        question(parse_graph("node A: boolean"), ["A"], {})


def test_a_node_that_only_the_softmax_sees_is_not_silently_ignored():
    network = parse_graph("node A, B: boolean\nsoftmax A <- B\ntarget A")
    with pytest.raises(AutotagError, match="B has no edge"):
        question(network, ["A"], {"B": "true"})
