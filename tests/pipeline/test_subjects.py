import pytest

from tagger.pipeline.suggestions import suggest_keywords
from tagger.review.verdicts import Subject
from tagger.store.model_versions import save_model_archive, switch_version
from tagger.tagging.records import Dataset
from tagger.tagging.subjects.thesaurus import read_thesaurus

OFFENCES = ["Burglary", "Robbery", "Vehicle theft", "Assault"] * 10


def about(town, name):
    summary = town.result(name).summary
    return [claim.id for claim in summary.subjects], {claim.id for claim in summary.topics}


def test_a_dataset_with_no_readable_file_gets_subjects_from_its_metadata(town):
    town.server.link("plan.pdf", b"%PDF-1.4\n")
    town.add("trees", "plan.pdf", title="Baumkataster")
    town.add("bare", title="Bibliothèques municipales", language="fr")
    town.run()
    assert about(town, "trees") == (["street-trees"], {"environment"})
    assert about(town, "bare") == (["libraries"], {"culture"})


def test_values_are_evidence_unless_the_table_is_of_people(town):
    town.server.link("counts.csv", "\n".join(["Kind,Total", *(f"{kind},{n}" for n, kind in enumerate(OFFENCES))]))
    people = (f"{kind},ann.lee{n}@gmail.com,19{50 + n}-02-03" for n, kind in enumerate(OFFENCES))
    town.server.link("people.csv", "\n".join(["Kind,Email,Date of birth", *people]))
    town.add("counts", "counts.csv", title="Export")
    town.add("people", "people.csv", title="Export")
    town.run()
    assert about(town, "counts")[0] == ["crime"]
    assert town.result("people", for_editor=True).resources[0].tables[0].personal
    assert about(town, "people") == ([], set()) and not town.result("people").summary.doubtful


@pytest.mark.slow
def test_a_verdict_on_a_subject_takes_its_topic_along_and_outlasts_a_retag(town):
    town.add("trees", title="Street trees")
    town.run()
    rejection = town.give("trees", Subject("tag", "street-trees", "street-trees"), False)
    town.give("trees", Subject("tag", "parking", "parking"), True)
    assert about(town, "trees") == (["parking"], {"transport"})
    town.run()
    assert about(town, "trees") == (["parking"], {"transport"})
    town.undo(rejection)
    assert about(town, "trees") == (["parking", "street-trees"], {"transport", "environment"})


def test_a_thesaurus_is_used_beside_the_shipped_subjects(town, tmp_path):
    (tmp_path / "t.nt").write_text('<urn:x:1> <http://www.w3.org/2004/02/skos/core#prefLabel> "library"@en .')
    thesaurus = read_thesaurus(tmp_path / "t.nt")
    with town.engine.begin() as db:
        save_model_archive(db, thesaurus.id, thesaurus.packed)
        switch_version(db, "", thesaurus=thesaurus.id)
    town.add("books", title="Libraries")
    town.run()
    assert set(about(town, "books")[0]) == {"libraries", "urn:x:1"}


def test_until_keywords_are_learnt_subjects_labels_are_suggested(town):
    with town.engine.connect() as db:
        (suggestion,) = suggest_keywords(db, Dataset("", "", "Standorte der Spielplätze"))
        assert suggestion.id == "Spielplätze"
        assert not suggest_keywords(db, Dataset("", "", "Standorte der Spielplätze", keywords=("spielplätze",)))
