import csv
import io
from dataclasses import replace

import pytest

from tagger.pipeline import curation
from tagger.pipeline.describer import Describer
from tagger.review.corrections import overruling
from tagger.review.verdicts import Subject
from tagger.store import schema
from tagger.store.column_questions import next_column_question
from tagger.store.judged import judged_tables
from tagger.store.removal import clear, purge
from tagger.store.results import public_pages
from tagger.store.saving import hide
from tagger.store.subject_questions import next_subject_question
from tagger.store.verdicts import save_verdicts, select_verdicts
from tagger.tagging.results import Claim
from tagger.tagging.vocabulary import shipped_vocabulary
from tagger.training.verdict_labels import export_verdicts, read_verdicts

AMOUNT = "Amount (£)"
PUZZLE = "Kind,Val 1,X,Loc,Num\n" + "".join(f"k{n % 3},{n * 7}.5,{1990 + n},Avon {n},{n % 12 + 1}\n" for n in range(30))


@pytest.fixture
def months(town):
    town.add("january", "spending-2025-01.csv")
    town.add("february", "spending-2025-02.csv")
    town.add("elsewhere", "spending-2025-03.csv", publisher="another")
    town.run()
    return town


def test_a_verdict_takes_effect_at_once_and_can_be_undone(months):
    verdict = months.judge("january", AMOUNT, "money", accepted=False)
    assert "money" not in months.tags("january")
    months.undo(verdict)
    assert "money" in months.tags("january")
    assert "money" in months.tags("february")


@pytest.mark.slow
def test_an_editors_verdict_serves_the_series_of_that_publisher_only(months):
    months.judge("january", AMOUNT, "percentage")
    assert [months.column_tag(name, AMOUNT) for name in ("february", "elsewhere")] == ["percentage", "money"]


@pytest.mark.slow
def test_a_verdict_on_a_short_table_serves_those_with_the_same_title_but_for_its_date(town):
    town.server.link("short.csv", "Month,Site,Value\n" + "".join(f"{n + 1},Site {n},{n * 3}.5\n" for n in range(12)))
    for name, title in {"a": "Visits, May 2024", "b": "Visits June 2025", "c": "Rainfall, May 2024"}.items():
        town.add(name, "short.csv", title=title)
    town.run()
    town.judge("a", "Value", "currency")
    assert [town.column_tag(name, "Value", for_editor=True) == "currency" for name in "abc"] == [True, True, False]


@pytest.mark.slow
def test_a_sysadmins_verdict_serves_the_whole_series_but_yields_to_a_datasets_own(months):
    months.judge("february", AMOUNT, "money")
    months.judge("january", AMOUNT, "percentage", sysadmin=True)
    assert [months.column_tag(name, AMOUNT) for name in ("february", "elsewhere")] == ["money", "percentage"]


@pytest.mark.slow
def test_a_verdict_on_a_private_dataset_serves_no_other(months):
    months.add("secret", "spending-2025-04.csv", private=True)
    months.run()
    months.judge("secret", AMOUNT, "percentage", sysadmin=True)
    months.queue("january")
    months.run()
    assert [months.column_tag(name, AMOUNT) for name in ("secret", "january")] == ["percentage", "money"]


@pytest.mark.slow
def test_a_verdict_outlives_clearing_new_resource_ids_and_a_new_column_order(months):
    months.judge("january", "Service area", "region")
    reordered = io.StringIO()
    rows = csv.reader(months.server.files["spending-2025-01.csv"].decode().splitlines())
    csv.writer(reordered).writerows(row[::-1] for row in rows)
    months.server.link("moved.csv", reordered.getvalue().replace("Service area", "SERVICE_AREA"))
    with months.engine.begin() as db:
        clear(db)
    months.add("january", "moved.csv")
    months.run()
    assert months.column_tag("january", "SERVICE_AREA") == "region"


@pytest.mark.slow
def test_a_verdict_leaves_a_like_named_column_of_another_table_alone(town):
    town.add("two", "wards.csv", "road-collisions.csv")
    town.run()
    town.judge("two", "Latitude", "none")
    tables = [each.tables[0] for each in town.result("two").resources]
    assert [bool(c.tags) for table in tables for c in table.columns if c.header == "Latitude"] == [False, True]


@pytest.mark.slow
def test_a_datasets_tags_and_topics_can_be_rejected_and_added(months):
    months.give("january", Subject("tag", "money", "money"), False)
    months.give("january", Subject("tag", "health", "health"), True)
    months.run()
    summary = months.result("january").summary
    assert "money" not in {*months.tags("january"), *summary.column_tags}
    assert ("health", "curator") in [(claim.id, claim.origin) for claim in summary.topics]


@pytest.mark.slow
def test_a_repeated_verdict_is_kept_once_and_one_undo_removes_it(months):
    first, second = (months.judge("january", AMOUNT, "money", accepted=False) for _ in range(2))
    assert (first.id, months.count(schema.verdict)) == (second.id, 1)
    with months.engine.begin() as db:
        # As the first release stored a double click.
        save_verdicts(db, [replace(first, id="twin")])
    for _ in range(2):
        months.undo(first)
        assert (months.count(schema.verdict), "money" in months.tags("january")) == (0, True)


@pytest.mark.slow
def test_what_rested_on_a_rejected_tag_goes_with_it(town):
    town.add("crashes", "road-collisions.csv", title="Collisions in 2023")
    town.run()
    before = town.result("crashes").summary.coverage
    assert all((before.bbox, before.start, before.years))
    for tag in ("latitude", "time"):
        town.give("crashes", Subject("tag", tag, tag), False)
    after = town.result("crashes").summary
    assert not any((after.coverage.bbox, after.coverage.start, after.coverage.years))
    assert town.column_tag("crashes", "Latitude") is None
    assert not {"latitude", "date", "time"} & {*town.tags("crashes"), *after.column_tags}
    town.judge("crashes", "Latitude", "latitude")
    assert ("latitude" in town.tags("crashes"), town.result("crashes").summary.coverage.bbox) == (True, before.bbox)


@pytest.mark.slow
def test_a_place_goes_with_the_coordinates_that_gave_it(town):
    town.server.link("points.csv", "Latitude,Longitude\n" + "".join(f"50.9{n}1,6.9{n}7\n" for n in range(30, 60)))
    town.add("points", "points.csv")
    town.run()
    assert town.result("points").summary.coverage.place.name == "Cologne"
    town.judge("points", "Longitude", "longitude", accepted=False)
    assert town.result("points").summary.coverage.place is None


@pytest.mark.slow
def test_an_added_tag_brings_its_broader_ones_and_takes_them_away_again(months):
    before = months.tags("january")
    months.give("january", Subject("tag", "postcode", "postcode"), True)
    assert months.tags("january") == before | {"postcode", "address", "location"}
    months.give("january", Subject("tag", "postcode", "postcode"), False)
    assert months.tags("january") == before


def test_a_sysadmins_rejection_prevails_over_an_editors_later_word(months):
    rejection = months.give("january", Subject("tag", "money", "money"), False, sysadmin=True)
    for later in (months.give("january", rejection.subject, True), months.judge("january", AMOUNT, "money")):
        assert "money" not in months.tags("january")
        assert overruling(later, [rejection], shipped_vocabulary()) == rejection
    assert overruling(months.judge("january", AMOUNT, "percentage"), [rejection], shipped_vocabulary()) is None


@pytest.mark.slow
@pytest.mark.parametrize(("columns", "private"), [(5, True), (3, False)])
def test_an_answer_is_not_asked_for_again_where_it_does_not_reach(town, columns, private):
    town.server.link("one.csv", "".join(",".join(line.split(",")[:columns]) + "\n" for line in PUZZLE.splitlines()))
    for name in ("one", "two"):
        town.add(name, "one.csv", private=private)
    town.run()
    asked = []
    for _ in range(2 * columns):
        with town.engine.connect() as db:
            question = next_column_question(db, ["council"])
        if question:
            asked.append(question.column.header)
            town.judge(question.dataset.id, question.column.header, "none")
    assert 0 < len(asked) == len(set(asked))


@pytest.mark.slow
def test_questions_are_about_ones_own_datasets_and_are_asked_once_for_a_series(town):
    town.server.link("one.csv", PUZZLE)
    town.server.link("two.csv", PUZZLE + "k1,1.5,1999,Avon,3\n")
    town.add("one", "one.csv")
    town.add("two", "two.csv")
    town.run()
    asked = []
    with town.engine.connect() as db:
        assert next_column_question(db, ["another"]) is None
    for _ in range(6):
        with town.engine.connect() as db:
            question = next_column_question(db, ["council"])
        if question:
            assert question.examples
            asked.append(question.column.header)
            town.judge(question.dataset.id, question.column.header, "none")
    assert question is None
    assert 0 < len(asked) == len(set(asked))
    with town.engine.connect() as db:
        assert sum(len(table.verdicts) for table in judged_tables(db)) == len(asked)


def test_each_doubtful_subject_is_asked_about_before_any_is_repeated(town, monkeypatch):
    doubts = (Claim("street-trees", 0.5, origin="guess"), Claim("libraries", 0.3, origin="guess"))
    monkeypatch.setattr("tagger.tagging.inference.Indexer.claims", lambda _, datasets: [doubts] * len(datasets))
    for name in ("one", "two"):
        town.add(name)
    town.run()
    asked = []
    for _ in range(5):
        with town.engine.connect() as db:
            question = next_subject_question(db, ["council"])
            assert next_column_question(db, ["council"]) is None
        if question:
            asked.append(question.claim.id)
            town.give(question.dataset.id, Subject("tag", question.claim.id, question.claim.id), False)
    assert asked == ["street-trees", "libraries"] * 2


def import_labels(town, path):
    with town.engine.begin() as db:
        verdicts, problems = read_verdicts(db, path, town.listed.get, shipped_vocabulary(), curation.Curator("admin"))
        curation.give(db, Describer(shipped_vocabulary()), verdicts)
    return problems


@pytest.mark.slow
def test_verdicts_come_back_whole_from_their_label_file(months, tmp_path):
    months.judge("january", AMOUNT, "money", accepted=False)
    months.judge("january", AMOUNT, "percentage", sysadmin=True)
    months.give("february", Subject("tag", "health", "health"), True)
    months.give("february", Subject("link", "january", "series"), False)
    with months.engine.begin() as db:
        before = select_verdicts(db)
        assert export_verdicts(db, tmp_path / "verdicts.csv", months.listed.get) == 4
        clear(db, verdicts=True)
    assert import_labels(months, tmp_path / "verdicts.csv") == import_labels(months, tmp_path / "verdicts.csv") == []
    with months.engine.connect() as db:
        after = select_verdicts(db)
    assert [{**vars(v), "created_at": pytest.approx(v.created_at, abs=1e-5)} for v in before] == list(map(vars, after))


@pytest.mark.slow
def test_a_typed_label_file_gives_verdicts_and_names_each_bad_row(months, tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("table;index;header;tag\r\njanuary;2;;Region\r\nmarch;0;;date\r\njanuary;0;Cost;money\r\n")
    problems = import_labels(months, path)
    assert months.column_tag("january", "Service area") == "region"
    assert ["'march'" in problems[0], "'Cost'" in problems[1]] == [True, True]


def test_a_verdict_on_its_series_does_not_bring_a_hidden_dataset_back(months):
    with months.engine.begin() as db:
        hide(db, ["february"])
    months.judge("january", AMOUNT, "percentage")
    with months.engine.connect() as db:
        assert [each.dataset.id for page in public_pages(db) for each in page] == ["elsewhere", "january"]


@pytest.mark.slow
def test_a_series_stops_following_a_purged_datasets_verdicts(months):
    months.judge("january", AMOUNT, "percentage")
    months.run()
    with months.engine.begin() as db:
        purge(db, ["january"])
    months.run()
    assert months.column_tag("february", AMOUNT) == "money"
