from tagger.tagging.results import Claim, TaggedColumn, TaggedTable
from tagger.tagging.rollup import dataset_tags
from tagger.tagging.vocabulary import shipped_vocabulary

VOCABULARY = shipped_vocabulary()
MANY = ["money", "organisation", "city", "postcode", "email", "phone", "currency", "language", "gender", "job-title"]


def table(*tags, probability=0.9, origin="model"):
    chains = [[Claim(each, probability, origin=origin) for each in (tag, *VOCABULARY.broader(tag))] for tag in tags]
    columns = (TaggedColumn(index, f"Column {index}", "string", tuple(chain)) for index, chain in enumerate(chains))
    return TaggedTable("", 10, False, tuple(columns))


def rolled_up(*tables):
    return {claim.id: claim for claim in dataset_tags(tables, VOCABULARY)}


def test_findable_tags_come_before_their_broader_ones():
    assert list(rolled_up(table("boolean", "postcode", "identifier", "count"))) == ["postcode", "address", "location"]


def test_the_surest_column_speaks_for_a_tag():
    claim = rolled_up(table("money", probability=0.8), table("count", "money", probability=0.95))["money"]
    assert (claim.probability, claim.reasons) == (0.95, ("column “Column 1”",))


def test_doubtful_tags_stay_on_their_columns():
    assert not rolled_up(table("money", probability=0.55))


def test_all_are_kept_and_those_of_most_tables_first():
    kept = [tag for tag in rolled_up(table(*MANY), table("postcode")) if tag in MANY]
    assert (len(kept), kept[0]) == (len(MANY), "postcode")


def test_a_curators_tags_always_survive():
    kept = rolled_up(table(*MANY, probability=0.99), table("boolean", "money", probability=1.0, origin="curator"))
    assert (kept["boolean"].origin, kept["money"].origin) == ("curator", "curator")
