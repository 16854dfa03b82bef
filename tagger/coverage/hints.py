"""What a header says of how its dates or positions are to be read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from tagger.evidence.headers import Header, read_headers
from tagger.languages import language_codes, language_file
from tagger.text import fold, words

_LONGEST = 120
# Day, month and year as forms abbreviate them: DD/MM/YYYY, TT.MM.JJJJ, JJ/MM/AAAA, GG/MM/AA, PP.KK.VVVV.
_DAY, _MONTH, _YEAR = "(?:dd|tt|jj|gg|pp)", "(?:mm|kk)", "(?:yy|aa|jj|rr|vv)"
_ORDERS = {
    "dmy": re.compile(rf"(?<![a-z])(?:{_DAY}[\W_]?{_MONTH}[\W_]?(?:{_YEAR}|(?![a-z]))|d\Wm\Wy|dmy)"),
    "mdy": re.compile(rf"(?<![a-z])(?:{_MONTH}[\W_]?{_DAY}[\W_]?(?:{_YEAR}|(?![a-z]))|m\Wd\Wy|mdy)"),
    "ymd": re.compile(rf"(?<![a-z]){_YEAR}+[\W_]?{_MONTH}[\W_]?{_DAY}"),
}
_LONGITUDE_FIRST = re.compile(r"(?:lon|lng).*lat|(?<![a-z])x[\W_]*y(?![a-z])|xy$")
_LON = re.compile(r"(?<![^\W_])lon(?![^\W_])", re.IGNORECASE)
_COMPASS = {"north": "latitude", "south": "latitude", "east": "longitude", "west": "longitude"}
_OF_AXES = frozenset(("latitude", "longitude", "y", "x", *_COMPASS))
_TIME = frozenset(("date", "year", "month", "period", "week", "quarter", "financial-year", "half"))


@dataclass(frozen=True)
class Hints:
    text: str
    senses: frozenset[str]
    # The senses of the word that the others qualify.
    heads: frozenset[str]

    def says(self, *senses: str) -> bool:
        return not self.senses.isdisjoint(senses)

    @property
    def names_time(self) -> bool:
        return self.says(*_TIME)

    @property
    def names_code(self) -> bool:
        return not self.names_time and self.says("code", "id", "number", "phone", "postcode")

    @property
    def is_lifetime(self) -> bool:
        """How old a person or a thing is says nothing of when the rows were recorded."""
        return self.says("birth", "built")

    @property
    def ahead(self) -> bool | None:
        """Whether the dates may lie far ahead; None if the header does not say."""
        return False if self.is_lifetime else self.says("expiry", "ahead") or None

    @property
    def date_order(self) -> str | None:
        if order := next((order for order in ("ymd", "dmy", "mdy") if _ORDERS[order].search(self.text)), None):
            return order
        day, month = self._place_of("day"), self._place_of("month")
        return None if day is None or month is None or day == month else "dmy" if day < month else "mdy"

    @property
    def axis(self) -> str | None:
        """Latitude or longitude, if the header names just one of them."""
        if self.senses.isdisjoint(_OF_AXES):
            return None
        for up, across in (("latitude", "longitude"), ("y", "x")):
            if self.says(up) != self.says(across):
                return "latitude" if self.says(up) else "longitude"
        # "Degrees south" names an axis, but "South ward" does not.
        axes = {axis for point, axis in _COMPASS.items() if self.says(point)}
        plain = len(axes) == 1 and all(
            word_meanings(word) & _COMPASS.keys() or word.startswith(("deg", "gra")) for word in words(self.text)
        )
        return axes.pop() if plain else None

    @property
    def longitude_first(self) -> bool:
        """In a cell that holds both."""
        across, up = self._place_of("longitude", "x", "east"), self._place_of("latitude", "y", "north")
        if across is not None and up is not None and across != up:
            return across < up
        return bool(_LONGITUDE_FIRST.search(self.text)) and not re.search("lat.*(?:lon|lng)", self.text)

    @property
    def negative(self) -> bool:
        """Whether unsigned degrees are south or west."""
        minus, plus = ("south", "north") if self.axis == "latitude" else ("west", "east")
        return bool(self.axis) and self.says(minus) and not self.says(plus)

    def _place_of(self, *senses: str) -> int | None:
        """Of the last word that has one of these senses."""
        places = [place for place, word in enumerate(words(self.text)) if hints(word).says(*senses)]
        return places[-1] if places else None


def table_hints(headers: Sequence[str | None]) -> list[Hints]:
    """For all the headers of one table, which between them show its language."""
    return list(map(_hints, headers, read_headers(headers)))


@lru_cache(maxsize=4096)
def hints(header: str | None) -> Hints:
    return table_hints([header])[0]


@lru_cache(maxsize=4096)
def _hints(header: str | None, read: Header | None) -> Hints:
    text = (header or "")[:_LONGEST]
    senses = set(read.senses if read else ())
    # In any language: Swedish "lön" is pay, but "lon" is not.
    folded = fold(text)
    if "lon" in folded and _LON.search(text):
        senses.add("longitude")
    for word in filter(_meanings().__contains__, words(text)):
        senses |= word_meanings(word) & {*_COMPASS, "ahead"}
        # A letter or two marks a part of a year only beside its number.
        senses |= word_meanings(word) & {"quarter", "half", "week"} if len(word) > 3 else set()
    return Hints(folded, frozenset(senses), frozenset(read.heads if read else ()))


def word_meanings(word: str) -> frozenset[str]:
    """The keys of the languages' coverage.toml under which a folded word is listed."""
    return _meanings().get(word, frozenset())


@cache
def _meanings() -> dict[str, frozenset[str]]:
    meanings: dict[str, frozenset[str]] = {}
    for code in language_codes():
        for meaning, listed in language_file(code, "coverage").items():
            for word in fold(listed).split():
                meanings[word] = meanings.get(word, frozenset()) | {meaning}
    return meanings
