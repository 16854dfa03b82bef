"""A named place, and what it is called in each language. Light enough for a web process to import."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

Level = Literal["city", "region", "country", "international"]

# A place holds this share of the rows: nine in ten, less a little for the sample's error.
MOST = 0.88
# The continents and the world, with the UN's codes, by which CLDR names them.
M49 = {
    "world": "001",
    "africa": "002",
    "asia": "142",
    "europe": "150",
    "north-america": "003",
    "oceania": "009",
    "south-america": "005",
}


@dataclass(frozen=True)
class Place:
    # The same in every release: "europe", "DE", "DE-NW", or a town's GeoNames number.
    id: str
    # In English.
    name: str
    level: Level
    country: str | None
    lat: float
    lon: float
    geonames: int | None = None
    # Pairs of a language and the name in it, where that is not the English one.
    translations: tuple[tuple[str, str], ...] = ()
    # From the narrowest to the continent. Their own `wider` is empty.
    wider: "tuple[Place, ...]" = ()

    @property
    def uri(self) -> str | None:
        """None for the few regions whose GeoNames number is not known."""
        return f"https://sws.geonames.org/{self.geonames}/" if self.geonames else None

    @property
    def chain(self) -> tuple["Place", ...]:
        """Itself and the places that hold it, narrowest first."""
        return (self, *self.wider)

    def whole_town(self) -> "Place":
        """London, for one of its boroughs. Any other place is itself."""
        towns = [at for at, place in enumerate(self.chain) if place.level == "city"]
        return replace(self.chain[towns[-1]], wider=self.chain[towns[-1] + 1 :]) if towns else self

    def name_in(self, language: str = "en") -> str:
        """`language` may be a locale, such as "pt_BR"."""
        language = language.replace("-", "_").partition("_")[0].lower()
        language = "no" if language in ("nb", "nn") else language
        if language != "en" and self.level in ("country", "international"):
            name = _territories(language).get(M49.get(self.id, self.id), self.name)
            return name[0].upper() + name[1:]
        return dict(self.translations).get(language, self.name)

    def label(self, language: str = "en") -> str:
        """As in "Cologne, Germany"."""
        parts = [self, *(place for place in self.wider if place.level == "country")]
        return ", ".join(dict.fromkeys(part.name_in(language) for part in parts))

    def search_names(self, languages: tuple[str, ...]) -> tuple[str, ...]:
        """Its names and those of its regions and country. A continent is named only for a table that spans it."""
        places = [self, *(place for place in self.wider if place.country)]
        return tuple(dict.fromkeys(place.name_in(language) for place in places for language in ("en", *languages)))

    def to_dict(self, language: str = "en") -> dict[str, Any]:
        where = {"country": self.country, "lat": round(self.lat, 2), "lon": round(self.lon, 2), "uri": self.uri}
        return {"name": self.name_in(language), "level": self.level, **where}


WORLD = Place("world", "World", "international", None, 0.0, 0.0, 6295630)


def common_place(places: Sequence[Place]) -> Place | None:
    """The narrowest place that holds nearly all of these."""
    held = Counter(wider.id for place in places for wider in place.chain)
    chains = [place.chain[at:] for place in places for at in range(len(place.chain))]
    if holding := [chain for chain in chains if held[chain[0].id] >= MOST * len(places)]:
        narrowest, *wider = max(holding, key=len)
        return replace(narrowest, wider=tuple(wider))
    return WORLD if places else None


@lru_cache(maxsize=64)
def _territories(language: str) -> Mapping[str, str]:
    from babel import Locale, localedata

    return Locale(language).territories if language.isalpha() and localedata.exists(language) else {}
