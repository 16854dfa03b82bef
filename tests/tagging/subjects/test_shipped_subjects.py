import csv
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.bayes.language.parser import read_graph
from tagger.errors import AutotagError
from tagger.languages import language_codes, language_file
from tagger.shipped import GRAPHS
from tagger.tagging.dataset_text import DatasetText
from tagger.tagging.inference import Indexer
from tagger.tagging.model import Model
from tagger.tagging.subjects.checks import check_subjects
from tagger.tagging.subjects.detection import detect_language
from tagger.tagging.vocabulary import parse_vocabulary

MODEL = Model.load()
INDEXER = Indexer(MODEL)
ROAD_ACCIDENTS = {
    "en": "Road collisions with injured cyclists",
    "de": "Verkehrsunfälle mit Personenschaden",
    "fr": "Accidents corporels de la circulation",
    "es": "Accidentes de tráfico con víctimas",
    "it": "Incidenti stradali con feriti",
    "pt": "Acidentes de trânsito com vítimas",
    "nl": "Verkeersongevallen met gewonden",
    "pl": "Liczba wypadków drogowych w województwach",
    "cs": "Dopravní nehody v krajích",
    "sv": "Trafikolyckor med personskador i länet",
    "da": "Færdselsuheld med personskade efter kommune",
    "no": "Trafikkulykker med personskade etter fylke",
    "fi": "Tieliikenneonnettomuudet kunnittain",
}


def subjects(*fields, indexer=INDEXER, **named):
    return [claim.id for claim in indexer.about([DatasetText(*fields, **named)])[0].subjects]


def test_the_shipped_networks_are_those_of_the_graph():
    assert MODEL.subjects.network == MODEL.keywords.network == read_graph(GRAPHS / "subjects.graph")


@pytest.mark.parametrize("code", language_codes())
def test_each_language_names_every_subject_and_topic(code):
    wordings = language_file(code, "subjects")
    assert wordings.keys() == MODEL.vocabulary.subjects.keys()
    assert all(each["label"] and each["terms"] for each in wordings.values())
    assert language_file(code, "language")["topics"].keys() == MODEL.vocabulary.topics.keys()


@pytest.mark.slow
@pytest.mark.parametrize(("code", "title"), ROAD_ACCIDENTS.items())
def test_a_title_gives_its_subject_whether_or_not_it_states_its_language(code, title):
    assert detect_language([title]) == code
    assert subjects(title)[0] == subjects(title, language=code)[0] == "road-accidents"


def test_a_title_may_be_in_another_language_than_is_stated_or_than_its_table():
    assert subjects("List of the public libraries in the county", language="de") == ["libraries"]
    columns = ["Baumart", "Stammumfang", "Kronendurchmesser", "Pflanzjahr"]
    assert subjects("Export of the register", columns=columns, language="en") == ["street-trees"]


def test_only_the_languages_in_use_are_loaded():
    indexer = Indexer(MODEL)
    language_file.cache_clear()
    subjects("Spielplätze der Stadt", language="de", indexer=indexer)
    assert indexer._subjects.lexicon.cache_info().currsize == 1


@pytest.mark.parametrize(
    ("title", "code", "subject"),
    [
        ("Spielplatzverzeichnis", "de", "playgrounds"),
        ("Stadtteilbibliotheken", "de", "libraries"),
        ("Strassenbaeume", "de", "street-trees"),
        ("Speelpleinenkaart", "nl", "playgrounds"),
        ("Seznam knihoven", "cs", "libraries"),
        ("Kirjastojen aukioloajat", "fi", "libraries"),
        ("Liste des hôpitaux", "fr", "hospitals"),
        ("VACUNACION 2021", "es", "vaccination"),
    ],
)
def test_compounds_inflections_and_plain_spellings(title, code, subject):
    assert subjects(title, language=code)[0] == subject


@pytest.mark.parametrize(
    ("title", "code", "wanted", "unwanted"),
    [
        ("Car parks", "en", "parking", "parks"),
        ("Births by census tract", "en", "births", "administrative-boundaries"),
        ("Scuole del Comune di Bari", "it", "schools", "restaurants"),
        ("Department of Fisheries: staff salaries", "en", "public-sector-pay", "fisheries"),
    ],
)
def test_a_word_in_a_longer_term_a_name_or_a_breakdown_is_no_subject(title, code, wanted, unwanted):
    found = subjects(title, language=code)
    assert wanted in found and unwanted not in found


def test_what_a_publisher_says_of_itself_does_not_outweigh_the_title():
    about_us = "The county is proud of its libraries, museums and parks. Visit https://example.org/tourism for more."
    assert subjects("Bus stops", about_us) == ["transit-stops"]


def test_columns_and_values_are_evidence_and_are_quoted():
    (about,) = INDEXER.about([DatasetText("export_2023", columns=["id", "species", "trunk_girth", "planted"])])
    assert [claim.id for claim in about.subjects] == ["street-trees"]
    assert "“trunk_girth”" in about.subjects[0].reasons[0]
    offences = ["Burglary", "Robbery", "Vehicle theft", "Assault"]
    (about,) = INDEXER.about([DatasetText(columns=["month", "kind", "count"], values=offences)])
    assert about.subjects[0].id == "crime"
    assert about.subjects[0].reasons[0].startswith("its values include “Burglary”")


@pytest.mark.parametrize(
    "text",
    [
        DatasetText(),
        DatasetText("Test dataset 2", "A table of data, updated every month."),
        DatasetText("Environment"),
        DatasetText(columns=["id", "name", "address", "postcode", "latitude", "longitude"]),
        DatasetText("Daten 2021", language="de"),
        DatasetText("Κατάλογος δεδομένων"),
        DatasetText("Egy lista a bor és a sör áráról", language="hu"),
    ],
)
def test_it_says_nothing_rather_than_guess(text):
    assert INDEXER.about([text])[0].subjects == ()


def test_a_portal_adds_subjects_and_terms_and_switches_some_off():
    own = """
    [subjects.canal-locks]
    label = "Canal locks"
    topic = "transport"
    terms.de = ["Kammerschleuse"]
    [subjects.playgrounds]
    terms.en = ["romping ground"]
    [subjects.gambling]
    off = true
    """
    check_subjects(own, "own.toml", MODEL.vocabulary)
    indexer = Indexer(MODEL, MODEL.vocabulary | parse_vocabulary(own, ""))
    assert subjects("Kammerschleusen", language="de", indexer=indexer) == ["canal-locks"]
    assert subjects("Canal locks", indexer=indexer)[0] == "canal-locks"
    assert subjects("Romping grounds", indexer=indexer) == ["playgrounds"]
    assert (subjects("Casinos"), subjects("Casinos", indexer=indexer)) == (["gambling"], [])


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[subjects.gamblign]\noff = true", "no such subject"),
        ('[subjects.crops]\nterm.en = ["spelt"]', "'term' is not a field"),
        ('[subjects.crops]\nterms.english = ["spelt"]', "two letters"),
        ('[subjects.crops]\nterms.en = "spelt"', "Expected `array`"),
        ('[subjects.locks]\nlabel = "Locks"\ntopic = "boats"', "'boats' is not a topic"),
        ('[subjects.money]\nlabel = "Money"', "taken"),
    ],
)
def test_a_mistake_in_a_portals_subjects_is_named(text, complaint):
    with pytest.raises(AutotagError, match=complaint):
        check_subjects(text, "own.toml", MODEL.vocabulary)


SPELLINGS = ["school", "of", "bus", "by", "Stadt", "Baum-kataster", ".", "CAP", "pm10", "ß", "İ", "🙂"]
WORDS = st.lists(st.sampled_from(SPELLINGS) | st.text(max_size=8))


@pytest.mark.slow
@settings(derandomize=True, max_examples=40, deadline=None)
@given(WORDS, WORDS, WORDS, st.sampled_from(["", "en", "de", "ja"]))
def test_any_text_gets_explained_subjects_in_order_whatever_its_batch(title, description, columns, language):
    text = DatasetText(" ".join(title), " ".join(description), columns, language=language)
    (about,) = INDEXER.about([text])
    chances = [claim.probability for claim in (*about.subjects, *about.doubtful)]
    assert chances == sorted(chances, reverse=True)
    assert all(claim.reasons for claim in about.subjects)
    assert {MODEL.vocabulary.subjects[claim.id].topic for claim in about.subjects} <= {t.id for t in about.topics}
    assert INDEXER.about([DatasetText("Bus stops"), text])[1] == about


@pytest.mark.parametrize("code", ["cs", "pl", "pt", "sv", "da", "no", "fi"])
def test_model_written_titles_in_the_languages_that_have_no_labelled_data(code):
    with Path(__file__).with_name("titles.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["language"] == code]
    missed = [row["title"] for row in rows if row["subject"] not in subjects(row["title"], language=code)]
    assert len(missed) <= len(rows) / 4, missed
