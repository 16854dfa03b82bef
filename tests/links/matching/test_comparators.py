import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.links.matching.cleaning import clean
from tagger.links.matching.comparators import COMPARATORS, PAIRWISE
from tagger.links.matching.comparisons import MISSING, Comparisons


def similarities(comparator, *pairs):
    return Comparisons.of([({"x": ours}, {"x": theirs}) for ours, theirs in pairs]).similarity("x", comparator).tolist()


@pytest.mark.parametrize(
    ("written", "cleaned"),
    [
        ("  Côte d’Ivoire (West) ", "cote divoire west"),
        ("M&#252;ller &amp; Co.", "muller co"),
        ("-1,250.50", "-1250.5"),
        ("1200.0", "1200"),
        ("1.2E+03", "1200"),
        ("0,0", "0"),
        ("00700", "00700"),
        ("Spend_2011-12", "spend 2011 12"),
        ("दिल्ली", "दिल्ली"),
    ],
)
def test_cleaning(written, cleaned):
    assert clean(written) == cleaned


@pytest.mark.parametrize(
    ("comparator", "ours", "theirs", "expected"),
    [
        ("exact", "Town Hall", "town  hall.", 100),
        ("exact", "Town Hall", "Town Halls", 0),
        ("levenshtein", "kitten", "sitting", 57),
        ("jaro-winkler", "martha", "marhta", 96),
        ("jaro-winkler", "hall town", "town hall", 100),
        ("dice", "old town hall", "town hall", 80),
        ("contains", "old town hall", "town hall", 100),
        ("trigrams", "abcd", "abce", 50),
        ("numeric", "1,000", "800.0", 80),
        ("numeric", "12 500", "12500,0", 100),
        ("numeric", "€1.250,50", "1,250.5", 100),
        ("numeric", "0", "0", 100),
        ("numeric", "-5", "5", 0),
        ("numeric", "five", "5", MISSING),
        ("same-numbers", "Spend 2011-03", "3/2011 spending", 100),
        ("same-numbers", "Spend 2011", "Spend 2012", 0),
        ("same-numbers", "Spend", "Spending", MISSING),
        ("person-name", "Doe, J.", "Jane Doe", 92),
        ("person-name", "Mary Doe", "Jane Doe", 50),
        ("dice", "", "anything", MISSING),
    ],
)
def test_known_similarities(comparator, ours, theirs, expected):
    assert similarities(comparator, (ours, theirs)) == [expected]


def test_a_rare_word_in_common_counts_for_more():
    common = [(f"city {number}", f"city {number}x") for number in range(20)]
    rare, usual, *_ = similarities("rare-words", ("quarry a", "quarry b"), ("city a", "city b"), *common)
    assert rare > 2 * usual


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(max_size=30), st.text("ab 1.,-", max_size=12))
def test_every_comparator_is_symmetric_and_finds_a_value_like_itself(ours, theirs):
    for comparator in COMPARATORS:
        there, back, itself = similarities(comparator, (ours, theirs), (theirs, ours), (ours, ours))
        assert there == back <= MISSING
        assert itself in (100, MISSING)


@pytest.mark.parametrize("comparator", PAIRWISE)
def test_pairwise_comparators_ignore_other_records(comparator):
    pair = ("road works 2019", "roadworks in 2019")
    assert similarities(comparator, pair)[0] == similarities(comparator, pair, ("road", "a b c d e f 2019"))[0]
