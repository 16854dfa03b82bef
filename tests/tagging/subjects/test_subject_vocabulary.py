import pytest

from tagger.languages import language_code
from tagger.review.corrections import topics_following_subjects
from tagger.tagging.description import with_claims
from tagger.tagging.records import Summary
from tagger.tagging.results import Claim
from tagger.tagging.vocabulary import parse_vocabulary, shipped_vocabulary

SHIPPED = shipped_vocabulary()


@pytest.mark.parametrize(
    ("stated", "code"),
    [
        ("de-CH", "de"),
        ("pt_BR", "pt"),
        ("nb_NO", "no"),
        ("nob", "no"),
        ("ger", "de"),
        ("Deutsch", "de"),
        ("French", "fr"),
        ("http://publications.europa.eu/resource/authority/language/CES", "cs"),
        ("several", ""),
        ("", ""),
    ],
)
def test_a_language_is_known_however_it_is_stated(stated, code):
    assert language_code(stated) == code


def test_a_subject_has_a_topic_a_theme_and_words_in_each_language():
    subject = SHIPPED.subject("crops")
    assert (subject.topic, subject.theme, subject.uri) == ("agriculture", "AGRI", "http://eurovoc.europa.eu/2723")
    assert SHIPPED.label("crops", "de_DE") == SHIPPED.labels("crops")["de"] == "Pflanzenbau"
    assert SHIPPED.label("crops", "ja") == subject.label
    assert {"wheat", "Weizen"} <= set(SHIPPED.terms("crops"))
    assert {each.topic for each in SHIPPED.subjects.values()} == set(SHIPPED.topics)
    assert SHIPPED.subjects.keys().isdisjoint({*SHIPPED.tags, *SHIPPED.topics})


def test_a_portal_adds_terms_and_switches_subjects_off():
    own = SHIPPED | parse_vocabulary('[subjects.crops]\nterms.en = ["spelt"]\n[subjects.gambling]\noff = true', "")
    assert {"spelt", "wheat"} <= set(own.terms("crops", "en"))
    assert own.subject("crops").topic == "agriculture"
    summary = with_claims(Summary(), [Claim(each, 0.9) for each in ("gambling", "crops", "keyword:Oats", "money")], own)
    assert [own.label(claim.id) for claim in summary.subjects] == [own.label("crops"), "Oats"]
    assert [claim.id for claim in summary.tags] == ["money"]


def test_a_topic_comes_and_goes_with_its_subjects():
    before = [Claim("crops", 0.9), Claim("agriculture", 0.9), Claim("health", 0.8)]
    after = [*before[1:], Claim("parking", 1, origin="curator")]
    assert {c.id for c in topics_following_subjects(before, after, set(), SHIPPED)} == {
        "health",
        "parking",
        "transport",
    }
    assert {c.id for c in topics_following_subjects(before, after, {"transport"}, SHIPPED)} == {"health", "parking"}
