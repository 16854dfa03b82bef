import pytest

from tagger.errors import AutotagError
from tagger.links.matching.comparisons import Comparisons
from tagger.links.matching.matcher import Matcher, Property, log_odds, matcher_text, parse_matcher

MATCHER = Matcher(0.8, (Property("name", "dice", 0.1, 0.9), Property("town", "exact", 0.3, 0.6)))
HALL = {"name": "old town hall", "town": "Fernley"}


def judged(other, matcher=MATCHER):
    return matcher.judge(Comparisons.of([(HALL, other)]))[0]


def test_properties_combine_by_bayes_rule():
    name = 0.5 + 0.4 * 0.8**2
    judgement = judged({"name": "town hall", "town": "Brindle"})
    assert judgement.probability == pytest.approx(name * 0.3 / (name * 0.3 + (1 - name) * 0.7), abs=1e-5)
    assert not judgement.same
    assert judgement.margin == pytest.approx(log_odds(judgement.probability) - log_odds(0.8), abs=1e-5)


def test_a_missing_value_says_nothing():
    judgement = judged({"name": "Old Town Hall"})
    assert judgement.same
    assert judgement.probability == pytest.approx(0.9)


def test_certainty_for_and_against_cancel():
    certain = Matcher(0.8, (Property("name", "exact", 0, 1), Property("town", "exact", 0, 1)))
    assert judged({**HALL, "town": "Brindle"}, certain).probability == pytest.approx(0.5, abs=1e-3)


def test_any_field_name_survives_the_file():
    matcher = Matcher(0.5, (Property('a "b"\n[c] \x7f é', "dice", 0.1, 0.9, 0.3),), one_to_one=True)
    assert parse_matcher("\ufeff" + matcher_text(matcher).replace("\n", "\r\n"), "m") == matcher


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"dice"', '"dyce"', "No comparator is called 'dyce'"),
        ("high = 0.9", "high = 9", "<= 1.0"),
        ("low = 0.1", "low = 0.95", "`low` is above `high`"),
        ("threshold =", "treshold =", "unknown field `treshold`"),
        ("version = 1", "", "needs the line `version = 1`"),
        ("version = 1", "version = = 1", "line 3"),
    ],
)
def test_mistakes_in_the_file_are_named(old, new, message):
    with pytest.raises(AutotagError, match=message):
        parse_matcher(matcher_text(MATCHER).replace(old, new), "m")
