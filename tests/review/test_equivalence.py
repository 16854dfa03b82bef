from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.review.equivalence import Answer, Equivalence

CHAIN = [Answer("A", "B", True), Answer("B", "C", True), Answer("C", "D", False)]


def test_sameness_and_difference_carry_over():
    known = Equivalence(CHAIN)
    assert [known.infer(*pair) for pair in ("CA", "AD", "DB", "AE")] == [True, False, False, None]


def test_two_differences_imply_nothing():
    assert Equivalence([Answer("A", "B", False), Answer("B", "C", False)]).infer("A", "C") is None


def test_a_contradiction_is_shown_and_set_aside():
    known = Equivalence([*CHAIN, Answer("A", "D", True)])
    assert list(map(str, known.contradictions)) == ["A = D contradicts A = B, B = C, C ≠ D"]
    assert known.infer("A", "D") is False


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.builds(Answer, st.integers(0, 3), st.integers(0, 3), st.booleans()), max_size=7))
def test_it_infers_exactly_what_holds_in_every_grouping(answers):
    known, worlds = Equivalence(), list(product(range(4), repeat=4))
    for answer in answers:
        agreeing = [world for world in worlds if (world[answer.left] == world[answer.right]) == answer.same]
        assert (known.add(answer) is None) == bool(agreeing)
        worlds = agreeing or worlds
    for left, right in product(range(4), repeat=2):
        possible = {world[left] == world[right] for world in worlds}
        assert known.infer(left, right) == (possible.pop() if len(possible) == 1 else None)
        assert Equivalence(known.reasons(left, right)).infer(left, right) == known.infer(left, right)
