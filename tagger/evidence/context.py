"""What the rest of a table says about each of its columns."""

from collections import Counter

import numpy as np

from tagger.evidence.bags import LEVELS, Bag
from tagger.evidence.forms import NUMERIC_FORMS
from tagger.evidence.profile import Profile

# What is worth knowing that a table has, anywhere among its other columns.
_TELLING_SENSES = frozenset(("money", "currency", "percent", "count", "statistic", "measure", "name-part", "job"))
_TELLING_GISTS = frozenset(
    ("currency", "percent-unit", "price", "percent", "cents", "degrees", "street", "state", "person", "body")
)
_TELLING_WORDS = ("money-word", "percent-word", "count-word")
_VAGUE_SENSES = frozenset(
    ("value", "total", "series", "statistic", "year", "month", "period", "quarter", "thing", "kind", "planned")
)
_GROUPS = frozenset(("age", "gender", "ethnicity"))
_SHARE_GISTS = frozenset(("fraction", "hundred", "degrees"))
_NAMING_GISTS = frozenset(("state", "country", "body", "person", "official-code", "street"))
_NAMING_SENSES = frozenset(
    ("city", "region", "district", "country", "area-code", "city-code", "region-code", "district-code", "organisation")
)
_ROLES = frozenset(("code", "id", "number", "name"))


def neighbours_values(profile: Profile) -> list[Bag]:
    """The column's gist with that on either side: "degrees>far-degrees"."""
    bags: list[Bag] = []
    for table in profile.tables:
        gists = ["edge", *profile.gists[table], "edge"]
        bags += [
            (f"{left}<{own}", f"{own}>{right}") for left, own, right in zip(gists, gists[1:], gists[2:], strict=False)
        ]
    return bags


def neighbours_headers(profile: Profile) -> list[Bag | None]:
    """The senses of the headers on either side, with the column's own form: "city<whole"."""
    bags: list[Bag | None] = []
    for table in profile.tables:
        heads = [(), *(header.heads if header else () for header in profile.headers[table]), ()]
        for left, form, right in zip(heads, profile.forms[table], heads[2:], strict=False):
            bags.append((*[f"{sense}<{form}" for sense in left], *[f"{form}>{sense}" for sense in right]) or None)
    return bags


def rest_of_table(profile: Profile) -> list[Bag | None]:
    """What other columns hold or are called, with the column's own form: "currency&decimal"."""
    bags: list[Bag | None] = []
    for table in profile.tables:
        features = [
            [f"{sense}-header" for sense in (header.tag_senses if header else ()) if sense in _TELLING_SENSES]
            + ([gist] if gist in _TELLING_GISTS else [])
            for header, gist in zip(profile.headers[table], profile.gists[table], strict=True)
        ]
        counts = Counter(feature for own in features for feature in own)
        for own, form in zip(features, profile.forms[table], strict=True):
            others = [feature for feature, count in counts.items() if count > (feature in own)]
            bags.append(tuple([f"{feature}&{form}" for feature in others]) or None)
    return bags


def other_cells(profile: Profile) -> list[Bag | None]:
    """For numbers, what the table's text speaks of: the rows of a budget are headed "Staff costs" and the like."""
    bags: list[Bag | None] = []
    shares = np.column_stack([profile.share("known_words", kind) for kind in _TELLING_WORDS])
    for table in profile.tables:
        most = shares[table].max(axis=0, initial=0).tolist()
        said = [
            f"{kind}:{level}"
            for kind, share in zip(_TELLING_WORDS, most, strict=True)
            for level in ("few", "some")
            if share >= LEVELS[level]
        ]
        headers = profile.headers[table]
        said += ["groups"] * any(header and not _GROUPS.isdisjoint(header.heads) for header in headers)
        for form, gist, header in zip(profile.forms[table], profile.gists[table], headers, strict=True):
            # A header that says what the numbers are leaves the rows nothing to add.
            vague = form in NUMERIC_FORMS and (not header or _VAGUE_SENSES.issuperset(header.tag_senses))
            own = "share" if gist in _SHARE_GISTS else form
            bags.append(tuple([f"{each}&{own}" for each in said or ["nothing"]]) if vague else None)
    return bags


def twins(profile: Profile) -> list[Bag | None]:
    """What the nearby columns with as many different values are, since a code and its name go one to one."""
    bags: list[Bag | None] = []
    distinct = profile.sample.distinct.tolist()
    placed = profile.share("known_words", "city-word") + profile.share("known_words", "region-word") > 0.6
    placed |= profile.share("wording", "place-name") > 0.4
    features = [
        [
            *(["place"] if is_placed else [gist] if gist in _NAMING_GISTS else []),
            *(f"{sense}-header" for sense in (header.heads if header else ()) if sense in _NAMING_SENSES),
        ]
        for header, gist, is_placed in zip(profile.headers, profile.gists, placed.tolist(), strict=True)
    ]
    for table in profile.tables:
        for column in range(table.start, table.stop):
            own, header = distinct[column], profile.headers[column]
            found = {
                feature: None
                for other in range(max(column - 2, table.start), min(column + 3, table.stop))
                if other != column and own > 2 and abs(distinct[other] - own) <= own // 20
                for feature in features[other]
            }
            roles = [profile.forms[column], *(s for s in (header.heads if header and found else ()) if s in _ROLES)]
            bags.append(tuple([f"{feature}&{role}" for feature in found for role in roles]) or None)
    return bags


def runs_of_numbers(profile: Profile) -> list[Bag | None]:
    """What is said of the nearby columns that hold numbers of a like size, as in a run of budget columns."""
    bags: list[Bag | None] = []
    magnitudes = profile.numbers.magnitude.tolist()
    for table in profile.tables:
        for column in range(table.start, table.stop):
            found: dict[str, None] = {}
            if profile.forms[column] in NUMERIC_FORMS:
                for other in range(max(column - 4, table.start), min(column + 5, table.stop)):
                    if other != column and abs(magnitudes[other] - magnitudes[column]) < 1:
                        header = profile.headers[other]
                        found[profile.gists[other]] = None
                        found.update({f"{sense}-header": None for sense in (header.tag_senses if header else ())})
            bags.append(tuple(found) or None)
    return bags
