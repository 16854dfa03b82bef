import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.errors import AutotagError
from tagger.tagging.results import Claim
from tagger.tagging.rules import Rule, apply_rules, parse_rules, rules_text

SPENDING = Rule(frozenset({"money", "organisation"}), frozenset({"supplier"}), "spending", 0.93)


def parsed(*lines):
    return parse_rules("\n".join(["version 1", *lines]), "rules.txt", {"money", "organisation", "post-code"})


@pytest.mark.parametrize(
    "line",
    [
        'money and organisation and "supplier" -> spending (0.93)',
        "  'Supplier' AND Money and organisation->spending(.93)  # checked",
        "money and organisation and “supplier” → “spending” (0,93)\r",
    ],
)
def test_a_rule_may_be_typed_in_several_ways(line):
    assert parsed(line, line) == (SPENDING,)


def test_a_rule_claims_its_target_with_its_precision_and_is_the_reason():
    reason = 'money and organisation and "supplier" -> spending'
    claims = apply_rules([SPENDING], ["money", "organisation", "date"], ["Payments", "SupplierName"])
    assert claims == (Claim("spending", 0.93, reasons=(reason,), origin="rule"),)


def test_every_tag_and_whole_word_is_needed():
    assert apply_rules([SPENDING], ["money"], ["supplier"]) == ()
    assert apply_rules([SPENDING], ["money", "organisation"], ["resupplier"]) == ()


def test_the_most_precise_rule_of_a_target_speaks_for_it():
    rules = parsed("money -> spending (0.6)", '"and" and money -> spending (0.8)', 'post-code -> "Local data"')
    claims = apply_rules(rules, ["money", "post-code"], ["this and that"])
    assert [(claim.id, claim.probability) for claim in claims] == [("spending", 0.8), ("Local data", 0.5)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("money spending", "a rule looks like"),
        ("money or organisation -> x", "a rule looks like"),
        ("supplier -> x", "no column tag is called supplier"),
        ('"!" -> x', "there is no word"),
        ("money -> x (93)", "a precision is between"),
        ("money and " * 200 + "money -> x", "a rule may have at most"),
    ],
)
def test_a_mistake_names_its_line(line, message):
    with pytest.raises(AutotagError, match=f"rules.txt, line 3: {message}"):
        parsed("# a comment", line)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(st.sampled_from("aB \"'#()->\\é"), min_size=1).map(str.strip).filter(bool))
def test_any_target_survives_the_file(target):
    rule = Rule(frozenset({"money"}), frozenset({"and"}), target, 0.75)
    assert parse_rules(rules_text([rule]), "r") == (rule,)
