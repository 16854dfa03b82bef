import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.bayes.language.parser import read_graph
from tagger.shipped import GRAPHS
from tagger.tagging.model import Model
from tagger.tagging.results import Claim
from tagger.tagging.topics.evidence import text_words, topic_evidence
from tagger.tagging.topics.inference import TopicInput, infer_topics, published_topics

MODEL = Model.load()


def published(dataset):
    return [claim.id for claim in published_topics(infer_topics(MODEL, [dataset])[0])]


def test_the_shipped_model_is_that_of_the_graph_and_vocabulary():
    assert MODEL.topics.network == read_graph(GRAPHS / "topics.graph")
    assert set(MODEL.topics.classes) == {*MODEL.vocabulary.topics, "none"}
    nodes = {node.name for node in MODEL.topics.network.nodes} - {"topic"}
    assert topic_evidence(TopicInput("Buses", "Stops", ["Route"], ["date"])).keys() == nodes


@pytest.mark.parametrize(
    ("dataset", "topic"),
    [
        (TopicInput("Burglaries reported to the police"), "public-safety"),
        (TopicInput(description="<p>Turnout of voters at each <b>polling</b> station.</p>"), "elections"),
        (TopicInput(columns=["schoolName", "PUPILS_ON_ROLL", "Teachers"]), "education"),
        (TopicInput("Vacunación de pacientes en hospitales"), "health"),
        # No labelled dataset has these words: the prior knows them.
        (TopicInput("Sculptors, painters and operas"), "culture"),
    ],
)
def test_any_one_field_can_give_a_topic(dataset, topic):
    assert published(dataset) == [topic]


@pytest.mark.parametrize(
    "dataset",
    [
        TopicInput(),
        TopicInput("Minutes of committee meetings"),
        TopicInput("Luettelo kunnan kirjastoista", columns=["nimi", "osoite"]),
        TopicInput(columns=["id", "name", "value", "date"], tags=["date", "time", "money"]),
    ],
)
def test_it_can_say_nothing(dataset):
    assert published(dataset) == []


@pytest.mark.parametrize(
    ("chances", "count"), [((0.9, 0.05), 1), ((0.5, 0.4), 2), ((0.5, 0.1), 0), ((0.35, 0.31), 0), ((), 0)]
)
def test_what_is_published(chances, count):
    assert len(published_topics([Claim(str(chance), chance) for chance in chances])) == count


def test_column_tags_sway_the_answer_but_are_never_quoted():
    bare, tagged = infer_topics(MODEL, [TopicInput("Annual returns", tags=tags) for tags in ([], ["money"])])
    chances = [{claim.id: claim.probability for claim in claims}.get("finance", 0) for claims in (bare, tagged)]
    assert chances[0] < chances[1]
    assert "money" not in " ".join(reason for claim in tagged for reason in claim.reasons)


def test_reasons_quote_the_telling_words():
    first = infer_topics(MODEL, [TopicInput("List of hospitals", columns=["Patients"])])[0][0]
    assert "its title says “hospitals”" in first.reasons[0]
    assert first.reasons[1] == "its column names say “patients”"


def test_words_lose_case_accents_and_markup():
    assert text_words("<a href='x'>Éducation</a>&nbsp;schoolName_2 https://example.org/tax") == (
        "education",
        "school",
        "name",
    )


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.text(), st.text(), st.lists(st.text(), max_size=4))
def test_any_text_gets_three_ranked_topics_whatever_its_batch(title, description, columns):
    dataset = TopicInput(title, description, columns)
    (claims,) = infer_topics(MODEL, [dataset])
    chances = [claim.probability for claim in claims]
    assert len(chances) == 3 and chances == sorted(chances, reverse=True) and sum(chances) <= 1.001
    assert infer_topics(MODEL, [TopicInput("Bus stops"), dataset])[1] == claims
