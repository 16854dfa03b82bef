"""Makers of invented cells. Each method settles how one column is written, and returns what makes its cells."""

import random
import re
import string
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import cache
from importlib import import_module
from itertools import cycle, islice

import pycountry
from babel import Locale, localedata
from babel.dates import format_date, format_time
from babel.numbers import format_currency, format_decimal, format_percent
from faker import Faker
from stdnum.iso7064 import mod_11_10

from tagger.evidence.lexicon import lexicon, word_parts
from tagger.languages import ENGLISH
from tagger.text import fold
from tagger.training.reference import libraries
from tagger.training.reference.lexicon import listed_words

Cell = Callable[[], object]

_REGISTERS = (
    ("fr.siren", "%########"),
    ("no.orgnr", "9########"),
    ("cz.dic", "%#######"),
    ("se.orgnr", "556###-####"),
    ("fi.ytunnus", "#######-#"),
    ("es.cif", "B########"),
    ("pl.nip", "%#########"),
    ("it.iva", "0######0%##"),
    ("br.cnpj", "##.###.###/0001-##"),
)
_GENERA = ("Acer", "Quercus", "Tilia", "Pinus", "Betula", "Salix", "Larus", "Carex", "Ulmus", "Fraxinus", "Salmo")
_EPITHETS = ("alba", "nigra", "vulgaris", "major", "sylvestris", "europaeus", "rubrum", "pendula", "repens")


@cache
def _faker(locale: str) -> Faker:
    return Faker(locale)


@cache
def _towns(country: str) -> list[libraries.Town]:
    return sorted((town for town in libraries.towns() if town.country == country), key=lambda town: -town.people)[:1500]


@cache
def _nouns(language: str) -> list[str]:
    listed = libraries.mimesis_lists("text", "words", languages=[language])
    return [word for word in listed if len(word) > 4] or _nouns(ENGLISH)


@cache
def _senseless_nouns(language: str) -> list[str]:
    return [word for word in _nouns(language) if not word_parts(fold(word), language)]


class Values:
    """One table's locale and the town that it is about."""

    def __init__(self, locale: str, rng: random.Random) -> None:
        self.rng, self.language, self.country = rng, locale[:2], locale[-2:]
        self.locale = locale if localedata.exists(locale) else self.language
        self.listed = libraries.value_words(self.language)
        self.fake = _faker(locale)
        self.fake.seed_instance(rng.getrandbits(32))
        town = rng.choice(_towns(self.country))
        self._centre = town.latitude, town.longitude
        self._areas = rng.choice([8, 12, 60])
        self._reach = 10 ** rng.uniform(-1.7, 1.2)
        self._grid = rng.uniform(1e5, 9e5), rng.choice([rng.uniform(1e5, 7e5), rng.uniform(1e6, 7e6)])

    def some_of(self, items: Sequence[object], fewest: int = 1) -> Cell:
        chosen = self.rng.sample(list(items), min(len(items), self.rng.choice([fewest, 4, 12, 40, 200])))
        return lambda: self.rng.choice(chosen)

    def faked(self, *methods: str) -> Cell:
        return getattr(self.fake, self.rng.choice([method for method in methods if hasattr(self.fake, method)]))

    def whole(self, low: int, high: int, style: str = "d") -> Cell:
        return lambda: format(self.rng.randint(low, high), style)

    def _written(self, number: Callable[[], float], places: int, grouped: bool = False) -> Cell:
        if self.rng.random() < 0.6:
            return lambda: f"{number():.{places}f}"
        pattern = ("#,##0" if grouped else "0") + ("." + "0" * places if places else "")
        return lambda: format_decimal(number(), pattern, self.locale)

    def _skewed(self, low: float, high: float) -> Callable[[], float]:
        middle, spread, zeros = self.rng.uniform(low, high), self.rng.uniform(0.1, 1), self.rng.choice([0, 0, 0, 0.4])
        return lambda: (self.rng.random() > zeros) * 10 ** self.rng.gauss(middle, spread)

    def amounts(self) -> Cell:
        return self._written(self._skewed(1, 6.5), self.rng.choice([0, 2, 2]), grouped=True)

    def budgets(self) -> Cell:
        amount, step, falls = self._skewed(3, 7), self.rng.choice([1, 100, 1000]), self.rng.choice([0, 0.1, 0.5])
        return self._written(lambda: round(amount() / step) * step * (-1) ** (self.rng.random() < falls), 0, True)

    def phrases_with(self, sense: str) -> Cell:
        """Row headings, of which some have a word of that sense."""
        words, noun = listed_words(self.language, f"{sense}-word"), self.labels()
        return lambda: f"{noun()} {self.rng.choice(words) if self.rng.random() < 0.5 else ''}"

    def places(self, sense: str) -> Cell:
        """All different, as in a list of areas, and perhaps with a word such as "county"."""
        regions = [each.name for each in libraries.subdivisions((self.country,))]
        towns = [town.name for town in _towns(self.country)]
        word = self.rng.choice(listed_words(self.language, f"{sense}-word")[:3])
        layout = self.rng.choice(["{0}", "{0}", "{0}", "{0} {1}", "{1} {0}"])
        names = regions if sense == "region" and layout == "{0}" else towns
        return self._in_turn([layout.format(name, word) for name in self.rng.sample(names, min(len(names), 60))])

    def _in_turn(self, items: Sequence[str]) -> Cell:
        return cycle(items[: self._areas]).__next__

    def area_codes(self) -> Cell:
        layout = self.rng.choice(["##", "###", "0###", "%###", "#####", "%#####", "%######", f"{self.country}%##"])
        code = self.rng.choice([self.codes(layout), self.local_codes("area-code")])
        return self._in_turn(list(dict.fromkeys(str(code()) for _ in range(300))))

    def prices(self) -> Cell:
        amount, currency = self._skewed(1, 6), self.rng.choice(["EUR", "GBP", "USD"])
        return lambda: format_currency(amount(), currency, locale=self.locale)

    def counts(self) -> Cell:
        return self._written(self._skewed(0.3, 4.5), 0, grouped=True)

    def measures(self) -> Cell:
        return self._written(self._skewed(0, 4), self.rng.choice([1, 1, 2, 3, 6]))

    def shares(self) -> Cell:
        whole, places = self.rng.choice(
            [(100, 0), (100, 1), (100, 1), (100, 2), (100, 4), (100, 9), (1, 2), (1, 4), (1, 9)]
        )
        shape = self.rng.uniform(0.6, 5), self.rng.uniform(0.6, 8)
        return self._written(lambda: whole * self.rng.betavariate(*shape), places)

    def signed_shares(self) -> Cell:
        pattern = self.rng.choice(["0%", "0.0%"])
        return self.some_of([format_percent(self.rng.random(), pattern, self.locale) for _ in range(60)], 2)

    def degrees(self, axis: int) -> Cell:
        return self._written(lambda: self._near(axis), self.rng.randint(4, 9))

    def _near(self, axis: int) -> float:
        limit = (90, 180)[axis]
        return min(max(self.rng.gauss(self._centre[axis], self._reach), -limit), limit)

    def grid(self, axis: int) -> Cell:
        return self._written(
            lambda: self.rng.gauss(self._grid[axis], min(self._reach, 2) * 2e4), self.rng.choice([0, 0, 2, 3])
        )

    def points(self) -> Cell:
        layout = self.rng.choice(["{0:.6f}, {1:.6f}", "POINT ({1:.6f} {0:.6f})", "{0:.8f},{1:.8f}"])
        return lambda: layout.format(self._near(0), self._near(1))

    def _moment(self) -> datetime:
        return datetime(2005, 1, 1) + timedelta(minutes=self.rng.randrange(10_000_000))

    def dates(self, *patterns: str) -> Cell:
        pattern = self.rng.choice(patterns)
        return lambda: format_date(self._moment(), pattern, self.locale)

    def times(self) -> Cell:
        pattern = self.rng.choice(["short", "medium", "HH:mm", "HH:00", "h:mm a", "HH'h'mm"])
        return lambda: format_time(self._moment(), pattern, locale=self.locale)

    def spans(self) -> Cell:
        layout = self.rng.choice(["{0}/{2:02}", "{0}-{2:02}", "{0}-{1}", "{0}/{1}"])
        return self.some_of([layout.format(year, year + 1, (year + 1) % 100) for year in range(1998, 2026)])

    def age_bands(self) -> Cell:
        width, unit = self.rng.choice([5, 10, 15]), self.rng.choice(["", f" {self.listed['age'][0]}"])
        dash = self.rng.choice(["-", " - ", "–"])
        return self.some_of([f"{age}{dash}{age + width - 1}{unit}" for age in range(0, 75, width)] + ["75+"], 4)

    def answers(self) -> Cell:
        return self._pair_of("answer")

    def sexes(self) -> Cell:
        return self._pair_of("sex")

    def _pair_of(self, kind: str) -> Cell:
        """A language lists such words beside their opposites."""
        start = self.rng.randrange(min(len(self.listed[kind]) - 1, 10))
        return self.some_of([word.title() for word in self.listed[kind][start : start + self.rng.choice([2, 2, 3])]], 2)

    def towns(self) -> Cell:
        return self.some_of([town.name for town in _towns(self.country)])

    def regions(self) -> Cell:
        country = self.rng.choice([self.country, self.country, self.rng.choice(libraries.subdivisions()).country_code])
        return self.some_of([each.name for each in libraries.subdivisions((country,))])

    def countries(self) -> Cell:
        return self.some_of(libraries.country_names(self.language))

    def country_codes(self) -> Cell:
        field = self.rng.choice(["alpha_2", "alpha_3", "alpha_3"])
        return self.some_of([getattr(country, field) for country in pycountry.countries], 2)

    def currencies(self) -> Cell:
        codes = self.rng.choice([libraries.currency_codes(), ["EUR", "USD", "GBP", "CHF"]])
        names = Locale(self.language).currencies
        return self.some_of(codes if self.rng.random() < 0.8 else [names.get(code, code) for code in codes])

    def languages(self, coded: bool) -> Cell:
        codes = self.rng.choice([libraries.language_codes(), [*libraries.LOCALES, "zh", "ar", "it", "ru", "pt"]])
        return self.some_of(codes if coded else [Locale(self.language).languages.get(code, code) for code in codes], 2)

    def codes(self, *layouts: str) -> Cell:
        """In a layout "#" is any digit, "%" any but 0, and "?" is one letter for the whole column."""
        layout = self.fake.lexify(self.rng.choice(layouts), string.ascii_uppercase)
        return lambda: self.fake.numerify(layout)

    def serial_numbers(self) -> Cell:
        numbers = iter(range(int(10 ** self.rng.uniform(0, 8)), 10**10, self.rng.choice([1, 1, 7])))
        return lambda: next(numbers)

    def vat_numbers(self) -> Cell:
        def german() -> str:
            digits = str(self.rng.randrange(10**7, 10**8))
            return f"DE{digits}{mod_11_10.calc_check_digit(digits)}"

        return german

    def register_numbers(self) -> Cell:
        module, layout = self.rng.choice(_REGISTERS)
        drawn = (self.fake.numerify(layout) for _ in range(2000))
        return self.some_of(list(islice(filter(import_module(f"stdnum.{module}").is_valid, drawn), 12)), 12)

    def local_codes(self, kind: str) -> Cell:
        """Digits that fit the language's layout of that kind, all as many."""
        layout = re.compile(lexicon().grammars[self.language].layouts[kind])
        for digits in self.rng.sample(range(3, 9), 6):
            drawn = (f"{self.rng.randrange(10**digits):0{digits}}" for _ in range(300))
            if fitting := list(filter(layout.fullmatch, drawn)):
                return lambda: self.rng.choice(fitting)
        return self.codes("E0#00####")

    def listed_as(self, kind: str) -> Cell:
        style = self.rng.choice([str.title, str.title, str.upper])
        return self.some_of([style(word) if len(word) > 4 else word.upper() for word in self.listed[kind]], 4)

    def scientific_names(self) -> Cell:
        return self.some_of([f"{genus} {epithet}" for genus in _GENERA for epithet in _EPITHETS], 4)

    def opening_hours(self) -> Cell:
        days = [name for _, name in libraries.calendar_names(self.language, "days")[7:14]]
        span = self.rng.choice(["{0}:00-{1}:30", "{0:02}:00 - {1}:00", "{0}h-{1}h", "{0}.00–{1}.00", "{0}am-5pm"])
        start = self.rng.choice(["", f"{days[0]}-{days[4]} ", f"{days[1]}, {days[3]}: "])
        return lambda: start + span.format(self.rng.randint(6, 11), self.rng.randint(12, 22))

    def isbns(self) -> Cell:
        # Some locales' own ranges have gaps, which make Faker fail.
        books = _faker("en_US")
        books.seed_instance(self.rng.getrandbits(32))
        make, separator = self.rng.choice([(books.isbn13, ""), (books.isbn13, "-"), (books.isbn10, "-")])
        return lambda: make(separator)

    def plain_words(self) -> list[str]:
        return _senseless_nouns(self.language)

    def neighbourhoods(self) -> Cell:
        return self.some_of([self.fake.city() for _ in range(15)] + [self.fake.last_name() for _ in range(8)], 4)

    def institutions(self) -> Cell:
        kinds, town = self.rng.sample(self.listed["body"], 3), self.towns()
        name = self.rng.choice([town, self.fake.last_name, self.labels()])
        layout = self.rng.choice(["{0} {1}", "{1} {0}", "{1} of {0}", "{1} de {0}"])
        return lambda: layout.format(name(), self.rng.choice(kinds).title())

    def brands(self) -> Cell:
        names = list(libraries.mimesis_lists("finance", "company", "name", languages=[self.language]))
        acronyms = [self.fake.lexify("?" * self.rng.randint(3, 5), string.ascii_uppercase) for _ in range(20)]
        return self.some_of(self.rng.choice([names, names, acronyms]) or acronyms)

    def listed_names(self) -> Cell:
        layout = self.rng.choice(["{1}, {0}", "{0} {1}", "{0[0]}. {1}", "{0} {2[0]} {1}", "{1} {2} {0}"])
        return lambda: layout.format(self.fake.first_name(), self.fake.last_name(), self.fake.last_name())

    def bare_times(self) -> Cell:
        style = self.rng.choice(["d", "04d"])
        return lambda: format(self.rng.randrange(24) * 100 + self.rng.randrange(60), style)

    def labels(self, most_words: int = 2) -> Cell:
        nouns, lengths = _nouns(self.language), range(1, most_words + 1)
        phrases = [" ".join(self.rng.sample(nouns, self.rng.choice(lengths))).capitalize() for _ in range(40)]
        return self.some_of(phrases[: 8 if most_words < 3 else None], 2)
