from random import Random

import pytest

from tagger.evolve.rules.catalogue import Example, learn_rules, measure_rules
from tagger.tagging.rules import Rule


@pytest.fixture(scope="module")
def examples():
    rng, made = Random(0), []
    for _ in range(600):
        tags = {tag for tag in ("money", "date", "address") if rng.random() < 0.5}
        words = rng.sample(["supplier", "school", "annual", "list", "river", "report"], 2)
        spending = "money" in tags and "supplier" in words
        title = " ".join([*words, "".join(rng.sample("abcdefghijk", 6))])
        made.append(Example(tags, [title], {"spending" if spending else rng.choice(["red", "green", "blue"])}))
    return made


@pytest.mark.slow
def test_the_planted_rule_is_found_and_targets_given_at_random_get_none(examples):
    (rule,) = learn_rules(examples, Random(0))
    assert str(rule) == 'money and "supplier" -> spending'
    assert 0.9 < rule.precision < 1


@pytest.mark.slow
def test_datasets_without_a_target_do_not_count_against_a_rule(examples):
    unlabelled = [Example(each.tags, each.texts, ()) for each in examples]
    assert learn_rules([*unlabelled, *examples], Random(0)) == learn_rules(examples, Random(0))


def test_an_edited_rule_is_measured_again(examples):
    widened = Rule(frozenset(), frozenset({"supplier"}), "spending", 0.99)
    untested = Rule(frozenset(), frozenset({"ferry"}), "transport", 0.8)
    measured = measure_rules([widened, untested], examples)
    assert measured[0].precision == pytest.approx(0.5, abs=0.15)
    assert measured[1] == untested


def test_no_examples_give_no_rules():
    assert learn_rules([], Random(0)) == []
