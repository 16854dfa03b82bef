import pytest

from tagger.evidence.observation import ColumnObservation
from tagger.tagging.personal import describes_people
from tagger.tagging.results import Claim, TaggedColumn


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
