"""What the rest of a table says about each of its columns."""

from collections import Counter

from tagger.evidence.bags import Bag
from tagger.evidence.forms import NUMERIC_FORMS
from tagger.evidence.survey import Survey

# What is worth knowing that a table has, anywhere among its other columns.
_TELLING_SENSES = frozenset(("money", "currency", "percent", "count", "statistic", "measure", "name-part", "job"))
_TELLING_GISTS = frozenset(
    ("currency", "percent-unit", "price", "percent", "cents", "degrees", "street", "state", "person", "body")
)


def neighbours_values(survey: Survey) -> list[Bag]:
    """The column's gist with that on either side: "degrees>far-degrees"."""
    bags: list[Bag] = []
    for table in survey.tables:
        gists = ["edge", *survey.gists[table], "edge"]
        bags += [
            (f"{left}<{own}", f"{own}>{right}") for left, own, right in zip(gists, gists[1:], gists[2:], strict=False)
        ]
    return bags


def neighbours_headers(survey: Survey) -> list[Bag | None]:
    """The senses of the headers on either side, with the column's own form: "city<whole"."""
    bags: list[Bag | None] = []
    for table in survey.tables:
        heads = [(), *(header.heads if header else () for header in survey.headers[table]), ()]
        for left, form, right in zip(heads, survey.forms[table], heads[2:], strict=False):
            bags.append((*[f"{sense}<{form}" for sense in left], *[f"{form}>{sense}" for sense in right]) or None)
    return bags


def rest_of_table(survey: Survey) -> list[Bag | None]:
    """What other columns hold or are called, with the column's own form: "currency&decimal"."""
    bags: list[Bag | None] = []
    for table in survey.tables:
        features = [
            [f"{sense}-header" for sense in (header.senses if header else ()) if sense in _TELLING_SENSES]
            + ([gist] if gist in _TELLING_GISTS else [])
            for header, gist in zip(survey.headers[table], survey.gists[table], strict=True)
        ]
        counts = Counter(feature for own in features for feature in own)
        for own, form in zip(features, survey.forms[table], strict=True):
            others = [feature for feature, count in counts.items() if count > (feature in own)]
            bags.append(tuple([f"{feature}&{form}" for feature in others]) or None)
    return bags


def runs_of_numbers(survey: Survey) -> list[Bag | None]:
    """What is said of the nearby columns that hold numbers of a like size, as in a run of budget columns."""
    bags: list[Bag | None] = []
    magnitudes = survey.figures.magnitude.tolist()
    for table in survey.tables:
        for column in range(table.start, table.stop):
            found: dict[str, None] = {}
            if survey.forms[column] in NUMERIC_FORMS:
                for other in range(max(column - 4, table.start), min(column + 5, table.stop)):
                    if other != column and abs(magnitudes[other] - magnitudes[column]) < 1:
                        header = survey.headers[other]
                        found[survey.gists[other]] = None
                        found.update({f"{sense}-header": None for sense in (header.senses if header else ())})
            bags.append(tuple(found) or None)
    return bags
