"""What the rest of a table says about each of its columns."""

from collections import Counter

from tagger.evidence.bags import Bag
from tagger.evidence.forms import NUMERIC_FORMS
from tagger.evidence.profile import Profile

# What is worth knowing that a table has, anywhere among its other columns.
_TELLING_SENSES = frozenset(("money", "currency", "percent", "count", "statistic", "measure", "name-part", "job"))
_TELLING_GISTS = frozenset(
    ("currency", "percent-unit", "price", "percent", "cents", "degrees", "street", "state", "person", "body")
)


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
