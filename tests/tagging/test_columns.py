import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tagger.evidence.observer import observe
from tagger.tables.frames import table_from_frame
from tagger.tagging import explanations
from tagger.tagging.columns import tag_columns
from tagger.tagging.model import Model

MODEL = Model.load()
NAMES = ["Maria Smith", "John Brown", "Sarah Jones", "David Wilson", "Anna Taylor", "James Davies"]
SHOPS = {
    "Post code": ["M41 9AP", "SW1A 1AA", "LS1 4DY", "BS8 1TH", "OX1 1BX", "NE1 7RU"],
    "Rent (£)": ["£1,200", "£950.50", "£2,310", "£780", "£1,499.99", "£3,020"],
    "Manager's name": NAMES,
    "Latitude": [""] * 6,
}


def observed(*tables):
    return observe([table_from_frame(pd.DataFrame(table), "table") for table in tables])


@pytest.fixture(scope="module")
def shops():
    return tag_columns(MODEL, observed(SHOPS), explain=True)[0]


def test_broader_tags_follow_the_narrowest_and_are_at_least_as_likely(shops):
    tags = shops[0].tags
    assert [claim.id for claim in tags] == ["postcode", *MODEL.vocabulary.broader("postcode")]
    assert [claim.probability for claim in tags] == sorted(claim.probability for claim in tags)
    assert "Postcode" in tags[1].reasons[0]


def test_each_claim_lies_within_its_interval_and_is_never_certain(shops):
    claims = [claim for column in shops for claim in (*column.tags, *column.guesses)]
    assert claims
    assert all(0 <= claim.interval[0] <= claim.probability <= claim.interval[1] < 1 for claim in claims)


def test_a_column_with_no_values_gets_no_tag(shops):
    assert (shops[3].tags, shops[3].guesses, shops[3].votes) == ((), (), ())


def test_reasons_come_only_when_asked_for(shops):
    assert shops[1].tags[0].id == "money"
    assert shops[1].tags[0].reasons
    assert not tag_columns(MODEL, observed(SHOPS))[0][1].tags[0].reasons


def test_no_word_of_a_personal_columns_cells_is_offered_for_quoting(monkeypatch):
    monkeypatch.setattr(explanations, "reason", lambda node, value, column: f"{node}: {value}")
    monkeypatch.setattr(explanations, "TERMS", 50)
    monkeypatch.setattr(explanations, "REASONS", 50)
    streets = ["12 High Street", "4 Park Avenue", "81 Main Street", "7 Church Road", "30 Mill Street", "2 Oak Avenue"]
    firms = [f"{name} Services Ltd" for name in ("Acme", "Birch", "Corvid", "Delta", "Ember", "Fern")]
    home, firm = tag_columns(MODEL, observed({"Home": streets, "Supplier": firms}), explain=True)[0]
    assert home.tags[0].id == "street-address"
    assert "value_words: ()" in home.tags[0].reasons
    assert any(reason.startswith("value_words: ('") for reason in firm.tags[0].reasons)


def test_the_committee_splits_where_the_threshold_is_inside_the_interval():
    rng = np.random.default_rng(0)
    vague = [{"x": rng.integers(0, 3 ** (1 + at % 9), 3 + at % 20) / 10 ** (at % 4)} for at in range(300)]
    columns = [column for (column,) in tag_columns(MODEL, observed(*vague))]
    threshold = MODEL.columns.network.threshold
    doubtful = [
        column for column in columns if column.guesses[0].interval[0] < threshold < column.guesses[0].interval[1]
    ]
    assert doubtful
    for column in doubtful:
        assert 0 < column.votes.count(column.guesses[0].id) < len(column.votes) == len(MODEL.columns.weights.draws)
    assert not any(column.votes for column in columns if column.guesses[0].probability > 0.95)


def test_a_table_gets_the_same_answer_in_any_batch(shops):
    wide = {f"Year {number}": ["2019", "2020", "2021"] for number in range(600)}
    tables = [(), *observed(wide, SHOPS), (), *observed(SHOPS)]
    tagged = tag_columns(MODEL, tables, explain=True)
    assert list(map(len, tagged)) == [0, 600, 4, 0, 4]
    assert tagged[2] == tagged[4] == shops
    assert tag_columns(MODEL, []) == []


@pytest.mark.slow
def test_the_pymc_engine_agrees(shops):
    for exact, sampled in zip(shops, tag_columns(MODEL, observed(SHOPS), engine="pymc")[0], strict=True):
        expected = {claim.id: claim.probability for claim in exact.tags}
        assert {claim.id: claim.probability for claim in sampled.tags} == pytest.approx(expected, abs=0.005)


def test_loading_a_model_imports_nothing_heavy():
    code = "import sys, tagger.tagging.model as m; m.Model.load().columns.predict([{}]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"networkx", "lark", "scipy", "pandas", "pymc"} & set(loaded)
