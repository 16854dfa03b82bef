from dataclasses import replace
from random import Random

import pandas as pd
import pytest

from tagger.errors import AutotagError
from tagger.evidence.observer import observe
from tagger.review.verdicts import Subject, Verdict
from tagger.store.judged import JudgedTable
from tagger.tables.frames import table_from_frame
from tagger.tagging.columns import tag_columns
from tagger.tagging.model import Model
from tagger.training.adaptation import Adaptation, adapt

pytestmark = pytest.mark.slow

MOORING = '[tags.mooring]\nlabel = "Mooring"\ndefinition = "A berth in the harbour."\nbroader = "identifier"\n'
HEADERS = ["Mooring", "Berth", "Ref", "Code", "Mooring no", "Place", "Berth ref", "Position", "Item", "Key"]


@pytest.fixture(scope="module")
def shipped():
    return Model.load()


def harbour_table(seed, header, code="{}/{:03}-M{}"):
    rng = Random(seed)
    rows = range(40)
    columns = {
        header: [code.format(rng.choice(["NQ", "SQ", "EB"]), rng.randrange(999), rng.randrange(9)) for _ in rows],
        "Invoice number": [f"INV{rng.randrange(10**5, 10**6)}" for _ in rows],
        "Paid on": [f"2021-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}" for _ in rows],
        "Fee": [f"£{rng.uniform(10, 900):.2f}" for _ in rows],
        "Postcode": [f"PO{rng.randint(1, 9)} {rng.randint(1, 9)}A{rng.choice('BDEF')}" for _ in rows],
    }
    return observe([table_from_frame(pd.DataFrame(columns))])[0]


def judged(columns, tag, *, index=0, accepted=True, private=False, publisher="harbour"):
    verdict = Verdict("v", "d", Subject("column", "key", tag), accepted, False, "editor", 0.0, publisher, private)
    return JudgedTable(columns, {index: [verdict]})


def first_tags(model, columns):
    return [column.tags[0].id if column.tags else None for column in tag_columns(model, [columns])[0]]


@pytest.mark.parametrize(("private", "publishers"), [(False, 1), (False, 4), (True, 1)])
def test_ten_columns_teach_a_new_tag(shipped, tmp_path, private, publishers):
    tables = [
        judged(harbour_table(seed, header), "mooring", private=private, publisher=str(seed % publishers))
        for seed, header in enumerate(HEADERS)
    ]
    report = adapt(shipped, tables, MOORING, tmp_path)
    assert (report.held_out, report.right_before, report.worse) == (10, 0, False)
    assert report.right_after >= 9
    unseen = harbour_table(99, "Allocation")
    assert first_tags(Model.load(tmp_path), unseen) == ["mooring", *first_tags(shipped, unseen)[1:]]
    assert first_tags(Model.load(tmp_path), harbour_table(98, "Reference", "TX{1:05}{2}"))[0] != "mooring"


def test_one_publisher_can_teach_a_code_known_by_its_prefix(shipped, tmp_path):
    tables = [judged(harbour_table(seed, header, "MRG{1:05}{2}"), "mooring") for seed, header in enumerate(HEADERS)]
    adapt(shipped, tables, MOORING, tmp_path)
    own, other = (harbour_table(99, "Number", code) for code in ("MRG{1:05}{2}", "TX{1:04}{2}"))
    assert [first_tags(Model.load(tmp_path), table)[0] == "mooring" for table in (own, other)] == [True, False]


def test_a_pattern_needs_no_examples(shipped, tmp_path):
    adapt(shipped, [], MOORING + r"pattern = '[A-Z]{2}/\d{3}-M\d'", tmp_path)
    columns = harbour_table(1, "Allocation")
    code, *others = tag_columns(Model.load(tmp_path), [columns])[0]
    assert [(claim.id, claim.origin) for claim in code.tags] == [("mooring", "rule"), ("identifier", "rule")]
    assert others == list(tag_columns(shipped, [columns])[0][1:])


def test_rejections_teach_other_tables(shipped, tmp_path):
    tables = [judged(harbour_table(seed, "Berth"), "money", index=3, accepted=False) for seed in range(8)]
    adapt(shipped, tables, "", tmp_path)
    unseen = [harbour_table(99, "Berth")]
    assert first_tags(shipped, unseen[0])[3] == "money"
    assert first_tags(Model.load(tmp_path), unseen[0])[3] != "money"


def test_a_broad_tag_does_not_displace_the_narrow_one(shipped, tmp_path):
    tables = [judged(harbour_table(seed, "Berth"), "location", index=4) for seed in range(4)]
    adapt(shipped, tables, "", tmp_path)
    assert first_tags(Model.load(tmp_path), harbour_table(9, "Berth"))[4] == "postcode"


@pytest.mark.parametrize("private", [True, False])
def test_only_public_words_enter_the_model(shipped, tmp_path, private):
    columns = harbour_table(0, "Zyxglorp", "qwzzyl {}{}{}")
    adapt(shipped, [judged(columns, "mooring", private=private, publisher=name) for name in "abc"], MOORING, tmp_path)
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*.*")).lower()
    assert (b"zyxg" in stored, b"qwzzyl" in stored) == (not private, not private)


def test_the_same_seed_gives_the_same_model(shipped, tmp_path):
    tables = [judged(harbour_table(seed, "Berth"), "identifier") for seed in range(2)]
    for name in "ab":
        adapt(shipped, tables, "", tmp_path / name, seed=3)
    assert Model.load(tmp_path / "a").id == Model.load(tmp_path / "b").id != shipped.id


def test_one_verdict_is_learnt_but_not_held_out(shipped, tmp_path):
    report = adapt(shipped, [judged(harbour_table(0, "Berth"), "mooring")], MOORING, tmp_path)
    assert (report.answers, report.held_out, report.worse) == (1, 0, False)
    assert "mooring has 1 labelled" in list(report.lines())[-1]


def test_answers_on_a_single_table_are_held_out_one_by_one(shipped, tmp_path):
    columns = harbour_table(0, "Berth")
    said = {2: "date", 3: "money", 4: "postcode"}
    verdicts = {index: judged(columns, tag).verdicts[0] for index, tag in said.items()}
    report = adapt(shipped, [JudgedTable(columns, verdicts)], "", tmp_path)
    assert (report.held_out, report.right_before, report.right_after, report.worse) == (3, 3, 3, False)


def test_verdicts_on_a_tag_that_is_gone_are_passed_over(shipped, tmp_path):
    tables = [judged(harbour_table(seed, "Berth"), tag) for seed, tag in enumerate(["identifier", "mooring"])]
    assert adapt(shipped, tables, "", tmp_path).answers == 1


def test_verdicts_that_contradict_each_other_make_a_worse_model(shipped, tmp_path):
    tables = [judged(harbour_table(seed, "Berth"), "age" if seed else "money", index=3) for seed in range(2)]
    tables += [judged(harbour_table(seed, "Berth"), tag, index=3) for seed, tag in enumerate(["phone", "city"], 2)]
    report = adapt(shipped, tables, "", tmp_path)
    assert (report.right_before, report.right_after, report.worse) == (1, 0, True)


def test_label_files_teach_too(shipped, tmp_path):
    (tmp_path / "berths.csv").write_text("Berth,Fee\nNQ/101-M2,£4.50\nSQ/377-M8,£9.10\n", encoding="utf-8")
    (tmp_path / "labels.csv").write_text("table,index,header,tag\nberths.csv,0,Berth,mooring\n", encoding="utf-8")
    report = adapt(shipped, [], MOORING, tmp_path / "model", label_files=[tmp_path / "labels.csv"])
    assert report.examples == {"mooring": 1}
    assert "mooring" in Model.load(tmp_path / "model").columns.classes


def test_losing_answers_or_settled_tags_is_worse():
    level = Adaptation(answers=20, held_out=20, right_before=12, right_after=12, settled=200, forgotten=1, examples={})
    assert not level.worse
    assert replace(level, right_after=11).worse
    assert replace(level, right_after=14, forgotten=20).worse


@pytest.mark.parametrize(
    ("vocabulary", "complaint"),
    [
        ("", "nothing to learn"),
        (MOORING + "pattern = '[A-'", "pattern of the tag mooring"),
        (MOORING.replace('"identifier"', '"ident"'), "narrower than 'ident'"),
        (MOORING.replace("tags.mooring", "tags.health"), "name is taken"),
    ],
)
def test_refusals(shipped, tmp_path, vocabulary, complaint):
    with pytest.raises(AutotagError, match=complaint):
        adapt(shipped, [], vocabulary, tmp_path)
