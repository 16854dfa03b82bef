from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.bayes.language.parser import read_graph
from tagger.shipped import GRAPHS
from tagger.tagging.dataset_text import DatasetText
from tagger.tagging.inference import Indexer
from tagger.tagging.model import Model
from tagger.tagging.topics.evidence import text_words, topic_evidence

MODEL = Model.load()
INDEXER = Indexer(MODEL)


def likeliest(*datasets):
    return [about.likeliest_topics for about in INDEXER.about(datasets)]


def published(dataset):
    return [claim.id for claim in INDEXER.about([dataset])[0].topics]


def test_the_shipped_model_is_that_of_the_graph_and_vocabulary():
    assert MODEL.topics.network == read_graph(GRAPHS / "topics.graph")
    assert set(MODEL.topics.classes) <= {*MODEL.vocabulary.topics, "none"}
    assert MODEL.topic_choice.network == read_graph(GRAPHS / "topic-choice.graph")
    nodes = {node.name for node in MODEL.topics.network.nodes} - {"topic"}
    assert topic_evidence(DatasetText("Buses", "Stops", ["Route"], ["date"])).keys() == nodes


@pytest.mark.parametrize(
    ("dataset", "topic"),
    [
        (DatasetText("Burglaries reported to the police"), "public-safety"),
        (DatasetText(description="<p>Turnout of voters at each <b>polling</b> station.</p>"), "elections"),
        (DatasetText(columns=["schoolName", "PUPILS_ON_ROLL", "Teachers"]), "education"),
        (DatasetText("Vacunación de pacientes en hospitales"), "health"),
        # No labelled dataset has these words: the prior knows them.
        (DatasetText("Sculptors, painters and operas"), "culture"),
        # Only subjects give these.
        (DatasetText("Minutes of council meetings"), "government"),
        (DatasetText("Orthophotos 2021"), "geography"),
        (DatasetText("Breitbandausbau"), "technology"),
    ],
)
def test_any_one_field_can_give_a_topic(dataset, topic):
    assert published(dataset) == [topic]


@pytest.mark.slow
@pytest.mark.parametrize(
    "dataset",
    [
        DatasetText(),
        DatasetText("Quarterly figures, second version"),
        DatasetText("Luettelo", columns=["nimi", "tunnus"]),
        DatasetText(columns=["id", "name", "value", "date"], tags=["date", "time", "money"]),
    ],
)
def test_it_can_say_nothing(dataset):
    assert published(dataset) == []


def test_the_threshold_is_the_models():
    strict = Model.load()
    families = replace(MODEL.topic_choice.families, network=replace(MODEL.topic_choice.network, threshold=1.0))
    vars(strict)["topic_choice"] = replace(MODEL.topic_choice, families=families)
    dataset = DatasetText("Environment")
    assert published(dataset) == ["environment"]
    assert Indexer(strict).about([dataset])[0].topics == ()


def test_column_tags_sway_the_answer_but_are_never_quoted():
    bare, tagged = likeliest(*(DatasetText("Annual returns", tags=tags) for tags in ([], ["money"])))
    chances = [{claim.id: claim.probability for claim in claims}.get("finance", 0) for claims in (bare, tagged)]
    assert chances[0] < chances[1]
    assert "money" not in " ".join(reason for claim in tagged for reason in claim.reasons)


def test_reasons_quote_the_telling_words():
    first = likeliest(DatasetText("List of hospitals", columns=["Beds"]))[0][0]
    assert "its title says “hospitals”" in first.reasons[0]
    assert first.reasons[1] == "its column names say “Beds”"


def test_words_lose_case_accents_and_markup():
    assert text_words("<a href='x'>Éducation</a>&nbsp;schoolName_2 https://example.org/tax") == (
        "education",
        "school",
        "name",
    )


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.text(), st.text(), st.lists(st.text(), max_size=4))
def test_any_text_gets_five_ranked_topics_whatever_its_batch(title, description, columns):
    dataset = DatasetText(title, description, columns)
    (claims,) = likeliest(dataset)
    chances = [claim.probability for claim in claims]
    assert len(chances) == 5 and chances == sorted(chances, reverse=True) and sum(chances) <= 1.001
    assert likeliest(DatasetText("Bus stops"), dataset)[1] == claims
