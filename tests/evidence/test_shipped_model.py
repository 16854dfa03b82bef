"""What the observer and the shipped model make of tables that neither has seen."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

from tagger.evidence.nodes import NODES
from tagger.evidence.observer import observe
from tagger.languages import language_codes
from tagger.tables.reading import open_tables
from tagger.tagging.model import Model
from tests.evidence.made_tables import narrowest_tags, table, tagged

SPENDING = Path(__file__).parents[3] / "shared/corpus/portal/files"
rng = random.Random(0)
LATITUDES = [f"{rng.gauss(52.4, 0.05):.6f}" for _ in range(60)]
LONGITUDES = [f"{rng.gauss(-1.9, 0.05):.6f}" for _ in range(60)]
ZIPS = [rng.randint(97001, 97330) for _ in range(60)]
BARE_NUMBERS = [LATITUDES, LONGITUDES, ZIPS, *([rng.randint(n, n + 9000) for _ in range(60)] for n in (380000, 290000))]
PLACING = {"postcode", "latitude", "longitude", "easting", "northing", "coordinates", "location"}

PAYMENTS = {
    "en": {
        "Paid on": ["40547", "40549", "40561"],
        "Payee": ["Hartley Roofing Ltd", "REDACTED", "Mill Lane Motors Limited"],
        "Town": ["Leeds", "Otley", "York"],
        "Net": ["£1,200", "(350.00)", "£87.10"],
        "Share of budget": ["12.5", "3.1", "40.2"],
    },
    "es": {
        "Fecha de pago": ["3 de enero de 2021", "15 de marzo de 2021", "2 de abril de 2021"],
        "Proveedor": ["Obras del Norte S.L.", "Papelería Ruiz S.A.", "Fundación Río Claro"],
        "Municipio": ["Getafe", "Alcorcón", "Móstoles"],
        "Importe": ["1.200,50", "87,10", "15.300,00"],
        "Porcentaje ejecutado": ["12,5", "3,1", "40,2"],
    },
    "fr": {
        "Date de versement": ["03/01/2021", "15/03/2021", "02/04/2021"],
        "Bénéficiaire": ["Association Les Tilleuls", "Toitures Martin SARL", "Société du Port"],
        "Commune": ["Rezé", "Nantes", "Orvault"],
        "Montant": ["1 200,50 €", "87,10 €", "15 300,00 €"],
        "Taux de financement": ["12,5", "3,1", "40,2"],
    },
    "nl": {
        "Betaaldatum": ["3-1-2021", "15-3-2021", "2-4-2021"],
        "Leverancier": ["Dakwerk De Wit B.V.", "Stichting Het Anker", "Visser Techniek BV"],
        "Woonplaats": ["Zeist", "Houten", "Amersfoort"],
        "Subsidiebedrag": ["1.200,50", "87,10", "15.300,00"],
        "Aandeel (%)": ["12,5", "3,1", "40,2"],
    },
    "de": {
        "Zahlungsdatum": ["03.01.2021", "15.03.2021", "02.04.2021"],
        "Empfänger": ["Dachbau Keller GmbH", "Turnverein Süd e.V.", "Stadtwerke Nord AG"],
        "Ort": ["Münster", "Hamm", "Bielefeld"],
        "Förderbetrag": ["1.200,50", "87,10", "15.300,00"],
        "Anteil in Prozent": ["12,5", "3,1", "40,2"],
    },
}
# The same table more briefly: its headers, its payees and its towns.
MORE_PAYMENTS = {
    "it": ("Data;Beneficiario;Comune;Importo;Percentuale", "Edilnord S.r.l.;Fondazione Aurora", "Lodi;Crema;Pavia"),
    "pt": ("Data;Fornecedor;Município;Valor pago;Percentual", "Obras Sul Lda;Associação Rio Claro", "Braga;Évora;Faro"),
    "pl": ("Data;Wykonawca;Gmina;Kwota dotacji;Udział", "Dachbud Sp. z o.o.;Fundacja Brzask", "Płock;Kutno;Łowicz"),
    "cs": ("Datum;Příjemce;Obec;Částka;Podíl", "Střechy Novák s.r.o.;Nadace Úsvit", "Kolín;Tábor;Písek"),
    "sv": ("Betaldatum;Leverantör;Ort;Bidragsbelopp;Andel", "Takbygg Norr AB;Åby Idrottsförening", "Umeå;Luleå;Piteå"),
    "da": ("Dato;Modtager;By;Tilskudsbeløb;Andel", "Tagbyg Nord ApS;Vestby Idrætsforening", "Vejle;Køge;Holbæk"),
    "no": ("Dato;Mottaker;Poststed;Tilskuddsbeløp;Andel", "Takbygg Nord AS;Vestby Idrettslag", "Bodø;Molde;Hamar"),
    "fi": ("Maksupäivä;Toimittaja;Kunta;Avustussumma;Osuus", "Kattotyö Oy;Länsikylän Seura ry", "Pori;Rauma;Kotka"),
}  # fmt: skip
for language, (headers, payees, towns) in MORE_PAYMENTS.items():
    dates, _, _, amounts, shares = PAYMENTS["de"].values()
    cells = dates, payees.split(";"), towns.split(";"), amounts, shares
    PAYMENTS[language] = dict(zip(headers.split(";"), cells, strict=True))


def test_the_model_knows_every_node():
    assert {node.name for node in Model.load().columns.network.nodes} - {"tag"} == set(NODES) - {"header_grams"}


@pytest.mark.slow
@pytest.mark.parametrize("language", PAYMENTS)
def test_payments_in_every_language(language):
    assert narrowest_tags(table(PAYMENTS[language])) == ["date", "organisation", "city", "money", "percentage"]


def test_every_language_has_such_a_table():
    assert set(PAYMENTS) == set(language_codes())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("header", "values", "tag"),
    [
        ("breddegrad", LATITUDES, "latitude"),
        ("NORTE", [rng.randint(4_470_000, 4_480_000) for _ in range(60)], "northing"),
        ("pm10", [f"{rng.uniform(4, 60):.1f}" for _ in range(60)], "measurement"),
        ("Miete_Proz", [f"{rng.uniform(4, 90):.2f}" for _ in range(60)], "percentage"),
        ("IČO", ["00064581", "44992785", "00845451", "00075370", "00262978"], "register-number"),
        ("Ref", ["974760673", "971032081", "889640782", "984661185", "923609016", "982463718"], "register-number"),
        ("Parti", ["Høyre", "Arbeiderpartiet", "Senterpartiet", "Venstre"], "political-party"),
        ("Party", ["Labour", "Conservative", "Green"], "political-party"),
        ("Flurstück", [f"{number * 7}/{number % 9 + 1}" for number in range(20, 60)], "parcel-identifier"),
        ("NACE", ["47.11", "56.10", "86.21", "41.20"], "industry-code"),
        ("Superficie", [f"{rng.uniform(40, 9000):.1f}" for _ in range(60)], "surface-area"),
        ("Altitude", [rng.randint(200, 1900) for _ in range(60)], "altitude"),
        ("Baumart", ["Fagus sylvatica", "Platanus orientalis", "Prunus avium"], "species"),
        ("Öppettider", ["mån-fre 9.00-17.00", "10.00-14.00"], "opening-hours"),
    ],
)
def test_one_column_beside_a_note(header, values, tag):
    assert narrowest_tags(table({header: values, "Status": ["A", "B"]}))[0] == tag


def test_a_bare_code_is_an_areas_only_beside_the_areas_name():
    codes = ["4180", "7480", "5280", "9380", "6580", "3880"]
    towns = ["Stockholm", "Göteborg", "Malmö", "Uppsala", "Linköping", "Örebro"]
    goods = ["Hammare", "Skruv", "Spik", "Borr", "Tång", "Fil"]
    assert narrowest_tags(table({"Kod": codes, "Namn": towns}))[0] == "area-identifier"
    assert narrowest_tags(table({"Kod": codes, "Namn": goods}))[0] != "area-identifier"


def test_general_tags_and_checked_codes():
    columns = {
        "Reference": [f"PL-{number:05}" for number in range(60)],
        "Status": ["Open", "Closed", "Withdrawn"],
        "Number of visitors": [rng.randint(0, 900) for _ in range(60)],
        "Height (m)": [f"{rng.uniform(2, 30):.1f}" for _ in range(60)],
        "Notes": [f"The gate on the north side was found open on visit {n} and has been reported" for n in range(60)],
        "Account": ["GB82WEST12345698765432", "NL91ABNA0417164300"],
        "Tax no": ["DE136695976", "NL004495445B01"],
        "Book": ["9780306406157", "9783161484100"],
        "Client": ["192.0.2.17", "198.51.100.4"],
    }
    expected = ["identifier", "category", "count", "measurement", "free-text", "iban", "vat-number", "isbn"]
    assert narrowest_tags(table(columns)) == [*expected, "ip-address"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "headers",
    [
        "col1 col2 col3 col4 col5",
        "A B C D E",
        "var_7 var_8 var_9 V10 V11",
        "foo bar baz qux zork",
        "value v2 data no score",
    ],
)
def test_bare_numbers_under_meaningless_headers_are_not_places(headers):
    named = dict(zip(headers.split(), BARE_NUMBERS, strict=True))
    beside_places = {"Street": ["12 Oak Street", "4 Elm Avenue"], "City": ["Salem", "Eugene"], "State": ["OR"]}
    for columns in [named, *({header: values} for header, values in named.items())]:
        for made in (table(columns), table(beside_places | columns)):
            assert not {claim.id for column in tagged(made)[-len(columns) :] for claim in column.tags} & PLACING


def test_the_same_numbers_under_telling_headers_are():
    named = dict(zip(["lat", "lng", "ZIP", "X", "Y"], BARE_NUMBERS, strict=True))
    assert narrowest_tags(table(named)) == ["latitude", "longitude", "postcode", "easting", "northing"]


def test_with_no_header_neighbours_tell_what_numbers_are():
    columns = [["12 Oak Street", "4 Elm Avenue"], ["Salem", "Eugene"], ["OR"], ZIPS, LATITUDES, LONGITUDES]
    made = replace(table(dict(enumerate(columns))), headers=(None,) * 6)
    assert narrowest_tags(made) == ["street-address", "city", "region", "postcode", "latitude", "longitude"]


def test_a_currency_column_speaks_for_the_amount_beside_it():
    def chance(neighbour):
        columns = observe([table({"Q3": [number * 971 % 90000 for number in range(40)], **neighbour})])[0]
        classifier = Model.load().columns
        prediction = classifier.predict([column.evidence for column in columns], [len(columns)])
        return prediction.probabilities[0, classifier.classes.index("money")]

    assert chance({"Currency": ["EUR", "USD"]}) > 2 * chance({"Colour": ["Red", "Green"]})


def test_reasons_for_other_columns_do_not_give_away_personal_ones():
    columns = {
        "Surname": ["Okafor", "Smith", "Jones"],
        "Team": ["Parks", "Roads", "Waste"],
        "Email": ["a@example.org", "b@example.org", "c@example.org"],
        "Pay": ["21000.00", "34000.50", "28000.25"],
        "Phone": ["0113 496 0001", "0113 496 0002", "0113 496 0003"],
    }
    columns = tagged(table(columns), explain=True)
    reasons = " ".join(reason for column in columns[1::2] for claim in column.tags for reason in claim.reasons)
    assert "the header says “Pay”" in reasons
    assert not [word for word in ("people", "person", "mail", "phone") if word in reasons]


@pytest.mark.slow
@pytest.mark.skipif(not SPENDING.is_dir(), reason="The corpus is not in ../shared")
def test_published_spending_files_yield_money_date_and_organisation():
    checked = 0
    for path in sorted(SPENDING.glob("spend-*")):
        with open_tables(path) as tables:
            # A few of the files are lists of suppliers or of codes, with no payments in them.
            if len(tables[0].headers) > 3:
                assert {"money", "date", "organisation"} <= set(narrowest_tags(tables[0])), path.name
                checked += 1
    assert checked > 40
