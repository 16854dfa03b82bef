import random
import string
from importlib import import_module
from itertools import islice

import pytest

from tagger.evidence.observation import ColumnObservation
from tagger.evidence.observer import observe
from tagger.tagging.personal import describes_people
from tagger.tagging.results import Claim, TaggedColumn
from tests.evidence.made_tables import table, tagged


def column(tag, *examples, header="Column", distinct=90):
    return tag, header, examples, distinct


FULL_NAME = column("person-name", "Ada Okoro", "Li, Wen")
GIVEN_NAME = column("person-name", "Ada", "Wen")
OFFICER = column("person-name", "Ada Okoro", "Wen Li", distinct=4)
GENDER = column("gender", "F", "M", distinct=2)
ADDRESS = column("street-address", "1 High St")
COMPANY = column("organisation", "Acme Ltd")


def describes(*columns):
    claims = [TaggedColumn(at, each[1], "string", (Claim(each[0], 0.9),)) for at, each in enumerate(columns)]
    observed = [ColumnObservation(at, each[1], "string", {}, each[2], 100, each[3]) for at, each in enumerate(columns)]
    return describes_people(claims, observed)


@pytest.mark.parametrize(
    "columns",
    [
        [FULL_NAME],
        [GIVEN_NAME, GIVEN_NAME],
        [GIVEN_NAME, column("phone", "01632 960001")],
        [OFFICER, column("job-title", "Councillor", distinct=2)],
        [column("email", "x1@example.org")],
        [COMPANY, column("email", "ada.okoro@example.org", "wen.li@example.org")],
        [ADDRESS, GENDER],
        [column("date", "1980-02-03", header="Date of birth"), column("postcode", "LS1 4AP")],
        [column("identifier", "QQ123456C", header="National Insurance No")],
    ],
)
def test_people(columns):
    assert describes(*columns)


@pytest.mark.parametrize(
    "columns",
    [
        [GENDER, column("age", "20-24", distinct=18), column("postcode", "LS1"), column("count", "12")],
        [GIVEN_NAME, GENDER, column("count", "12")],
        [COMPANY, ADDRESS, OFFICER],
        [ADDRESS, column("phone", "01632 960001")],
        [COMPANY, ADDRESS, column("email", "north.library@example.org", "south.library@example.org")],
        [column("count", "12", header="Passport numbers issued")],
        [],
    ],
)
def test_not_people(columns):
    assert not describes(*columns)


def flagged(columns):
    """With no tags at all, as if every one had been rejected."""
    return describes_people([], observe([table(columns)])[0])


def valid_numbers(module, layout, count=15):
    rng, is_valid = random.Random(1), import_module(f"stdnum.{module}").is_valid
    choices = {"#": string.digits, "?": string.ascii_uppercase}
    drawn = ("".join(rng.choice(choices.get(symbol, symbol)) for symbol in layout) for _ in range(9000))
    return list(islice(filter(is_valid, drawn), count))


@pytest.mark.parametrize(
    ("module", "layout"),
    [
        ("luhn", "4###############"),
        ("ca.sin", "1## ### ###"),
        ("us.ssn", "2##-##-####"),
        ("gb.nhs", "9## ### ####"),
        ("ch.ssn", "756.####.####.##"),
        ("fr.nir", "1 8# 0# 75 ### ### ##"),
        ("be.nn", "8#.04.1#-###.##"),
        ("es.dni", "########?"),
        ("it.codicefiscale", "RSSMRA8#A1#H50#?"),
        ("br.cpf", "###.###.###-##"),
        ("nl.bsn", "1########"),
        ("pl.pesel", "8#041######"),
        ("cz.rc", "8#041#/####"),
        ("se.personnummer", "8#041#-####"),
        ("dk.cpr", "1#048#-1###"),
        ("no.fodselsnummer", "1#048#1####"),
        ("fi.hetu", "1#048#-1##?"),
    ],
)
def test_numbers_with_a_persons_check_digits_need_no_header(module, layout):
    assert flagged({"Ref": valid_numbers(module, layout), "Status": ["A", "B"]})


@pytest.mark.parametrize(
    ("header", "module", "layout"),
    [
        ("SIREN", "fr.siren", "3########"),
        ("Codice fiscale", "it.iva", "0######001#"),
        ("NIF", "es.cif", "B########"),
        ("CPF/CNPJ", "br.cnpj", "##.###.###/0001-##"),
        ("Organisationsnummer", "se.orgnr", "556###-####"),
    ],
)
def test_numbers_of_organisations_are_not_personal(header, module, layout):
    assert not flagged({header: valid_numbers(module, layout), "Status": ["A", "B"]})


def test_numbers_that_pass_only_by_luck_are_not_personal():
    rng = random.Random(2)
    for digits in range(8, 17):
        assert not flagged({"Ref": [rng.randrange(10 ** (digits - 1), 10**digits) for _ in range(200)]})


def test_contact_details_at_the_end_of_long_remarks():
    story = "The lamp outside has been dark for weeks and nobody has come. " * 4
    quiet = [f"{story} Report {number}." for number in range(100)]
    assert flagged({"Remarks": [*quiet, *(f"{story} Ring me on 07700 90010{n}." for n in range(4))]})
    assert flagged({"Remarks": [*quiet, *(f"{story} I am {n}@example.org" for n in ("a.ito", "b.roy", "c.vik"))]})
    assert not flagged({"Remarks": [f"{remark} Ring 020 7946 0000 or help@example.org" for remark in quiet]})
    assert not flagged({"Remarks": [f"Paid 1 200 {n}00 on 0{n}.03.2021 12:30 by order" for n in range(1, 10)]})


def test_a_list_of_clients_is_personal_whatever_its_tags():
    assert flagged({"Client name": ["Ada Okoro", "Wen Li", "Sam Hill"], "Service": ["Meals"]})


# Given name, surname, national number, home address, phone, date of birth, sex, library, address, count.
HEADERS = {
    "en": "Forename;Surname;NI number;Home address;Phone;DOB;Sex;Library;Address;Number of births",
    "de": "Vorname;Nachname;Steuer-ID;Wohnanschrift;Telefon;Geburtsdatum;Geschlecht;Bibliothek;Anschrift;Geburten",
    "fr": "Prénom;Nom;N° de sécurité sociale;Domicile;Téléphone;Né le;Sexe;Établissement;Adresse;Naissances",
    "es": "Nombre;Apellidos;DNI;Domicilio particular;Teléfono;Fecha nacimiento;Sexo;Centro;Dirección;Nacimientos",
    "it": "Nome;Cognome;Tessera sanitaria;Indirizzo di residenza;Telefono;Data di nascita;Sesso;Ente;Indirizzo;Nati",
    "pt": "Nome;Sobrenome;CPF;Endereço residencial;Telefone;Data de nascimento;Sexo;Escola;Endereço;Nascimentos",
    "nl": "Voornaam;Achternaam;BSN;Woonadres;Telefoon;Geboortedatum;Geslacht;Instelling;Adres;Geboorten",
    "pl": "Imię;Nazwisko;PESEL;Adres zamieszkania;Telefon;Data urodzenia;Płeć;Placówka;Adres;Urodzenia",
    "cs": "Jméno;Příjmení;Rodné číslo;Bydliště;Telefon;Datum narození;Pohlaví;Škola;Adresa;Počet narozených",
    "sv": "Förnamn;Efternamn;Personnummer;Hemadress;Telefon;Födelsedatum;Kön;Skola;Adress;Antal födda",
    "da": "Fornavn;Efternavn;CPR-nr;Privatadresse;Telefon;Fødselsdato;Køn;Institution;Adresse;Antal fødte",
    "no": "Fornavn;Etternavn;Fødselsnummer;Hjemmeadresse;Telefon;Fødselsdato;Kjønn;Skole;Adresse;Antall fødte",
    "fi": "Etunimi;Sukunimi;Henkilötunnus;Kotiosoite;Puhelin;Syntymäaika;Sukupuoli;Koulu;Osoite;Syntyneet",
}
ROWS = range(10, 34)
STREETS = [f"Testa {row}" for row in ROWS]
CELLS = (
    ["Anna", "Peter", "Maria", "Jan", "Eva", "Martin", "Sara", "Daniel"],
    [f"Test{letter}ova" for letter in "abcdefghij"],
    [f"0000{row}000{row}" for row in ROWS],
    STREETS,
    [f"+00 555 01{row}" for row in ROWS],
    [f"19{row + 40}-03-{row - 9:02}" for row in ROWS],
    ["F", "M"],
    [f"Alfa {letter}" for letter in "ABCDEFGHIJKL"],
    STREETS,
    [row * 7 for row in ROWS],
)


@pytest.mark.slow
@pytest.mark.parametrize("language", HEADERS)
@pytest.mark.parametrize(
    ("places", "personal"),
    [((0, 1), True), ((2, 6), True), ((3, 4), True), ((5, 6), True), ((7, 8, 4), False), ((6, 9), False)],
)
def test_each_kind_in_each_language(language, places, personal):
    headers = HEADERS[language].split(";")
    made = table({headers[place]: CELLS[place] for place in places})
    assert describes_people(tagged(made), observe([made])[0]) == personal


def test_a_catalogue_of_works_is_not_about_its_authors():
    works = {"Title": ["Tides", "North", "Glass"], "Author": ["Anna Hill", "Peter Ward", "Maria Lopez"]}
    for columns, personal in ((works, False), (works | {"Date of birth": CELLS[5][:3]}, True)):
        made = table(columns)
        assert describes_people(tagged(made), observe([made])[0]) == personal


def test_animals_and_branches_are_not_people():
    born = {"Date of birth": CELLS[5], "Sex": ["F", "M"]}
    assert flagged(born) and not flagged(born | {"Breed": ["Collie", "Beagle"]})
    mailboxes = {"Email": [f"box{row}@example.org" for row in ROWS]}
    assert flagged(mailboxes) and not flagged(mailboxes | {"Branch name": CELLS[7]})
