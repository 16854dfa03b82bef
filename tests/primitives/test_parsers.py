from datetime import date

import numpy as np
import pyarrow as pa
import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.primitives.dates import date_format
from tagger.primitives.degrees import read_degrees, read_pairs
from tagger.primitives.numbers import NumberFormat, number_format

LOCALES = st.sampled_from(["en_GB", "en_US", "es_ES", "fr_FR", "nl_NL", "de_DE", "it_IT", "pt_BR", "pl_PL", "sv_SE"])
quick = settings(derandomize=True, max_examples=60, deadline=None)


def numbers(*texts):
    cells = pa.array(texts, pa.string())
    return number_format(cells).parse(cells).tolist()


def days(*texts):
    cells = pa.array(texts, pa.string())
    return [str(day) for day in date_format(cells).parse(cells)]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["£1,200", "(350.00)", "-$2", "1e3", "5%"], [1200, -350, -2, 1000, 5]),
        (["1.200,50 €", "1.200", "€ 15,-", "-0,5"], [1200.5, 1200, 15, -0.5]),
        (["1.200", "3.5"], [1.2, 3.5]),
        (["1,200", "3,5"], [1.2, 3.5]),
        (["1.200", "1.200.000"], [1200, 1200000]),
        (["717.26-", "1,200.00 -", "−3", "–4.5"], [-717.26, -1200, -3, -4.5]),
        (["84.292,27-", "15,-", "3,50- €"], [-84292.27, 15, -3.5]),
        (["١٢٫٥", "१२३", "４２"], [12.5, 123, 42]),
        (["n/a", "", "1e999", "7"], [np.nan, np.nan, np.nan, 7]),
    ],
)
def test_the_decimal_mark_is_decided_for_the_column(column, expected):
    np.testing.assert_array_equal(numbers(*column), expected)


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["03/04/2020", "25/04/2020"], ["2020-04-03", "2020-04-25"]),
        (["03/04/2020", "04/25/2020 1:00 PM"], ["2020-03-04", "2020-04-25"]),
        (["01/02/2020", "01/03/2020"], ["2020-02-01", "2020-03-01"]),
        (["04-Jan-11", "Tue Mar 03 10:00:00 UTC 1998", "20200229"], ["2011-01-04", "1998-03-03", "2020-02-29"]),
        (["40547", "40547.5", "1585673076"], ["2011-01-04", "2011-01-04", "2020-03-31"]),
        (["令和3年4月5日", "２０２０年３月２日(月)", "2021. 3. 4."], ["2021-04-05", "2020-03-02", "2021-03-04"]),
        (["3.4.2021 klo 10.30", "5. 6. 2021", "7. září 2021"], ["2021-04-03", "2021-06-05", "2021-09-07"]),
        (["14/03/52", "23/11/67"], ["1952-03-14", "1967-11-23"]),
        (["2021-02-30", "n/a", "", "2021-02-28T23:00:00Z"], ["NaT", "NaT", "NaT", "2021-02-28"]),
    ],
)
def test_the_order_of_day_and_month_is_decided_for_the_column(column, expected):
    assert days(*column) == expected


def test_a_format_decided_on_a_sample_reads_later_batches():
    american = date_format(pa.array(["12/25/2020"]))
    assert american.certain
    assert str(american.parse(pa.array(["x", "03/04/2020"]).slice(1))[0]) == "2020-03-04"
    assert not date_format(pa.array(["03/04/2020"])).certain


@quick
@given(st.integers(-(10**11), 10**11), LOCALES, st.sampled_from(["EUR", "GBP", "USD"]))
def test_prices_written_by_babel_read_back(cents, locale, currency):
    written = format_currency(cents / 100, currency, locale=locale)
    assert numbers(written) == [cents / 100]


@quick
@given(st.dates(date(1900, 1, 1), date(2099, 12, 31)), LOCALES, st.sampled_from(["long", "full"]))
def test_dates_written_by_babel_read_back(day, locale, length):
    assert days(format_date(day, length, locale)) == [day.isoformat()]


@quick
@given(
    st.integers(-89 * 3600, 89 * 3600),
    st.sampled_from(
        ["{d}°{m:02}'{s:02}\"{h}", "{h} {d}° {m}′ {s}″", "{d} {m} {s} {h}", "{d}:{m}:{s},0{h}", "{d}º{m}'{s}''{h}"]
    ),
)
def test_degrees_with_minutes_read_back(seconds, layout):
    parts = {"d": abs(seconds) // 3600, "m": abs(seconds) // 60 % 60, "s": abs(seconds) % 60}
    north, east = (layout.format(**parts, h=letters[seconds < 0]) for letters in ("NS", "WE"))
    np.testing.assert_allclose(read_degrees(pa.array([north, "n/a"])), [seconds / 3600, np.nan], atol=1e-6)
    np.testing.assert_allclose(
        read_pairs(pa.array([f"{east}, {north}"]))[:, 0], [seconds / 3600, -seconds / 3600], atol=1e-6
    )


@quick
@given(st.lists(st.text("0123456789.,-+()€$%eE /:T", max_size=12) | st.text(max_size=8), max_size=30), st.booleans())
def test_any_text_is_read_or_passed_over(texts, comma):
    assert len(NumberFormat(comma).parse(pa.array(texts, pa.string()))) == len(days(*texts)) == len(texts)
