import random
from dataclasses import replace

import msgspec
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.evidence.headers import read_header, read_headers
from tagger.evidence.lexicon import lexicon
from tagger.evidence.nodes import NODES, reason
from tagger.evidence.observation import ColumnObservation
from tagger.evidence.observer import observe
from tagger.languages import language_codes
from tagger.training.reference.lexicon import compile_lexicon, words_by_sense
from tests.evidence.made_tables import table

CELLS = st.text(max_size=12) | st.sampled_from(["", "n/a", "0", "-1,5", "£3", "1e308", "9" * 39, "2020-01-02", "Köln"])
COLUMNS = st.dictionaries(
    st.text(min_size=1, max_size=12), st.lists(CELLS, min_size=1, max_size=8), min_size=1, max_size=4
)
KINDS = {"categorical": str, "continuous": float, "bag": tuple}


def observed(columns, **options):
    return observe([table(columns)], **options)[0]


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(COLUMNS, min_size=1, max_size=3))
def test_any_table_gives_the_same_storable_evidence_alone_or_in_a_batch(drafts):
    tables = [table(columns) for columns in drafts]
    together = observe(tables)
    assert together == [observe([each])[0] for each in tables]
    for column in (column for columns in together for column in columns):
        assert msgspec.json.decode(msgspec.json.encode(column), type=ColumnObservation) == column
        for node, value in column.evidence.items():
            assert isinstance(value, KINDS[NODES[node].kind])
            for part in [(word,) for word in value] if isinstance(value, tuple) else [value]:
                assert reason(node, part, column) != ""


def test_tables_with_no_rows_or_no_columns():
    one = table({"a": [1]})
    no_rows = replace(one, sample=(pa.array([], pa.string()),))
    no_columns = replace(one, headers=(), indexes=(), sample=())
    (column,), nothing = observe([no_rows, no_columns])
    assert (column.filled, column.primitive, nothing) == (0, "string", ())
    assert observe([no_columns]) == [()]
    assert observe([]) == []


def test_row_order_and_stray_spaces_change_nothing():
    amounts = [f"{number * 7.31:.2f}" for number in range(300)]
    untidy = [f" {amount}\t" for amount in random.Random(1).sample(amounts, len(amounts))]
    assert observed({"Amount": amounts}) == observed({"Amount": untidy})


def test_placeholders_are_not_values():
    (column,) = observed({"Paid": ["£5", "REDACTED", "£7", "n/a", "", "£5"]})
    assert (column.primitive, column.filled, column.distinct, column.examples) == ("currency", 3, 2, ("£5", "£7"))


@pytest.mark.slow
@pytest.mark.parametrize("node", NODES)
def test_one_node_can_be_observed_alone(node):
    columns = {"Town": ["Leeds", "York"], "Cost": ["1.50", "2.25"], "Budget": ["3.00", "4.10"]}
    for alone, whole in zip(observed(columns, nodes={node}), observed(columns), strict=True):
        assert alone.evidence == {name: value for name, value in whole.evidence.items() if name == node}


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (["Allemagne", "Côte d’Ivoire", "PAÍSES BAJOS", "Vereinigte Staaten"], "country"),
        (["Saint-Étienne", "MÜNSTER", "Bucaramanga"], "town"),
        (["miércoles", "Donnerstag", "Fri"], "weekday"),
        (["Euro", "livre sterling"], "currency"),
    ],
)
def test_gazetteers_ignore_case_accents_and_language(values, kind):
    assert observed({"x": values})[0].shares[f"known_values {kind}"] == 1


@pytest.mark.parametrize(
    ("header", "head"),
    [
        ("Post Code", "postcode"),
        ("vendorZip", "postcode"),
        ("workzip", "postcode"),
        ("geboortedatum", "date"),
        ("Gesamtbetrag (€)", "money"),
        ("direcci_n", "address"),
        ("valor contrato", "money"),
        ("Date of payment", "date"),
        ("County name", "region"),
        ("Province code", "region-code"),
    ],
)
def test_the_head_of_a_header(header, head):
    assert head in read_header(header).heads


@pytest.mark.parametrize(
    ("header", "beside", "sense"),
    [
        ("data", "importo", "date"),
        ("by", "postnummer", "city"),
        ("Gebaeudeflaeche", "Strasse", "surface"),
        ("Wohnadresse", "Strasse", "home"),
        ("liczba_mieszkańców", "gmina", "count"),
        ("kommunerna", "län", "city"),
        ("lon", "Antal", "longitude"),
    ],
)
def test_a_header_is_read_in_its_tables_language(header, beside, sense):
    assert sense in read_headers([header, beside])[0].senses


def test_other_languages_short_words_mean_nothing_in_an_english_table():
    data, art, _, _ = read_headers(["data", "art", "start date", "postcode"])
    assert data.senses == art.senses == ()


@pytest.mark.slow
def test_the_lexicon_is_compiled_from_the_folders_as_they_are():
    assert compile_lexicon() == lexicon(), "Run: python -m tagger.training.reference"


def test_every_language_has_the_english_senses():
    assert all(words_by_sense(code).keys() == words_by_sense("en").keys() for code in language_codes())


def test_compounds_and_legal_forms_in_cells():
    columns = {"Gatuadress": ["Vitsippsgatan 4", "Ekorrvägen 12"], "Leverantör": ["Nordtak AB", "Ruiz, S.L."]}
    street, company = observed(columns)
    assert street.shares["known_words street"] == company.shares["known_words legal-form"] == 1


def test_an_everyday_word_is_not_taken_for_a_compound():
    assert read_header("electricity").senses == ()


def test_meaningless_headers():
    assert [header for header in ["col_3", "Unnamed: 0", "V12", "B", "7", "Spalte 2"] if read_header(header)] == []
    assert all(map(read_header, ["X", "a_o", "age", "2019", "Column height"]))


def test_a_share_is_given_exactly():
    (column,) = observed({"Code": ["M41 9AP"] * 49 + ["see notes"]})
    assert reason("formats", ("postcode:all",), column) == "98% of values are UK postcodes"
