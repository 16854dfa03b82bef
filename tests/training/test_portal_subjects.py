from dataclasses import replace

import pytest

from tagger.errors import AutotagError
from tagger.tagging.dataset_text import DatasetText
from tagger.tagging.inference import Indexer
from tagger.tagging.model import Model
from tagger.training.subjects.portal import learn_portal

SHIPPED = Model.load()
WARDS = ["Ashby", "Brook", "Corby", "Dale", "Elton", "Firth", "Glen", "Holt", "Irby", "Jarrow", "Kirk", "Leigh"]


def texts(title, **fields):
    return [DatasetText(f"{title} {ward}", language="en", id=f"{title}{ward}", **fields) for ward in WARDS]


def claims(model, title, **fields):
    (found,) = Indexer(model).claims([DatasetText(title, language="en", **fields)])
    return {claim.id for claim in found if claim.origin != "guess"}


def learnt(folder, datasets, verdicts):
    return learn_portal(datasets, verdicts, SHIPPED.vocabulary, folder, sample=False), Model.load(folder)


def test_a_badly_tagged_dataset_gets_its_neighbours_keywords(tmp_path):
    datasets = [
        *texts("Ferry crossings", keywords=["boats"]),
        *texts("Exams", keywords=["learning"]),
        *texts("Trees", keywords=["green"]),
    ]
    lessons, model = learnt(tmp_path, datasets, {})
    assert (lessons.keywords, lessons.keyworded) == (3, 36)
    assert "keyword:boats" in claims(model, "Ferry crossings Moor")
    assert "keyword:boats" not in claims(model, "Ferry crossings Moor", keywords=["Boats"])
    assert model.id != SHIPPED.id
    assert Indexer(model).keywords([replace(datasets[0], keywords=())])[0][0].id == "boats"

    model.portal_keywords.write_bytes(model.portal_keywords.read_bytes()[:200])
    with pytest.raises(AutotagError, match="not a whole file"):
        claims(model, "Ferry")


@pytest.mark.slow
def test_subjects_that_curators_add_teach_terms_but_not_words_that_other_subjects_use(tmp_path):
    added = texts("Greater Wibbleton twitchels")[:3]
    datasets = [*added, *texts("Greater Wibbleton libraries")]
    lessons, model = learnt(tmp_path, datasets, {each.id: {"walking": True} for each in added})
    assert lessons.terms == {"walking": {"en": ["twitchels"]}}
    assert "walking" in claims(model, "Twitchel survey") - claims(SHIPPED, "Twitchel survey")


def test_subjects_that_curators_reject_teach_which_terms_to_distrust(tmp_path):
    # On this portal, Bingo is the name of a system.
    rejected = texts("Bingo extract")[:8]
    lessons, model = learnt(tmp_path, rejected, {each.id: {"gambling": False} for each in rejected})
    assert lessons.right_after > lessons.right_before
    assert "gambling" in claims(SHIPPED, "Bingo extract Moor") - claims(model, "Bingo extract Moor")
    assert "libraries" in claims(model, "Libraries")


def test_a_sentence_under_titles_on_any_topic_is_boilerplate_and_one_under_a_series_is_not(tmp_path):
    about_us, series = "Our museums and museum collections are world famous.", "Each row is one of our libraries."
    titles = ("Bus stops", "Hospitals", "Crime", "Air quality", "Budget", "Births")
    datasets = [*(DatasetText(title, about_us) for title in titles), *texts("Libraries", description=series)]
    lessons, model = learnt(tmp_path, datasets, {})
    assert lessons.boilerplate == 1
    assert "museums" in claims(SHIPPED, "", description=about_us) - claims(model, "", description=about_us)
    assert "libraries" in claims(model, "", description=f"{about_us} {series}")
