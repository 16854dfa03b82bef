from datetime import date
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.links.editions import edition_of
from tagger.links.series import assemble
from tagger.tagging.records import Dataset
from tagger.tagging.results import Coverage


def edition(title, *days, layout=(), **fields):
    return edition_of(Dataset("id", "name", **fields), title, Coverage(*days), frozenset(layout))


def series(*titles):
    editions = [edition(title) for title in titles]
    assert len({each.series for each in editions}) == 1
    return assemble((title, title, title, each) for title, each in zip(titles, editions, strict=True))


@pytest.mark.parametrize(
    ("title", "rest", "period"),
    [
        ("Payments over £2000, March 2024", "Payments over £2000", "2024-03"),
        ("payments_2024_03", "payments", "2024-03"),
        ("payments 2024 03", "payments", "2024-03"),
        ("Payments 202403", "Payments", "2024-03"),
        ("Payments 03/2024", "Payments", "2024-03"),
        ("Payments Mar-24", "Payments", "2024-03"),
        ("Payments (January to March 2024)", "Payments", "2024-Q1"),
        ("Payments for Q3 2024", "Payments", "2024-Q3"),
        ("Zahlungen 2. Quartal 2024", "Zahlungen", "2024-Q2"),
        ("Paiements 1er trimestre 2024", "Paiements", "2024-Q1"),
        ("Flu, week 7 2024", "Flu", "2024-W07"),
        ("Wahl vom 15. Mai 2022 Details", "Wahl Details", "2022-05-15"),
        ("Censo al 3 de marzo de 2021", "Censo", "2021-03-03"),
        ("Staff, 2011-09-30", "Staff", "2011-09-30"),
        ("Parcels 31/12/2023", "Parcels", "2023-12-31"),
        ("2018-19 Class sizes", "Class sizes", "2018–2019"),
        ("Grants FY19", "Grants", "2019"),
        ("spend_GBP25k_May_2013", "spend_GBP25k", "2013-05"),
        ("Residenti - anno 2016", "Residenti", "2016"),
        ("Table 3, 2019", "Table 3", "2019"),
        ("COVID-19 2021", "COVID-19", "2021"),
        ("Trees data set 2019", "Trees data set", "2019"),
    ],
)
def test_a_title_names_its_period(title, rest, period):
    found = edition(title)
    assert (found.title, str(found.period)) == (rest, period)


@pytest.mark.parametrize("title", ["Ausgaben März 2024", "Dépenses février 2024", "Écoles, Orléans"])
def test_accents_that_are_apart_from_their_letters_change_nothing(title):
    assert edition(normalize("NFD", title)) == edition(title) is not None


def test_a_word_keeps_its_vowel_signs():
    assert edition("दिल्ली के स्कूल 2024").title == "दिल्ली के स्कूल"


def test_the_tables_date_an_edition_whose_title_does_not():
    assert str(edition("Payments", "2024-03-04", "2024-03-28").period) == "2024-03"
    assert str(edition("Payments in March", "2024-02-27", "2024-03-28").period) == "2024-03"
    assert edition("Payments") is None


def test_a_series_may_run_over_places():
    found = series("Bus stops in Köln 2021", "Bus stops in Bonn 2021", "Bus stops in Bonn 2020")
    assert (found.title, found.description) == ("Bus stops", "3 datasets, for 2 places, from 2020 to 2021")
    assert [member.label() for member in found.members] == ["Bonn, 2020", "Bonn, 2021", "Köln, 2021"]
    assert series("Bus stops in Bonn 2021", "Bus stops in Bonn 2020").title == "Bus stops in Bonn"
    assert [each.place for each in series("Voters, ward 10", "Voters, ward 2").members] == ["ward 2", "ward 10"]
    assert edition("Spending: Police") is edition("Department of Commerce") is None


def test_a_series_is_one_thing_of_one_publisher():
    ids = [
        edition("Births 2020").series,
        edition("Deaths 2020").series,
        edition("Births 2020", publisher="other").series,
        edition("Hepatitis A 2020").series,
        edition("Hepatitis B 2021").series,
        edition("Export 2020", layout=["girth"]).series,
        edition("Export 2021", layout=["route"]).series,
    ]
    assert len(set(ids)) == len(ids)
    assert edition("2021: births").series == ids[0]


@pytest.mark.parametrize(
    ("periods", "gaps"),
    [
        (["2011-10", "2011-11", "2011-12", "2012-03"], [("2012-01–2012-02", 2)]),
        (["2009-10", "2010-11", "2011-12", "2013-14"], [("2012–2013", 1)]),
        (["2023 Q3", "2023 Q4", "2024 Q2"], [("2024-Q1", 1)]),
        (["2025-01", "2025-02", "2025-04", "2025-06"], [("2025-03", 1), ("2025-05", 1)]),
        (["2008", "2012", "2016", "2020"], []),
        (["2008", "2012", "2016", "2024"], [("2020", 1)]),
        (["2001", "2004", "2011"], []),
        (["2015", "2016", "2017-2019", "2020"], []),
        (["2020-03-31", "2020-09-30", "2021-03-31", "2022-03-31"], [("2021-09", 1)]),
        (["2024 week 1", "2024 week 2", "2024 week 4"], [("2024-W03", 1)]),
    ],
)
def test_gaps_follow_the_rhythm(periods, gaps):
    found = series(*(f"Returns {period}" for period in reversed(periods)))
    assert [member.title for member in found.members] == [f"Returns {period}" for period in periods]
    assert [(str(gap.period), gap.missing) for gap in found.gaps] == gaps


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sets(st.integers(3, 60), max_size=6), st.sampled_from(["%B %Y", "%Y-%m", "%b %y", "%Y%m", "%m.%Y"]))
def test_every_month_is_a_member_or_in_a_gap(later, form):
    months = [0, 1, 2, *sorted(later)]
    titles = [date(2009 + month // 12, month % 12 + 1, 1).strftime(f"Fines {form}") for month in months]
    found = series(*sorted(titles))
    assert [found.next(title).id for title in titles[:-1]] == titles[1:]
    assert sum(gap.missing for gap in found.gaps) == months[-1] + 1 - len(months)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(
            [
                *[
                    "2019",
                    "1800",
                    "0",
                    "12",
                    "99",
                    "31",
                    "may",
                    "q",
                    "fy",
                    "week",
                    "to",
                    "²",
                    "٣",
                    "20190231",
                    "(",
                    "-",
                    "/",
                    ".",
                    "Bonn",
                ],
                " ",
            ]
        )
    )
)
def test_any_title_can_be_read(parts):
    found = edition("".join(parts), "0001", "9999", layout=["a"])
    assert found.period.first <= found.period.last
