from random import Random

import pytest

from tagger.evolve.matchers.asking import Enough, Interview, Strategy
from tagger.evolve.matchers.search import pose
from tagger.links.matching.linkage import RecordFile

NAMES = [f"{town} town hall {suffix}" for town in ("Fernley", "Dunmere") for suffix in "abcd"]


def interviewed(strategy):
    problem = pose(RecordFile("f", ("name",), NAMES, [{"name": name} for name in NAMES]), None, Random(0))
    truth = [left[0] == right[0] for left, right in problem.candidates.id_pairs()]
    interview, rng = Interview(problem.candidates, truth.__getitem__, strategy), Random(0)
    with pytest.raises(Enough):
        interview.ask([problem.species.random(rng) for _ in range(30)], 100, rng)
    assert interview.known.all()
    assert interview.same.tolist() == truth
    return interview


def test_what_follows_from_earlier_answers_is_never_asked():
    plain, reasoning = interviewed(Strategy(equivalence=False)), interviewed(Strategy())
    assert sorted(plain.asked) == list(range(len(plain.candidates)))
    assert len(reasoning.asked) < len(plain.asked) / 2
    # Three answers join four records.
    assert reasoning.same[reasoning.asked].sum() == 6
