import random
from dataclasses import replace

import pytest

from tagger.store.links.updating import load_descriptions
from tests.store.links.shelf import WARDS, dataset, spending


def wards(**options):
    return dataset("wards", {"GSS code": WARDS, "Hectares": [f"{n}.5" for n in range(40)]}, **options)


def lookup_and_facts(key_header, header, keys, publishers, tag=""):
    shuffled = random.Random(0).sample(keys, len(keys))
    return (
        dataset(
            "lookup", {key_header: shuffled, "Note": ["x"] * len(keys)}, tags={key_header: tag}, publisher=publishers[0]
        ),
        dataset(
            "facts", {header: shuffled[:20] * 3, "Cost": ["1.5"] * 60}, tags={header: tag}, publisher=publishers[1]
        ),
    )


def test_a_join_is_told_to_both_sides(shelf):
    shelf.add(wards())
    shelf.add(dataset("trees", {"Ward code": [*WARDS[:23], "E05099998", "E05099999"] * 3}, publisher="parks"))
    outward, inward = shelf.links("trees")["wards"], shelf.links("wards")["trees"]
    assert (outward.kind, outward.column, outward.other_column) == ("joinable", "Ward code", "GSS code")
    assert outward.reason == "92% of the values in “Ward code” here are in its “GSS code”"
    assert (inward.column, inward.other_column, inward.score) == ("GSS code", "Ward code", outward.score)


def test_a_few_values_find_a_very_large_key(shelf):
    codes = [f"E01{number:06}" for number in range(40_000)]
    shelf.add(
        dataset("areas", {"LSOA11CD": codes}), dataset("crimes", {"Where": codes[700:712] * 4}, publisher="police")
    )
    assert shelf.links("crimes")["areas"].reason == "100% of the values in “Where” here are in its “LSOA11CD”"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("key_header", "header", "keys", "publishers", "tag", "joins"),
    [
        ("Post reference", "Reporting post", range(1, 30), "aa", "identifier", True),
        ("Post reference", "Reporting post", range(1, 30), "ab", "identifier", False),
        ("Post reference", "Reporting post", range(11000, 14000, 100), "ab", "identifier", False),
        ("Post reference", "Reporting post", [f"A{n}" for n in range(30)], "ab", "identifier", False),
        ("Post reference", "Bedrooms", range(1, 30), "aa", "", False),
        ("School district", "Council district", range(1, 30), "aa", "area-identifier", False),
        ("ID", "ID", range(1, 30), "aa", "identifier", False),
        ("ID", "lookup_id", range(1, 30), "aa", "identifier", True),
        ("Row number", "Row number", range(1, 30), "aa", "identifier", False),
        ("ogc_fid", "ogc_fid", range(1, 30), "aa", "identifier", False),
        ("gml_id", "gml_id", [f"layer.{n}" for n in range(30)], "aa", "identifier", False),
        ("SIREN", "Siren du bénéficiaire", range(552_081_317, 552_081_347), "ab", "register-number", True),
        ("Code", "Colour", [a + b for a in "BGRW" for b in "EKLRTY"], "ab", "category", False),
        ("State code", "Home state", [a + b for a in "BGRW" for b in "EKLRTY"], "ab", "category", True),
        ("Season", "Season", range(1990, 2020), "aa", "", False),
        ("Pupils", "Pupils", range(100, 130), "aa", "count", False),
        ("ZIP", "Postal code", range(10001, 10031), "ab", "postcode", True),
        ("IČO", "Příjemce", range(27_000_000, 27_000_300, 10), "ab", "register-number identifier", True),
        ("Mail", "Mail", [f"box{n}@town.example" for n in range(30)], "aa", "email contact", False),
    ],
)
def test_what_may_be_a_key(shelf, key_header, header, keys, publishers, tag, joins):
    shelf.add(*lookup_and_facts(key_header, header, list(keys), publishers, tag))
    assert bool(shelf.links("facts", "joinable")) == bool(shelf.links("lookup", "joinable")) == joins


def test_two_bodies_in_one_folder_keep_their_numbers_apart(shelf):
    posts, options = [3, 1, 4, 5, 9, 2, 6, 8, 7], {"tags": {"Body": "organisation"}, "publisher": ""}
    for body in ("Mint", "Navy"):
        shelf.add(dataset(f"senior-{body}", {"Post": posts, "Body": [body] * 9}, **options))
        shelf.add(dataset(f"junior-{body}", {"Reporting post": posts * 2, "Body": [body] * 18}, **options))
    assert list(shelf.links("junior-Mint", "joinable")) == ["senior-Mint"]


def test_a_table_of_people_gives_no_key_and_no_reason(shelf):
    homes = {"Home postcode": [f"AB{n} 2CD" for n in range(30)], "Class": ["x"] * 30}
    shelf.add(dataset("pupils", homes, personal=True), dataset("routes", homes | {"Class": ["y"] * 30}))
    assert not [link for link in shelf.links("routes").values() if link.column or "postcode" in link.reason]


def test_a_copy_is_a_duplicate_but_next_years_edition_is_a_series(shelf):
    shelf.add(
        dataset("first", spending(1), title="Spending 2012", description="Payments to suppliers."),
        dataset("copy", spending(1), title="Spending 2012", description="Payments to suppliers.", publisher="hub"),
        dataset("next", spending(2), title="Spending 2013", description="Payments to suppliers."),
    )
    found = {other: (link.kind, link.reason) for other, link in shelf.links("first").items()}
    assert found == {"copy": ("duplicate", "Same file"), "next": ("series", "A later edition: 2013")}


def test_one_template_in_two_bodies_relates_them_despite_small_changes_of_header(shelf):
    renamed = dict(
        zip(
            ["DATE", "Supplier name", "ExpenseType", "Expense areas", "Transaction no", "Amount (£)"],
            spending(2).values(),
            strict=True,
        )
    )
    shelf.add(dataset("ours", spending(1)), dataset("theirs", renamed, publisher="county"))
    link = shelf.links("ours")["theirs"]
    assert link.kind == "related"
    assert "“Expense type”" in link.reason


def test_indicators_that_share_a_template_are_no_series(shelf):
    for n, title in enumerate(["Smoking", "Obesity", "Unemployment", "Recycling", "Burglary", "Bus journeys"]):
        columns = {header: [n, header] for header in ("Year", "Sex", "Unit", "Status", "Value")}
        shelf.add(dataset(f"i{n}", columns, title=f"{title} 2020", tags={"Year": "time", "Sex": "gender"}))
    assert not any(shelf.everything().values())


def test_a_shared_subject_relates_across_languages_with_the_nearest_in_time_first(shelf):
    titles = {"own": "Street trees 2020", "old": "Arbres 1995", "new": "Baumkataster 2021"}
    shelf.add(*(dataset(name, {name: [1]}, title=title, subject="street-trees") for name, title in titles.items()))
    shelf.add(dataset("other", {"x": [1]}, title="Street lights 2020", subject="street-lighting"))
    links = shelf.links("own")
    assert list(links) == ["new", "old"]
    assert (links["new"].subject, links["new"].reason) == ("street-trees", "Both are about: Urban trees")


def test_control_characters_stay_out_of_links(shelf):
    shelf.add(wards(), dataset("trees", {"Ward\x1b\x07\ncode": WARDS[:20] * 2}))
    assert shelf.links("trees")["wards"].column == shelf.links("wards")["trees"].other_column == "Ward code"


@pytest.mark.parametrize(
    ("title", "description", "publisher", "same"),
    [
        ("First names", "All first names given to children born in Bonn.", "hub", True),
        ("First names", "All first names given to children born in Kiel.", "kiel", False),
        ("First names by district", "All first names given to children born in Bonn.", "council", False),
    ],
)
def test_without_contents_only_the_same_wording_makes_a_duplicate(shelf, title, description, publisher, same):
    first = dataset("a", {"x": [1]}, title="First names", description="All first names given to children born in Bonn.")
    shelf.add(first, dataset("b", {"x": [2]}, title=title, description=description, publisher=publisher))
    assert bool(shelf.links("a", "duplicate")) == same


@pytest.mark.slow
def test_a_short_layout_makes_a_series_only_with_a_like_title(shelf):
    titles = {"a": "Births in Northtown 2020", "b": "Births in Northtown 2021", "c": "Potholes"}
    shelf.add(*(dataset(name, {"Month": [1, 2], "Value": [name, 4]}, title=title) for name, title in titles.items()))
    assert list(shelf.links("a", "series")) == ["b"]


def test_a_layout_of_addresses_makes_no_series_across_publishers(shelf):
    tags = dict.fromkeys(["Address", "Town", "County", "Postcode", "Latitude", "Longitude"], "location")
    for name in ("pubs", "clinics"):
        shelf.add(dataset(name, {header: [name, header] for header in tags}, tags=tags, publisher=name))
    assert not shelf.links("pubs")


def test_rare_columns_relate_and_common_ones_do_not(shelf):
    def table(name, *headers):
        columns = {header: [name] for header in ("Date", "Status", *headers)}
        return dataset(name, columns, title=name)

    words = [first + second + "q" for first in "bcdfghjk" for second in ("lm", "np", "rt", "vw", "xz")]
    shelf.add(*(table(word, f"{word}a", f"{word}b", f"{word}c") for word in words))
    shelf.add(
        table("oaks", "Species", "Girth", "Planter"), table("elms", "Species", "Girth", "Disease", "Felled", "Park")
    )
    assert list(shelf.links("oaks")) == ["elms"]
    assert "Girth" in shelf.links("oaks")["elms"].reason


def test_a_restricted_file_gives_nothing_to_link_by(shelf):
    result, file = wards()
    secret = replace(result.record.resources[0], restricted=True)
    resources = (replace(result.resources[0], resource=secret),)
    shelf.add((replace(result, record=replace(result.record, resources=(secret,)), resources=resources), file))
    with shelf.engine.connect() as db:
        described = load_descriptions(db, ["wards"])["wards"]
    listing = described.listing
    assert not any((described.join_columns, described.card.layouts, listing.addresses, listing.files, listing.data))
