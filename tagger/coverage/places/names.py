"""What a column of names, codes or addresses says of where its rows are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import NamedTuple

from tagger.coverage.place import MOST
from tagger.coverage.places.clues import ADDRESS_TAGS
from tagger.coverage.places.codes import POSTCODE_FORMS, Matches, area_matches, postcode_country, postcode_matches
from tagger.coverage.places.gazetteer import ROOT, Kind, Match, chain, country_of, kind, matches, settings, size
from tagger.text import split_words, words

Values = Sequence[tuple[str, int]]
# For one value, how strongly it points to each place that it may name.
Candidates = dict[int, float]

# The share of rows that must be found, and the share above which a column can show that a table is wide.
_FOUND, _WELL_FOUND = 0.6, 0.8
_BULK = 0.7
_FEWEST_PLAIN = 6
_MOST_OPTIONS = 6
_CODE = 2.5
_LONGEST_TITLE = 40


class Option(NamedTuple):
    """A `Reading`, with its place's node."""

    node: int
    strength: float
    spans: int | None = None


def read_column(tag: str, header: str, values: Values, countries: Iterable[str]) -> list[list[Option]]:
    """For each thing that the column holds, the places that it may show. Bare postcodes are read for `countries`."""
    texts, rows = [text for text, _ in values], [count for _, count in values]
    if tag == "postcode":
        return [_postcodes(header, texts, rows, countries)]
    if tag == "area-identifier":
        return [_options([_coded(found, _CODE) for found in area_matches(header, texts)], rows)]
    if tag in ADDRESS_TAGS:
        return _addresses(texts, rows, countries)
    return [_names(tag, tuple(values))]


def plainly_names(values: Values) -> Option | None:
    """The reading of texts that are not known to be names, if so many of them agree that it cannot be chance."""
    # Most texts are turned away by three of them.
    if (
        len(values) < _FEWEST_PLAIN
        or sum(bool(_candidates(values[at][0], "area")) for at in (1, len(values) // 2, -2)) < 2
    ):
        return None
    found = sum(max((_candidates(text, "area") or {}).values(), default=0) >= 1 for text, _ in values)
    options = _names("area", tuple(values)) if found >= max(_FEWEST_PLAIN, _BULK * len(values)) else []
    narrow = options and (options[0].strength >= 1.2 * found or len(chain(options[0].node)) > 3)
    return options[0] if narrow and all(each.strength < options[0].strength / 2 for each in options[1:]) else None


def is_elsewhere(header: str) -> bool:
    said = words(header)
    return not _listed("elsewhere").isdisjoint(said) or bool(_long_elsewhere().search(" ".join(said)))


@lru_cache(maxsize=256)
def places_in_title(title: str) -> dict[int, float]:
    """Each place that a run of up to three words, the first with a capital, may name."""
    written = split_words(title)[:_LONGEST_TITLE]
    found: Candidates = {}
    at = 0
    while at < len(written):
        runs = (written[at : at + length] for length in (3, 2, 1) if written[at][0].isupper())
        run, named = next(((run, named) for run in runs if (named := _proper_names(" ".join(run)))), ([""], {}))
        found |= named
        at += len(run)
    return found


def _proper_names(text: str) -> Candidates:
    said = words(text)
    if _listed("generic").issuperset(said):
        return {}
    return {node: _prominence(node, match) for node, match in matches("".join(said)) if match <= Match.OTHER_NAME}


@lru_cache(maxsize=256)
def _names(tag: str, values: tuple[tuple[str, int], ...]) -> list[Option]:
    rows: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for text, count in values:
        rows[spellings.setdefault(text.casefold(), text)] += count
    found = [(named, count) for text, count in rows.items() if (named := _candidates(text, tag)) is not None]
    # Among "South", "West" and "Northeast", "Midwest" is no name either.
    if len(found) == 1 and len(rows) > 3:
        return []
    return _options([named for named, _ in found], [count for _, count in found])


@lru_cache(maxsize=20_000)
def _candidates(text: str, tag: str) -> Candidates | None:
    """None for a value that is not meant as a name."""
    said = [word for word in words(text, keep_digits=True) if word.isalpha()]
    found = matches("".join(said))
    if not said or Match.NOTHING in map(itemgetter(1), found) or _listed("generic").issuperset(said):
        return None
    if tag == "country":
        return {
            node: 3.0 if match <= Match.OTHER_NAME else _CODE for node, match in found if kind(node) <= Kind.COUNTRY
        }
    found = found or _coded_name(text) or _without_affixes(said) or _first_part(text) or _without_initials(said)
    candidates: Candidates = {}
    for node, match in found:
        if match == Match.ABBREVIATION and (tag == "city" or (kind(node) == Kind.COUNTRY and len(said[0]) == 2)):
            continue
        if len(text) < 4 and (match == Match.PART or (match == Match.OTHER_NAME and not text.isupper())):
            continue
        fits = kind(node) == (Kind.CITY if tag == "city" else Kind.REGION) and match != Match.PART and tag != "area"
        strength = _prominence(node, match) + 0.7 * fits + 0.8 * (len(found) == 1 and len(text) > 5)
        candidates[node] = max(strength, candidates.get(node, 0))
    return _without_namesakes(candidates, dict(reversed(found)), tag) if len(candidates) > 1 else candidates


def _without_namesakes(candidates: Candidates, found: dict[int, int], tag: str) -> Candidates:
    """Of a town and the region that is named after it, the column's tag says which is meant."""
    for node in list(candidates):
        for wider in chain(node)[1:]:
            if wider in candidates and node in candidates:
                narrow = found[wider] == Match.PART or (tag == "city" and found[node] != Match.PART)
                narrow |= found[wider] > found[node] and kind(node) == Kind.REGION
                kept, dropped = (node, wider) if narrow else (wider, node)
                candidates[kept] = max(candidates[kept], candidates.pop(dropped))
    return candidates


def _prominence(node: int, match: int) -> float:
    if match == Match.PART:
        return 1.0
    if match == Match.ABBREVIATION:
        return 1.2
    return max(0.3, min(size(node) - 3, 4.0) - 0.8 * (match == Match.OTHER_NAME))


def _coded_name(text: str) -> Matches:
    return area_matches("", [text])[0] if text.isupper() else ()


def _without_affixes(said: list[str]) -> Matches:
    town, area = _listed("town"), _listed("area")
    start, end = 0, len(said)
    while start < end - 1 and (said[start] in town or said[start] in area):
        start += 1
    while end > start + 1 and (said[end - 1] in town or said[end - 1] in area):
        end -= 1
    if end - start == len(said) or _listed("generic").issuperset(said[start:end]):
        return ()
    found = [each for each in matches("".join(said[start:end])) if each[1] not in (Match.ABBREVIATION, Match.NOTHING)]
    if area.isdisjoint(said[:start] + said[end:]):
        return tuple((node, match) for node, match in found if kind(node) == Kind.CITY)
    return tuple((chain(node)[1], Match.PART) if kind(node) == Kind.CITY else (node, match) for node, match in found)


def _without_initials(said: list[str]) -> Matches:
    """Of "Bogotá D.C."."""
    name = [word for word in said if len(word) > 1]
    return matches("".join(name)) if len(said) - len(name) > 1 and name == said[: len(name)] != [] else ()


def _first_part(text: str) -> Matches:
    """Of "Portland, OR" or "Bolzano/Bozen". What follows narrows the choice where it names a wider place."""
    first, *rest = re.split(r"[,(/]| - ", text, maxsplit=1)
    if not rest or len(first) < 4 or _listed("generic").issuperset(said := words(first)):
        return ()
    found = tuple(each for each in matches("".join(said)) if each[1] != Match.NOTHING)
    wider = {node for node, match in matches("".join(words(rest[0]))) if match != Match.NOTHING}
    return tuple(each for each in found if wider.intersection(chain(each[0]))) or found


def _coded(found: Matches, strength: float) -> Candidates:
    return {node: strength for node, _ in found}


def _postcodes(header: str, texts: Sequence[str], rows: Sequence[int], countries: Iterable[str]) -> list[Option]:
    shown, certain = postcode_country(header, texts)
    options = []
    for country in [shown] if shown and certain else dict.fromkeys(countries) or filter(None, [shown]):
        found = [
            _coded(postcode_matches(country, text), _CODE if certain or country == shown else 1.0) for text in texts
        ]
        if sum(count for each, count in zip(found, rows, strict=True) if each) >= _WELL_FOUND * sum(rows):
            options += _options(found, rows)
    return options


def _addresses(texts: Sequence[str], rows: Sequence[int], countries: Iterable[str]) -> list[list[Option]]:
    country, _ = postcode_country("", texts)
    form = POSTCODE_FORMS.get(country or "", re.compile(r"\b\d{4,5}(?= +[^\W\d])"))
    postcodes: Counter[str] = Counter()
    towns: Counter[str] = Counter()
    for text, count in zip(texts, rows, strict=True):
        if found := form.search(text):
            postcodes[found[0]] += count
        parts = [part.strip() for part in re.split(r"[,\n]", form.sub("", text))]
        named = [part for part in parts if len(part) > 2 and not re.search(r"\d", part)]
        if named:
            towns[next((part for part in reversed(named) if _names_town(part)), named[-1])] += count
    readings = [_names("city", tuple(towns.items()))] if 2 * towns.total() > sum(rows) else []
    if 2 * postcodes.total() > sum(rows):
        codes = list(postcodes)
        found_codes = [_coded(postcode_matches(country, code), _CODE) for code in codes] if country else []
        counts = list(postcodes.values())
        readings.append(_options(found_codes, counts) if country else _postcodes("", codes, counts, countries))
    return readings


def _names_town(text: str) -> bool:
    found = matches("".join(words(text)))
    return any(kind(node) == Kind.CITY for node, _ in found) and all(kind(node) != Kind.COUNTRY for node, _ in found)


def _options(values: Sequence[Candidates], rows: Sequence[int]) -> list[Option]:
    """In each country that has most of the values, the narrowest places that hold nearly all of those."""
    total = sum(rows)
    if sum(count for candidates, count in zip(values, rows, strict=True) if candidates) < total / 5:
        return []
    strengths: dict[int, list[float]] = defaultdict(list)
    held: dict[int, int] = defaultdict(int)
    for candidates, count in zip(values, rows, strict=True):
        for node, strength in _with_wider(tuple(candidates.items())):
            held[node] += count
            strengths[node].append(strength)
    enough = MOST * _FOUND * total
    holding = {
        node
        for node, count in list(held.items())
        if count >= enough
        and (country := country_of(node)) is not None
        and held[country] >= max(_FOUND * total, MOST * held[ROOT] if _all_known(strengths, country) else 0)
        and count >= MOST * held[country]
    }
    narrowest = holding - {chain(node)[1] for node in holding}
    options = [
        Option(
            node,
            sum(strengths[node]) * (held[node] / total) ** 2,
            _spanned(node, held, values, rows) if held[node] >= _WELL_FOUND * total else None,
        )
        for node in narrowest
    ]
    options = list(_districts(held, strengths, len(values), total)) or options or _international(values, rows)
    return sorted(options, key=lambda option: (-option.strength, option.node))[:_MOST_OPTIONS]


@lru_cache(maxsize=20_000)
def _with_wider(candidates: tuple[tuple[int, float], ...]) -> tuple[tuple[int, float], ...]:
    """Each place that holds one of a value's candidates, with the strongest of them."""
    weakest_first = sorted(candidates, key=itemgetter(1))
    return tuple({wider: strength for node, strength in weakest_first for wider in chain(node)}.items())


def _all_known(strengths: dict[int, list[float]], country: int) -> bool:
    """Whether the values that are not in the country name well-known places, and so are really abroad."""
    abroad = len(strengths[ROOT]) - len(strengths[country])
    return abroad > 0 and (sum(strengths[ROOT]) - sum(strengths[country])) / abroad >= _CODE - 0.01


def _spanned(wider: int, held: dict[int, int], values: Sequence[Candidates], rows: Sequence[int]) -> int | None:
    """The narrowest place that holds the bulk of the values, unless they name that place itself."""
    enough = _BULK * held[wider]
    bulk = [node for node, count in held.items() if count >= enough and wider in chain(node)]
    node = max(bulk, key=lambda node: (len(chain(node)), held[node]))
    itself = sum(count for candidates, count in zip(values, rows, strict=True) if node in candidates)
    return node if kind(node) != Kind.CITY and 2 * itself < sum(rows) else None


def _districts(held: dict[int, int], strengths: dict[int, list[float]], values: int, total: int) -> Iterator[Option]:
    """Few of a city's districts are in the gazetteer, so several that agree are enough."""
    several = max(3, values / 6)
    for node, found in strengths.items():
        if len(found) >= several and kind(node) == Kind.CITY and held[node] < _FOUND * total:
            country = country_of(node) or ROOT
            if held[node] > 0.6 * held[country]:
                yield Option(node, sum(found))


def _international(values: Sequence[Candidates], rows: Sequence[int]) -> list[Option]:
    held: Counter[int] = Counter()
    strength = 0.0
    for candidates, count in zip(values, rows, strict=True):
        node = max(candidates, key=candidates.__getitem__, default=None)
        if node is not None and candidates[node] >= _CODE:
            held.update(dict.fromkeys(chain(node), count))
            strength += candidates[node]
    several = sum(kind(node) == Kind.COUNTRY for node in held) > 2
    if not held or held[ROOT] < (_FOUND if several else 1) * sum(rows):
        return []
    node = max((node for node in held if held[node] >= MOST * held[ROOT]), key=lambda node: len(chain(node)))
    return [Option(node, strength, node)] if kind(node) == Kind.INTERNATIONAL else []


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(settings()[name])


@cache
def _long_elsewhere() -> re.Pattern[str]:
    return re.compile("|".join(word for word in settings()["elsewhere"] if len(word) >= 6 and word != "nation"))
