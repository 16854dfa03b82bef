from dataclasses import replace

from tagger.review.questions import choose_column, likeness, worth
from tagger.tagging.results import Claim, TaggedColumn


def column(votes="", chance=0.5, tag="money", header="Amount"):
    """`votes` has a letter for each member: y for the tag and n for none."""
    ballots = tuple(tag if vote == "y" else "none" for vote in votes)
    return TaggedColumn(0, header, "float", (), (Claim(tag, chance),), ballots)


def test_an_even_split_is_worth_most():
    assert worth(column("yynn")) > worth(column("yyyn")) > worth(column()) > worth(column(chance=0.9)) > 0


def test_settled_columns_are_not_asked_about():
    assert worth(column(chance=0.995)) == worth(column(chance=0.01)) == 0
    assert worth(column("yynn", tag="count")) == 0
    assert worth(replace(column("yynn"), tags=(Claim("money", 1.0, origin="curator"),))) == 0


def test_likeness_ignores_spelling_and_numbers():
    assert likeness(column(header="Spend 2019")) == likeness(column(header="spend_2020")) != likeness(column())


def test_the_worthiest_is_asked_first():
    assert choose_column([column("yyyn"), column("yynn"), column()], []) == 1
    assert choose_column([column("yyyn"), column("yynn")], [], worths=[5.0, 0.5]) == 0


def test_a_split_like_an_earlier_one_is_passed_over():
    assert choose_column([column("yyynnn"), column("nnyyyy")], asked=[column("yyynnn")]) == 1


def test_a_unanimous_committee_still_gives_a_question():
    assert choose_column([column(chance=0.9), column(chance=0.6)], asked=[column()]) == 1
