import random
import re
from dataclasses import replace

import pytest

from tagger.export.entries import public_entries
from tagger.export.output_files import write_folder
from tagger.export.rdf.listing import Catalogue
from tagger.export.rdf.publication import Publication
from tagger.pipeline.describer import Describer
from tagger.review.verdicts import Subject
from tagger.store.files import load_files, save_files
from tagger.tagging.personal import describes_people
from tagger.tagging.vocabulary import shipped_vocabulary
from tests.export.samples import unpacked
from tests.people import FAMILY, GIVEN, clients

NAME = "Client name zebrafinch"
PERSONAL = {tag for tag, concept in shipped_vocabulary().tags.items() if concept.personal}


@pytest.fixture
def care(town):
    town.server.link("clients.csv", clients("zebrafinch"))
    for name in ("one", "two"):
        town.add(name, "clients.csv", title="Records")
    town.run()
    return town


def published(town, folder):
    """All the text of a harvest's files, and the results that they and a portal's pages are made from."""
    folder.mkdir(exist_ok=True)
    with town.engine.connect() as db:
        entries = list(public_entries(db))
    write_folder(folder, Catalogue("Town", ""), entries, Publication(shipped_vocabulary(), "-auto"))
    text = "".join(path.read_text() for path in folder.rglob("*.*"))
    assert unpacked(text) != text
    return (unpacked(text) + repr(entries)).lower()


@pytest.mark.slow
def test_a_table_of_people_shows_its_size_and_years_and_gives_no_evidence(care):
    care.add("bare", title="Records")
    care.run()
    public = care.result("one")
    table, coverage = public.resources[0].tables[0], public.summary.coverage
    assert (table.rows, table.columns, table.dialect, table.personal) == (40, (), None, False)
    assert (coverage.start, coverage.end, coverage.bbox) == ("2021", "2021", None)
    assert not PERSONAL & {*care.tags("one"), *public.summary.column_tags}
    bare = care.result("bare").summary
    assert (public.summary.topics, public.summary.subjects) == (bare.topics, bare.subjects)


def test_an_open_table_is_shown_whole_but_for_its_guesses(town):
    town.add("spending", "spending-2025-01.csv")
    town.run()
    public, whole = (town.result("spending", for_editor=each).resources[0].tables[0] for each in (False, True))
    assert any(column.guesses for column in whole.columns)
    assert public == replace(whole, columns=tuple(replace(each, guesses=(), votes=()) for each in whole.columns))


def test_a_published_column_is_released_alone_for_one_dataset_until_it_is_taken_back(care):
    verdict = care.release("one", NAME)
    care.run()
    assert (care.result("one").summary.column_names, care.tags("one") & PERSONAL) == ((NAME,), {"person-name"})
    assert care.result("two").summary.column_names == ()
    care.undo(verdict)
    assert "zebrafinch" not in repr(care.result("one"))


@pytest.mark.slow
def test_taking_a_table_back_needs_no_worker(care, tmp_path):
    verdicts = [care.release(name) for name in ("one", "two")]
    care.run()
    assert care.result("one").summary.coverage.start == "2021-03-02"
    assert "zebrafinch" in published(care, tmp_path / "site")
    for verdict in verdicts:
        care.undo(verdict)
    assert "zebrafinch" not in published(care, tmp_path / "site")


@pytest.mark.slow
def test_a_table_that_gains_a_column_is_held_back_again(care):
    care.release("one")
    care.server.link("more.csv", "".join(f"{line},Diagnosis\n" for line in clients("zebrafinch").splitlines()))
    care.add("one", "more.csv")
    care.run()
    assert care.result("one").summary.column_names == ()


def test_a_curator_can_raise_the_flag_and_only_undoing_that_lowers_it(town):
    town.add("january", "spending-2025-01.csv")
    town.run()
    header = town.result("january").resources[0].tables[0].columns[4].header
    raised = town.judge("january", header, "person-name")
    town.judge("january", header, "none")
    assert town.result("january").summary.column_names == ()
    town.undo(raised)
    assert header in town.result("january").summary.column_names


def test_the_flag_outlasts_a_model_that_has_learnt_from_a_rejection(town):
    town.server.link("names.csv", "Lead,Plot\n" + "".join(f"{a} {b},{len(a + b)}\n" for a in GIVEN for b in FAMILY))
    town.add("names", "names.csv")
    town.run()
    town.judge("names", "Lead", "person-name", accepted=False)
    with town.engine.begin() as db:
        [(key, file)] = load_files(db, [town.result("names").resources[0].content_hash]).items()
        untagged = tuple(replace(column, tags=(), guesses=()) for column in file.tagged[0])
        assert not describes_people(untagged, file.observed[0].columns)
        save_files(db, {key: replace(file, tagged=(untagged,))})
        Describer(shipped_vocabulary()).refresh(db, ["names"])
    assert town.result("names").summary.column_names == ()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_no_verdict_but_a_publication_lets_a_marker_word_out(care, tmp_path, seed):
    rng, tags = random.Random(seed), [*sorted(PERSONAL), "money", "date", "organisation"]
    for name, marker in (("restricted", "quokka"), ("private", "axolotl")):
        wards = care.server.files["wards.csv"].decode().replace("Ward name", f"Ward name {marker}")
        care.server.link(f"{marker}.csv", wards)
        care.add(name, f"{marker}.csv", private=name == "private")
    hidden = tuple(replace(each, restricted=True) for each in care.listed["restricted"].resources)
    care.add("restricted", resources=hidden)
    care.add("wards", "wards.csv")
    care.run()
    given = []
    for step in range(30):
        name = rng.choice(["one", "one", "two", "restricted", "private"])
        column = rng.choice(care.result(name, for_editor=True).resources[0].tables[0].columns)
        tag = column.tags[0].id if column.tags and rng.random() < 0.7 else rng.choice(tags)
        accepted, sysadmin, move = rng.random() < 0.5, rng.random() < 0.3, rng.random()
        if move < 0.15 and given:
            care.undo(given.pop(rng.randrange(len(given))))
        elif move < 0.4:
            given.append(care.give(name, Subject("tag", tag, tag), accepted, sysadmin))
        else:
            given.append(care.judge(name, column.header, tag, accepted=accepted, sysadmin=sysadmin))
        for flagged in ("one", "two"):
            assert care.result(flagged, for_editor=True).resources[0].tables[0].personal
            assert not PERSONAL & {*care.tags(flagged), *care.result(flagged).summary.column_tags}
        if step % 10 == 9:
            care.run()
        if step % 5 == 4:
            assert not re.findall("zebrafinch|quokka|axolotl|patel|51\\.4113", published(care, tmp_path / "site"))
