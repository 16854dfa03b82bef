import math

import pytest

from tagger.links.cards import Card
from tagger.links.related import WEIGHTS, find_related


def card(*traits):
    return Card("", "", "", frozenset(), (), None, "", {trait: trait.partition(":")[2] for trait in traits}, {})


@pytest.mark.parametrize(
    ("ours", "theirs", "values"),
    [
        (["subject:a", "topic:t"], ["subject:a", "topic:t"], {"main subject": 1, "topic": 1}),
        (["subject:a", "subject:b"], ["subject:a", "subject:b"], {"main subject": 1, "other subject": 1}),
        (
            ["subject:a", "subject:b", "topic:t"],
            ["subject:b", "subject:a", "topic:t"],
            {"main and other subject": 1, "topic": 1},
        ),
        (
            ["subject:a", "topic:t", "column:x", "column:y", "title:w"],
            ["subject:b", "topic:u", "column:x", "column:y", "title:w", "title:v"],
            {"other subjects only": 1, "other topics only": 1, "column": math.log(3), "like columns": 1}
            | {"title": math.log(2), "like titles": 0.5**0.5},
        ),
    ],
)
def test_the_score_follows_the_regression(ours, theirs, values):
    log_odds = WEIGHTS["bias"] + sum(WEIGHTS[name] * value for name, value in values.items())
    found = find_related(card(*ours), card(*theirs), dict.fromkeys(ours, 1.0))
    assert found.score == pytest.approx(0.9 / (1 + math.exp(-log_odds)))


def test_a_shared_topic_alone_is_no_link():
    assert find_related(card("topic:t"), card("topic:t"), {}) is None
