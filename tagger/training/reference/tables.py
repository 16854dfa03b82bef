"""Invented, labelled tables, for the tags and languages that real labels cover thinly."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import methodcaller

import pandas as pd

from tagger.evidence.lexicon import lexicon
from tagger.languages import ENGLISH
from tagger.tables.frames import table_from_frame
from tagger.training.labelled import LabelledTable
from tagger.training.labels import Label
from tagger.training.reference.lexicon import words_by_sense
from tagger.training.reference.libraries import LOCALES
from tagger.training.reference.values import Cell, Values


@dataclass(frozen=True)
class Recipe:
    tag: str
    # Ways to make a header: each is a run of senses from a language's headers.toml, of words in quotes,
    # and of "_" for any word at all.
    headers: str
    cells: Callable[[Values], Cell]


_LATITUDE = Recipe("latitude", "latitude, latitude, place latitude, y", lambda v: v.degrees(0))
_LONGITUDE = Recipe("longitude", "longitude, longitude, place longitude, x", lambda v: v.degrees(1))
_CITY = Recipe("city", "city, city, city name, party city, organisation city", Values.towns)
_POSTCODE = Recipe("postcode", "postcode, postcode, party postcode", lambda v: v.faked("postcode"))
_AMOUNT = Recipe("money", "money, money, total money, thing money, money year, statistic money", Values.amounts)
_AREA_HEADERS = "area-code, area-code code, region code, city code, district code, district area-code"

# fmt: off
# Columns that go side by side.
_GROUPS: tuple[tuple[Recipe, ...], ...] = (
    (Recipe("street-address", "address, street, party address", lambda v: v.faked("street_address", "street_name")),
     _POSTCODE, _CITY),
    (Recipe("street-address", "street, street name", lambda v: v.faked("street_name")),
     Recipe("none", "unit", lambda v: v.whole(1, 200)), _POSTCODE),
    (Recipe("area-identifier", _AREA_HEADERS, lambda v: v.codes("#####", "0####", "E0#00####", "GM0###", "??0##")),
     _CITY),
    (Recipe("area-identifier", _AREA_HEADERS, lambda v: v.codes("##", "0#", "??##", "E0#00####", "??00#00#")),
     Recipe("region", "region, region, region name", Values.regions)),
    (Recipe("country", "country, country name, party country", Values.countries),),
    (Recipe("country", "country, country code", Values.country_codes),),
    (_LATITUDE, _LONGITUDE),
    (_LONGITUDE, _LATITUDE),
    (Recipe("easting", "x, x coordinates", lambda v: v.grid(0)),
     Recipe("northing", "y, y coordinates", lambda v: v.grid(1))),
    (Recipe("geometry", "coordinates, place", Values.points),),
    (Recipe("date", "date, event date, event, money date", lambda v: v.dates("short", "medium", "long", "y-MM-dd")),),
    (Recipe("date", "date, event date, event", lambda v: v.dates("yMMdd", "yMMdd000000")),),
    (Recipe("date", "date, event date, _ date, event when, money when, _ when",
            lambda v: v.rng.choice([v.whole(39000, 45000), v.codes("15########")])),),
    (Recipe("year", "year, year, money year, event year", lambda v: v.some_of(range(1990, 2026))),
     Recipe("month", "month, month number", lambda v: v.dates("M", "MM", "MMM", "MMMM"))),
    (Recipe("month", "month, month name", lambda v: v.dates("MMM", "MMMM")),),
    (Recipe("period", "period, month, date", lambda v: v.dates("y-MM", "MMM y", "MMMM y", "MMM-yy", "MM/y")),),
    (Recipe("period", "period", lambda v: v.dates("y'Q'Q", "'Q'Q y", "QQQ", "Q", "y-'W'ww", "w", "yMM")),),
    (Recipe("period", "period, year, money year", Values.spans),),
    (Recipe("weekday", "weekday, day", lambda v: v.dates("EEEE", "EEE")),
     Recipe("time-of-day", "time, event time, event", Values.times)),
    (Recipe("weekday", "weekday", lambda v: v.whole(1, 7)), Recipe("none", "day", lambda v: v.whole(1, 31))),
    (Recipe("person-name", "name-part, person name-part", lambda v: v.faked("first_name")),
     Recipe("person-name", "name-part, name", lambda v: v.faked("last_name"))),
    (Recipe("person-name", "person, person name, name, party", lambda v: v.faked("name")),
     Recipe("job-title", "job, job, job title, job name", lambda v: v.faked("job"))),
    (Recipe("gender", "gender, person gender, _", Values.sexes), Recipe("age", "age", lambda v: v.whole(16, 90))),
    (Recipe("age", "age, age kind, _ age _", Values.age_bands),
     Recipe("count", "count, count age, total", Values.counts)),
    (Recipe("organisation", "organisation, organisation name, party, name", lambda v: v.faked("company")),),
    (Recipe("phone", "phone, phone number, person phone", lambda v: v.faked("phone_number")),
     Recipe("email", "email, person email", lambda v: v.faked("email", "company_email")),
     Recipe("url", "url", lambda v: v.faked("url", "uri", "domain_name"))),
    (_AMOUNT,),
    (Recipe("money", "_ money, money _, _ money, money per measure, money count, money person", Values.amounts),
     Recipe("measurement", "money duration, _ duration, _ measure, _ statistic", Values.measures)),
    (Recipe("money", "_ money-unit, thing money-unit, kind money-unit, statistic money-unit", Values.amounts),
     Recipe("count", "_ count, count _, _, money count", Values.counts)),
    (Recipe("percentage", "_ percent-unit, percent-unit _, group percent-unit, _ rate, rate", Values.shares),),
    (Recipe("area-identifier", "district, district number, _ district, region, city, region id, city number",
            lambda v: v.whole(1, v.rng.choice([9, 30, 60, 300]))),),
    (Recipe("region", "region, district, district name, _ region", Values.neighbourhoods),),
    (Recipe("organisation", "organisation, organisation name, _ organisation, name", Values.institutions),),
    (Recipe("organisation", "organisation, _ organisation, party", Values.brands),),
    (Recipe("person-name", "person, _ person, person name, name, _", Values.listed_names),),
    (Recipe("time-of-day", "time, event time, _ time", Values.bare_times),
     Recipe("measurement", "duration, total time, _ duration", lambda v: v.codes("#:3#:1#", "0#:1#:4#"))),
    (Recipe("category", "kind, _ kind, _", Values.labels), Recipe("boolean", "_, _ _, flag _", Values.answers)),
    (Recipe("phone", "phone, phone _, _ phone", lambda v: v.codes("%######", "3#########", "%###### - %######")),
     Recipe("postcode", "postcode, _ postcode", lambda v: v.codes("%###", "%#####", "%########", "%####.0"))),
    (Recipe("ethnicity", "ethnicity, ethnicity kind, person ethnicity",
            lambda v: v.listed_as("ethnic")),
     Recipe("gender", "gender, gender code", lambda v: v.rng.choice([v.sexes(), v.whole(1, 2)]))),
    (Recipe("street-address", "street name, street, _ street", lambda v: v.faked("last_name")),),
    (Recipe("opening-hours", "opening-hours, opening-hours, time, weekday, day time", Values.opening_hours),),
    (Recipe("register-number", "register-number, register-number, party register-number, id, code, _",
            Values.register_numbers),
     Recipe("organisation", "organisation, organisation name, party, name", lambda v: v.faked("company"))),
    (Recipe("register-number", "register-number, party register-number, register-number number",
            lambda v: v.codes("########", "##-#######", "#########", "??######")),),
    (Recipe("political-party", "political-party, political-party, political-party name, _",
            lambda v: v.listed_as("political-party")),),
    (Recipe("parcel-identifier", "parcel, parcel, parcel number, parcel id",
            lambda v: v.codes("%#########", "%##", "%#-###-##", "%##/%", "#####??####")),),
    (Recipe("industry-code", "activity-code, activity-code, activity-code code",
            lambda v: v.codes("%#####", "%#.##", "##.##?", "%###", "##.##0")),),
    (Recipe("industry-code", "activity-code, activity-code, activity-code code",
            lambda v: v.some_of([v.codes("%#####", "%###", "?", "??", "%#")() for _ in range(3)])),),
    (Recipe("altitude", "altitude, altitude, thing altitude", lambda v: v.some_of([-2.5, 3.06, 41, 413, 1007.6])),),
    (Recipe("opening-hours", "opening-hours, opening-hours weekday, opening-hours _, time _",
            lambda v: v.some_of([v.opening_hours()() for _ in range(4)])),),
    (Recipe("surface-area", "surface, surface, total surface, _ surface", Values.measures),),
    (Recipe("altitude", "altitude, altitude, place altitude",
            lambda v: v.whole(2, 1800, v.rng.choice(["d", ".1f"]))),),
    (Recipe("species", "species, species name, _, name", Values.scientific_names),
     Recipe("species", "species, species name", Values.labels)),
    (Recipe("area-identifier", _AREA_HEADERS, lambda v: v.local_codes("area-code")), _CITY),
    *[(Recipe("area-identifier", f"code, code, id, number, _, {tag} code, {tag}", Values.area_codes),
       Recipe(tag, f"name, name, _, {tag}, {tag} name", methodcaller("places", tag)))
      for tag in ("city", "region") * 2],
    *[(Recipe("identifier", "code, code, id, number, thing code, _", Values.area_codes),
       Recipe("none", "name, name, text, _, thing", lambda v: v.labels(3)))] * 2,
    *[(Recipe(tag, "name, place, _, _ name", methodcaller("places", tag)),) for tag in ("city", "region")],
    *[(Recipe("area-identifier", "region, city, district, district number, region code, _ district, district id",
              Values.area_codes),)] * 2,
    # Codes that have lost their leading zeros.
    *[(Recipe("area-identifier", "area-code, area-code, area-code code, _ area-code, region code, city code",
              lambda v: v.whole(1, v.rng.choice([60, 999, 30_000, 99_999]), v.rng.choice(["d", "d", ".1f"]))),)] * 2,
    (Recipe("area-identifier", "_, code, area-code",
            lambda v: v.codes(*(v.country + end for end in ("?%", "%#", "%##")))),),
    (Recipe("region", "region, region, district",
            lambda v: v.some_of([v.fake.lexify("???").upper() for _ in range(9)], 4)),),
    (Recipe("date", "money when, event when, event, date",
            lambda v: v.whole(40000, 40000 + v.rng.choice([40, 4000]))),),
    *[(Recipe("none", "text, name, kind, thing, _", methodcaller("phrases_with", "money")),
       *[Recipe("money", header, Values.budgets)] * 2)
      for header in ("'2019', '2021', value", "planned '2020', planned")],
    *[(Recipe("none", "text, name, kind, _", methodcaller("phrases_with", "percent")),
       *[Recipe("percentage", "'2019', value, statistic, statistic statistic", Values.shares)] * 2)] * 2,
    *[(group, *[Recipe("percentage", "statistic, statistic statistic, value, _ statistic", Values.shares)] * 2)
      for group in (Recipe("age", "age, age kind", Values.age_bands), Recipe("gender", "gender", Values.sexes))],
    (Recipe("none", "text, name, kind, _", methodcaller("phrases_with", "count")),
     *[Recipe("count", "'2019', '2021', value, total", Values.counts)] * 2),
    (Recipe("money", "money, money, _ money, money-unit", lambda v: v.some_of([0, 5, 10, 12, 15, 20, 25, 40, 75], 4)),),
    (Recipe("money", "money, money _, _ money, total money, money thing, money party", Values.budgets),),
    (Recipe("measurement", "ratio, group ratio, _ ratio", Values.shares),
     Recipe("measurement", "_, statistic, measure, statistic measure", Values.measures)),
    (Recipe("percentage", "rate, _ rate, statistic rate, money rate, rate count", Values.shares),),
    *[(Recipe("percentage", "proportion, proportion rate, statistic proportion, _ proportion", Values.shares),)] * 3,
    (Recipe("organisation", "name, _, party, organisation, organisation text", Values.institutions),),
    (Recipe("postcode", "postcode, party postcode", lambda v: v.local_codes("postcode")), _CITY),
    (Recipe("date", "_, event, _ date", lambda v: v.dates("yMMdd", "yMMdd000000")),),
    (Recipe("category", "'unit', kind, value 'unit'", lambda v: v.some_of(["%", "Percent", "Percentage"])),
     Recipe("percentage", "value, statistic, _ value", Values.shares),
     Recipe("percentage", "statistic statistic", Values.shares)),
    (Recipe("boolean", "_, _ _, thing, group", lambda v: v.whole(0, 1, v.rng.choice(["d", "d", ".1f"]))),),
    (Recipe("area-identifier", "area-code, _ area-code, region code",
            lambda v: v.codes("%#03#######", "%##", "%#.0#")),),
    (Recipe("street-address", "address, party address", lambda v: v.faked("street_address")),
     Recipe("none", "unit, address '2'", lambda v: v.codes("Suite %##", "Apt %?", "Unit %", "Floor %"))),
    # What chance makes look like a postcode or a position, under a header that does not say so.
    (Recipe("identifier", "_, _ _, value, number, code", lambda v: v.codes("#####", "1####", "9####", "60###")),),
    (Recipe("measurement", "_, value, measure, statistic", lambda v: v.degrees(0)),
     Recipe("measurement", "_, value, measure, statistic", lambda v: v.degrees(1))),
    (Recipe("measurement", "_, value, measure", lambda v: v.grid(0)),
     Recipe("measurement", "_, value, measure", lambda v: v.grid(1))),
    (_AMOUNT, Recipe("currency", "currency, currency code, 'unit'", Values.currencies)),
    (Recipe("money", "money, value, total, thing, year", Values.prices),),
    (Recipe("percentage", "percent, percent count, thing percent, percent gender, percent money", Values.shares),),
    (Recipe("percentage", "percent, rate, value, thing, money, _", Values.signed_shares),),
    (Recipe("language", "language, language name", lambda v: v.languages(coded=False)),),
    (Recipe("language", "language, language code", lambda v: v.languages(coded=True)),),
    (Recipe("boolean", "flag thing, thing, thing flag, flag money", Values.answers),),
    (Recipe("boolean", "flag thing, thing flag", lambda v: v.whole(0, 1)),),
    (Recipe("identifier", "id, thing id, thing number, organisation id, money id, money number, person id",
            lambda v: v.rng.choice([v.serial_numbers(), v.codes("#####", "??-####", "##########", "?######")])),),
    (Recipe("count", "count, count thing, total count, count person, count organisation, gender", Values.counts),),
    (Recipe("measurement", "measure, total measure, statistic measure, duration, count per", Values.measures),),
    (Recipe("category", "kind, thing kind, money kind, organisation kind, person kind, place kind", Values.labels),),
    (Recipe("none", "title, thing name, thing", lambda v: v.labels(4)),),
    (Recipe("free-text", "text, thing text", lambda v: v.faked("paragraph")),),
)
# Real labels have none of these, so they are drawn more often.
_CHECKED_CODES = (
    (Recipe("iban", "'iban', 'account', 'bank' 'account', _", lambda v: v.faked("iban")),
     Recipe("vat-number", "'vat' number, 'btw', 'ustid', 'tva', 'nif', money number, _", Values.vat_numbers)),
    (Recipe("isbn", "'isbn', id, _", Values.isbns),),
    (Recipe("ip-address", "'ip', 'ip' address, 'host', party, _", lambda v: v.faked("ipv4_private", "ipv6")),),
)
# fmt: on


def invented_tables(count: int, rng: random.Random) -> Iterator[LabelledTable]:
    languages = [code for code, locales in LOCALES.items() if locales]
    for number in range(count):
        values = Values(rng.choice(LOCALES[rng.choice(languages)]), rng)
        recipes = [
            recipe for group in rng.sample([*_GROUPS, *_CHECKED_CODES * 3], rng.randint(3, 7)) for recipe in group
        ]
        rows, style = rng.choice([10, 25, 60]), rng.choice([str.lower, str.title, str.upper])
        joint = rng.choice(" _")
        headers = [style(joint.join(_header_words(recipe, values))) for recipe in recipes]
        columns = [_column(recipe.cells(values), rows, rng) for recipe in recipes]
        name = f"invented-{number}"
        labels = {index: Label(name, index, headers[index], recipe.tag) for index, recipe in enumerate(recipes)}
        table = table_from_frame(pd.DataFrame(zip(*columns, strict=True), columns=headers), name)
        yield LabelledTable(table, "invented", labels, invented=True)


def _header_words(recipe: Recipe, values: Values) -> list[str]:
    rng = values.rng
    senses = rng.choice(recipe.headers.split(", ")).split()
    known = words_by_sense(values.language) | {"_": values.plain_words()}
    words = [
        rng.choice(known.get(sense) or words_by_sense(ENGLISH).get(sense, [sense])).strip("*'") for sense in senses
    ]
    grammar = lexicon().grammars[values.language]
    if len(words) == 2 and grammar.links and rng.random() < 0.2:
        return [words[1], rng.choice(sorted(grammar.links)), words[0]]
    return words[::-1] if grammar.head_first else words


def _column(cell: Cell, rows: int, rng: random.Random) -> list[str]:
    gaps, capitals = rng.choice([0, 0, 0, 0, 0, 0.3]), rng.choice([False, False, False, True])
    cells = [str(cell()) if row == 0 or rng.random() >= gaps else "" for row in range(rows)]
    return [text.upper() if capitals else text.strip() for text in cells]
