import numpy as np
import pytest

from tagger.bayes.language.parser import parse_graph
from tagger.bayes.network.cases import Case
from tagger.bayes.network.learner import learn
from tagger.errors import AutotagError

STRUCTURE = parse_graph("node A, B, C: boolean\nA -> B\nA, B -> C")
WORDS = parse_graph("node words: bag(min_groups = 3)")


def case(**facts):
    return Case({name: str(bool(fact)).lower() for name, fact in facts.items()})


@pytest.mark.slow
def test_known_parameters_are_recovered():
    rng = np.random.default_rng(0)
    wet = np.array([[0.99, 0.8], [0.9, 0.05]])
    a = rng.random(20_000) < 0.2
    b = rng.random(len(a)) < np.where(a, 0.25, 0.4)
    c = rng.random(len(a)) < wet[1 - a, 1 - b]
    learnt = learn(STRUCTURE, [case(A=x, B=y, C=z) for x, y, z in zip(a, b, c, strict=True)])
    assert learnt["A"].probabilities[0] == pytest.approx(0.2, abs=0.01)
    assert learnt["B"].probabilities[1:, 0] == pytest.approx([0.25, 0.4], abs=0.02)
    assert learnt["C"].probabilities[1:, 1:, 0] == pytest.approx(wet, abs=0.02)


def test_a_row_that_no_case_reached_is_the_pooled_row():
    learnt = learn(STRUCTURE, [case(A=0, B=0, C=at < 90) for at in range(100)])["C"]
    assert not learnt.counts[1, 1].any()
    assert learnt.probabilities[1, 1] == pytest.approx([0.9, 0.1], abs=0.01)


def test_an_unobserved_parent_is_counted_apart_from_its_states():
    counts = learn(STRUCTURE, [case(B=1), case(A=1, B=1), case(A=0)])["B"].counts
    assert counts.tolist() == [[1, 0], [1, 0], [0, 0]]


def test_counting_in_two_steps_equals_counting_at_once():
    network = parse_graph("node tag, shape: categorical\nnode words: bag\ntag -> shape, words")
    first = [Case({"tag": "a", "shape": "round", "words": ("one", "two")}, weight=2)]
    second = [Case({"tag": "b", "shape": "square", "words": ("two", "zed")})]
    at_once, in_steps = learn(network, first + second), learn(network, second, base=learn(network, first))
    for name, expected in at_once.items():
        assert in_steps[name].states == expected.states
        assert in_steps[name].counts.tolist() == expected.counts.tolist()


def test_counts_in_the_graph_are_added_to_those_of_cases():
    learnt = learn(parse_graph("node A: boolean\nN(A) = 3, 4"), [case(A=1)])
    assert learnt["A"].counts.tolist() == [4, 4]


def test_a_word_is_kept_only_if_enough_real_groups_use_it():
    cases = [Case({"words": ("street", "smith") if group < "c" else ("street",)}, group=group) for group in "aaabbc"]
    cases.append(Case({"words": ("smith",)}, group="d", invented=True))
    learnt = learn(WORDS, cases)
    assert learnt["words"].states == ("street",)
    assert learn(WORDS, [Case({"words": ("jones",)})] * 9, base=learnt)["words"].states == ("street",)


@pytest.mark.parametrize(
    ("kind", "value", "message"),
    [
        ("boolean", "maybe", "'maybe' is not a state of A"),
        ("categorical", 1.5, "A is categorical"),
        ("gaussian", "tall", "A is continuous"),
        ("bag", "word", "A is a bag"),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused(kind, value, message):
    with pytest.raises(AutotagError, match=message):
        learn(parse_graph(f"node A: {kind}"), [Case({"A": value})])


def test_a_huge_cpt_is_refused():
    parents = ", ".join(f"p{number}" for number in range(16))
    with pytest.raises(AutotagError, match="fewer parents"):
        learn(parse_graph(f"node child, {parents}: boolean\n{parents} -> child"), [])
