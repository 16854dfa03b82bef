from random import Random

from tagger.evolve.engine import Settings
from tagger.evolve.matchers.tuning import tune_matcher
from tagger.links.matching.comparators import PAIRWISE
from tagger.links.matching.comparisons import Comparisons
from tagger.links.matching.matcher import Matcher, Property

QUICK = Settings(population=40, generations=30)
START = Matcher(0.6, (Property("title", "dice", 0.1, 0.9),))
SUBJECTS = ["road", "school", "park", "river", "budget", "permit", "library", "housing"]


def listings(count):
    """A copy, next year's edition and a stranger, in turn."""
    rng, pairs = Random(0), []
    for year in range(2000, 2000 + count):
        words = rng.sample(SUBJECTS, 8)
        name, other = " ".join(words[:4]), " ".join(words[4:])
        titles = [rng.choice(["", "the ", "copy of "]) + f"{name} {year}", f"{name} {year + 1}", f"{other} {year}"]
        pairs += [({"title": f"{name} {year}"}, {"title": title}) for title in titles]
    return pairs, [True, False, False] * count


def verdicts(matcher, pairs):
    return [judgement.same for judgement in matcher.judge(Comparisons.of(pairs))]


def test_verdicts_teach_that_next_years_edition_is_no_duplicate():
    pairs, same = listings(40)
    tuning = tune_matcher(pairs, same, Random(0), START, settings=QUICK)
    assert tuning.before.f1 < 0.85 < 0.95 < tuning.after.f1
    assert verdicts(tuning.matcher, pairs) == same
    assert not any(member.one_to_one for member in tuning.committee)
    assert all(each.comparator in PAIRWISE for member in tuning.committee for each in member.properties)


def test_settings_that_the_verdicts_agree_with_are_kept():
    pairs, _ = listings(2)
    assert tune_matcher(pairs, verdicts(START, pairs), Random(0), START, settings=QUICK).matcher == START


def test_dismissals_alone_do_not_switch_the_matcher_off():
    pairs, _ = listings(12)
    tuned = tune_matcher(pairs[1::3], [False] * 12, Random(0), START, settings=QUICK).matcher
    assert verdicts(tuned, [(pairs[0][0], pairs[0][0]), pairs[1]]) == [True, False]
