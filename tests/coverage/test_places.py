"""Places, from files as a publisher would write them."""

import csv
import random
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyproj import Transformer

from tagger.api import Tagger
from tagger.coverage.extent import Coverage
from tagger.coverage.place import common_place
from tagger.coverage.places.clues import TEXT_TAGS, Clue, Setting
from tagger.coverage.places.gazetteer import FILE, find_place, place_at
from tagger.coverage.places.locating import located, no_finer_than_towns
from tagger.coverage.places.maps import map_svg
from tagger.coverage.places.points import place_of_points
from tagger.store.schema import pack
from tagger.tagging.description import describe_table
from tagger.tagging.disclosure import readers_resource
from tagger.tagging.inspection import Inspector, LocalFile
from tagger.tagging.model import Model
from tagger.tagging.records import Resource, TaggedResource
from tagger.tagging.results import Claim, TaggedColumn, TaggedTable

COLOGNE, LEIPZIG, MUNICH, HAMBURG = (6.96, 50.94), (12.37, 51.34), (11.57, 48.14), (10.0, 53.55)


def around(*centres, km=3.0, count=60):
    lon, lat = np.repeat(centres, count, axis=0).T
    east, north = np.random.default_rng(0).normal(0, km / 111, (2, len(lon)))
    return lon + east / np.cos(np.radians(lat)), lat + north


def column(index, tag, header=None):
    return TaggedColumn(index, header or tag, "string", (Claim(tag, 0.9),))


def place_of(*columns, country=None, title=""):
    """Each column is a tag, its values and perhaps a header."""
    tagged = [column(at, tag, *header) for at, (tag, _, *header) in enumerate(columns)]
    clues = [Clue((at,), tuple((value, 1) for value in each[1].split("|"))) for at, each in enumerate(columns)]
    place = located(Coverage(), tagged, clues, Setting(country, title)).place
    return place and place.label()


def in_grid(epsg, lon, lat, **setting):
    x, y = Transformer.from_crs(4326, epsg, always_xy=True).transform(lon, lat)
    clue = Clue((0, 1), x=tuple(x), y=tuple(y))
    return located(Coverage(), [column(0, "easting"), column(1, "northing")], [clue], Setting(**setting))


def write(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


@pytest.fixture(scope="module")
def inspector():
    return Inspector(Model.load(None))


@pytest.mark.parametrize(
    ("points", "label"),
    [
        (around(COLOGNE), "Cologne, Germany"),
        (around((6.95, 50.96), km=0.2), "Cologne, Germany"),
        (around((7.59, 47.56), km=1.2), "Basel, Switzerland"),
        (around((-74.06, 40.72), km=1), "Jersey City, United States"),
        (around((-84.515, 39.108), km=0.3), "Cincinnati, United States"),
        (around((13.4, 52.52), km=5), "Berlin, Germany"),
        (around(COLOGNE, (7.46, 51.51), (7.63, 51.96)), "North Rhine-Westphalia, Germany"),
        (around(COLOGNE, MUNICH, HAMBURG), "Germany"),
        (around(COLOGNE, (2.35, 48.86), (-3.7, 40.4)), "Europe"),
        (around(COLOGNE, (36.8, -1.3), (-58.4, -34.6)), "World"),
    ],
)
def test_points_give_the_smallest_place_that_holds_them(points, label):
    assert place_at(place_of_points(*points)).label() == label


def test_a_few_strays_do_not_widen_the_place_and_the_open_sea_is_none():
    lon, lat = np.hstack([around(LEIPZIG), around(MUNICH, count=3)])
    assert place_at(place_of_points(lon, lat)).name == "Leipzig"
    assert place_of_points(*around((-35, 40))) is None


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ([("city", "Gent|Brugge|Kortrijk|Hasselt")], "Flanders, Belgium"),
        ([("city", "MUENCHEN|München|Total")], "Munich, Germany"),
        ([("city", "Bologna")], "Bologna, Italy"),
        ([("region", "Landkreis München|Kreis Passau")], "Bavaria, Germany"),
        ([("region", "Nippes|Kalk|Deutz|Ehrenfeld|Lindenthal|Sülz|Am Alten Hafen")], "Cologne, Germany"),
        ([("region", "Travis County|Bexar County|Harris County")], "Texas, United States"),
        ([("city", "Springfield"), ("region", "IL")], "Springfield, United States"),
        ([("city", "Porto"), ("country", "Portugal")], "Porto, Portugal"),
        ([("area", "Leeds 001A|Leeds 014C")], "Leeds, United Kingdom"),
        ([("region", "Midwest|Northeast|South|West")], None),
        ([("city", "BOGOTÁ D.C.")], "Bogotá, Colombia"),
        ([("region", "NJ")], "New Jersey, United States"),
        ([("country", "KEN")], "Kenya"),
        ([("country", "Suomi|Ruotsi|Norja|Tanska")], "Europe"),
        ([("area-identifier", "ITC41|ITC46|ITC4C")], "Lombardy, Italy"),
        ([("area-identifier", "CA-QC|CA-ON|CA-BC")], "Canada"),
        ([("area-identifier", "35238|29019|56260", "code_insee")], "Brittany, France"),
        ([("postcode", "EH1 1YZ|EH8 9YL|EH6 4AA")], "Edinburgh, United Kingdom"),
        ([("postcode", "60601|60614|60637", "ZIP")], "Chicago, United States"),
        ([("street-address", "04109 Leipzig|04275 Leipzig")], "Leipzig, Germany"),
        (
            [("postcode", "|".join(f"T{n % 4}{c} 1A1" for n, c in enumerate("ABCEGH" * 9))), ("city", "Calgary")],
            "Calgary, Canada",
        ),
        ([("postcode", "04109|04275", "PLZ")], "Leipzig, Germany"),
        ([("postcode", "4109|4275", "PLZ")], None),
        ([("region", "North|South|East|West|Central")], None),
        ([("city", "Springfield")], "United States"),
        ([("area-identifier", "35238|29019|56260", "district")], None),
        ([("postcode", "04109|04275")], None),
        ([("country", "Kenya|Peru|Nepal", "Country of birth")], None),
        ([("city", "Leeds|York|Hull", "Supplier town")], None),
    ],
)
def test_names_and_codes(columns, label):
    assert place_of(*columns) == label


def test_the_country_and_the_title_settle_namesakes_but_are_no_evidence():
    assert place_of(("city", "Córdoba")) is None
    assert place_of(("city", "Córdoba"), country="AR") == "Córdoba, Argentina"
    assert place_of(("city", "Córdoba"), title="Escuelas de Andalucía") == "Córdoba, Spain"
    assert place_of(("postcode", "4109|4275"), country="DE") == "Leipzig, Germany"
    assert place_of(("region", "Zone A|Zone B"), country="DE", title="Trees in Leipzig") is None


def test_names_correct_a_geocoder_that_went_astray():
    def place(lon, lat):
        towns = Clue((2,), tuple((name, 9) for name in ("Leipzig", "Dresden", "Chemnitz", "Zwickau")))
        columns = [column(0, "longitude"), column(1, "latitude"), column(2, "city")]
        coverage = Coverage(bbox=(lon.min(), lat.min(), lon.max(), lat.max()))
        return located(coverage, columns, [Clue((0, 1), x=tuple(lon), y=tuple(lat)), towns], Setting()).place

    saxony = around(LEIPZIG, (13.74, 51.05))
    assert place(*np.hstack([saxony, around((-90, 40), count=40)])).name == "Saxony"
    assert place(*saxony[::-1]).name == "Saxony"
    assert place(*around((-90, 40), (-100, 45))) is None


def test_the_countries_in_a_towns_table_do_not_make_it_international():
    visitors = ("country", "Kenya|Peru|Nepal")
    assert place_of(visitors) == "World"
    assert place_of(visitors, title="Hotel nights in Vienna") is None


@pytest.mark.parametrize(
    ("epsg", "centre", "country", "name"),
    [
        (27700, (-1.55, 53.8), "GB", "Leeds"),
        (28992, (5.12, 52.09), "NL", "Utrecht"),
        (31370, (3.72, 51.05), "BE", "Ghent"),
        (5514, (16.61, 49.2), "CZ", "Brno"),
        (31468, MUNICH, "DE", "Munich"),
        (3857, (-3.7, 40.42), "ES", "Madrid"),
    ],
)
def test_a_grid_is_found_from_the_country_and_gives_a_box_in_degrees(epsg, centre, country, name):
    lon, lat = around(centre, km=2)
    coverage = in_grid(epsg, lon, lat, country=country)
    assert coverage.place.name == name
    assert coverage.bbox == pytest.approx((lon.min(), lat.min(), lon.max(), lat.max()), abs=0.002)
    assert in_grid(epsg, lon, lat) == Coverage()


def test_where_two_grids_fit_only_other_evidence_decides():
    # In the next zone of UTM, Chemnitz has Cologne's numbers.
    chemnitz = around((12.92, 50.83), km=2)
    assert in_grid(25833, *chemnitz, country="DE") == Coverage()
    assert in_grid(25833, *chemnitz, country="DE", title="Bäume in Chemnitz").place.name == "Chemnitz"


def test_the_box_of_a_grid_reaches_rows_that_were_not_sampled(tmp_path):
    lon, lat = around((5.12, 52.09), km=1.5, count=3000)
    lon[1501] = 5.25
    x, y = Transformer.from_crs(4326, 28992, always_xy=True).transform(lon, lat)
    path = write(tmp_path / "trees.csv", "id,KRDX,KRDY", zip(range(3000), x.round(1), y.round(1), strict=True))
    result = Tagger(country="nl", language="fr").tag(path)
    assert result.coverage.bbox[2] == pytest.approx(5.25, abs=0.001)
    assert result.to_dict()["coverage"]["place"]["uri"] == "https://sws.geonames.org/2745912/"


def test_the_place_follows_the_tags_in_force(tmp_path, inspector):
    lon, lat = around(COLOGNE)
    rows = zip(lat.round(5), lon.round(5), ["Germany"] * 60, strict=True)
    (file,) = inspector.files([LocalFile(write(tmp_path / "a.csv", "latitude,longitude,country", rows))])
    observed, columns = file.observed[0], file.tagged[0]
    untagged = [replace(each, tags=()) for each in columns]
    assert describe_table(observed, columns).coverage.place.name == "Cologne"
    assert describe_table(observed, [untagged[0], *columns[1:]]).coverage.place.name == "Germany"
    assert describe_table(observed, untagged).coverage.place is None


def test_a_table_of_people_keeps_no_point_or_postcode_for_its_place(tmp_path, inspector):
    rng = random.Random(0)
    names = [
        f"{a} {b}" for a in ("Mary", "John", "Susan", "David", "Emma") for b in ("Smith", "Jones", "Brown", "Hall")
    ]
    lon, lat = around((-0.14, 51.545), km=0.4, count=20)
    rows = [
        (
            name,
            f"19{rng.randint(50, 99)}-03-1{at % 10}",
            rng.choice("MF"),
            "NW5 2LP",
            f"{lat[at]:.5f}",
            f"{lon[at]:.5f}",
        )
        for at, name in enumerate(names)
    ]
    path = write(tmp_path / "clients.csv", "Client name,Date of birth,Gender,Postcode,Latitude,Longitude", rows)
    (file,) = inspector.files([LocalFile(path)])
    observed = file.observed[0]
    table = describe_table(observed, file.tagged[0])
    assert table.personal
    assert (table.coverage.place.name, table.coverage.bbox) == ("London", None)
    assert observed.clues and not any(clue.values or clue.x or clue.outermost for clue in observed.clues)
    assert b"CMD" not in pack(observed.clues)
    assert not any(extent.degrees or extent.bbox for extent in observed.extents.values())


def test_a_table_of_people_in_a_grid_keeps_only_a_blurred_middle_and_gets_no_box():
    x, y = Transformer.from_crs(4326, 28992, always_xy=True).transform(*around((5.12, 52.09), km=1.5))
    columns = [column(0, "easting"), column(1, "northing")]
    (kept,) = clues = no_finer_than_towns(columns, [Clue((0, 1), x=tuple(x), y=tuple(y))], None)
    assert {value % 5000 for value in (*kept.x, *kept.y)} == {0}
    assert no_finer_than_towns(columns, clues, None) == clues
    coverage = located(Coverage(), columns, clues, Setting("NL"))
    assert (coverage.place.name, coverage.bbox) == ("Utrecht", None)


@pytest.mark.parametrize(
    ("headers", "name"),
    [
        ("Jahr Bayern Hessen Sachsen Saarland Thüringen Brandenburg Niedersachsen", "Germany"),
        ("Year Police Justice Marine Energy Reading Industry Commerce Union", None),
        ("Year March April May June August Mobile Normal", None),
    ],
)
def test_a_column_for_each_region(headers, name):
    columns = [column(at, "count", header) for at, header in enumerate(headers.split())]
    place = located(Coverage(), columns, (), Setting()).place
    assert (place and place.name) == name


def test_a_table_that_a_curator_flags_shows_no_borough():
    table = TaggedTable("", 1, False, (), Coverage(place=find_place("GB-CMD")), personal=True)
    shown = readers_resource(TaggedResource(Resource("r", ""), (table,))).tables[0]
    assert shown.coverage.place == find_place("GB-UKI")


def test_names_chain_and_json():
    cologne = find_place("2886242")
    assert [place.id for place in cologne.chain] == ["2886242", "DE-NW", "DE", "europe"]
    assert [cologne.label(code) for code in ("de", "fi", "pt_BR")] == [
        "Köln, Deutschland",
        "Köln, Saksa",
        "Colónia, Alemanha",
    ]
    assert cologne.label("xx") == cologne.label("../x") == "Cologne, Germany"
    assert {"Keulen", "Nordrhein-Westfalen", "Duitsland"} <= set(cologne.search_names(("de", "nl")))
    assert cologne.to_dict() == {
        "name": "Cologne",
        "level": "city",
        "country": "DE",
        "lat": 50.93,
        "lon": 6.95,
        "uri": "https://sws.geonames.org/2886242/",
    }
    assert [find_place(text) for text in ("", "0", "nowhere", "²", "9" * 30)] == [None] * 5


@pytest.mark.parametrize(
    ("ids", "common"),
    [
        ("2886242 DE-NW", "DE-NW"),
        ("2886242 DE-BY", "DE"),
        ("DE FR", "europe"),
        ("DE KE", "world"),
        ("KE " * 9 + "DE", "KE"),
    ],
)
def test_a_datasets_place_holds_its_tables(ids, common):
    assert common_place(list(map(find_place, ids.split()))) == find_place(common)


@pytest.mark.parametrize("place_id", ["world", "oceania", "FJ", "VA", "FR-974", "DE-NW", "2886242", "US-AK", "CI"])
def test_a_map_is_small_well_formed_and_refers_to_nothing(place_id):
    place = find_place(place_id)
    svg = map_svg(place, (170, -20, -175, -10), "fr")
    root = ElementTree.fromstring(svg)
    assert root.get("aria-label") == place.label("fr")
    assert {part.tag.rpartition("}")[2] for part in root} <= {"rect", "path", "circle"}
    assert "#b5371f" in map_svg(place)
    assert len(svg) < 25_000


def test_two_towns_share_their_country_but_not_their_region_or_dot():
    cologne, munich = (list(ElementTree.fromstring(map_svg(find_place(town)))) for town in ("2886242", "2867714"))
    assert [a.attrib == b.attrib for a, b in zip(cologne, munich, strict=True)] == [True, True, True, False, False]


def test_the_gazetteer_is_small():
    assert FILE.stat().st_size < 15_000_000


def test_a_wrong_country_is_refused():
    with pytest.raises(ValueError, match="two-letter"):
        Tagger(country="Germany")


@settings(max_examples=30, derandomize=True, deadline=None)
@given(
    st.sampled_from(sorted(TEXT_TAGS)), st.lists(st.text(min_size=1, max_size=20), min_size=1, max_size=4), st.text()
)
def test_any_text_is_read_without_error(tag, values, title):
    label = place_of((tag, "|".join(values)), country="FR", title=title)
    assert label is None or label.strip()


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(-180, 180), st.floats(-90, 90)), min_size=1, max_size=6), st.randoms())
def test_the_order_of_points_does_not_matter(points, rng):
    shuffled = rng.sample(points, len(points))
    assert place_of_points(*np.array(points).T) == place_of_points(*np.array(shuffled).T)
