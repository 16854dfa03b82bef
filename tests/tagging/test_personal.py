import random
import string
from importlib import import_module
from itertools import islice

import pytest

from tagger.evidence.observation import ColumnObservation
from tagger.evidence.observer import observe
from tagger.tagging.personal import describes_people
from tagger.tagging.results import Claim, TaggedColumn
from tests.evidence.made_tables import table


def column(tag, *examples, header="Column", distinct=90):
    return tag, header, examples, distinct


FULL_NAME = column("person-name", "Ada Okoro", "Li, Wen")
GIVEN_NAME = column("person-name", "Ada", "Wen")
OFFICER = column("person-name", "Ada Okoro", "Wen Li", distinct=4)
GENDER = column("gender", "F", "M", distinct=2)
ADDRESS = column("street-address", "1 High St")
COMPANY = column("organisation", "Acme Ltd")


def describes(*columns):
    tagged = [TaggedColumn(at, each[1], "string", (Claim(each[0], 0.9),)) for at, each in enumerate(columns)]
    observed = [ColumnObservation(at, each[1], "string", {}, each[2], 100, each[3]) for at, each in enumerate(columns)]
    return describes_people(tagged, observed)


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
