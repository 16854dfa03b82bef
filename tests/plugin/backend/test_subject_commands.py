"""An administrator's thesaurus, subjects and keywords."""

from bs4 import BeautifulSoup
from ckan.tests import factories
from ckan.tests.helpers import call_action

from ckanext.autotag.database import engine
from tagger.store.results import load_summaries

SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<https://example.org/mills> a skos:Concept; skos:prefLabel "windmill"@en, "Windmühle"@de ."""
OWN = '[subjects.locks]\nlabel = "Canal locks"\ntopic = "transport"\n[subjects.gambling]\noff = true\n'


def subjects(dataset):
    with engine().connect() as db:
        return {claim.id for claim in load_summaries(db, [dataset["id"]])[dataset["id"]].subjects}


def test_a_thesaurus_and_a_portals_subjects_are_loaded_and_taken_back(publish, run, run_worker, tmp_path):
    mills, locks, casinos = (publish(title=title) for title in ("Windmühlen im Kreis", "Canal locks", "Casinos"))
    run_worker()
    assert subjects(casinos) == {"gambling"}
    (tmp_path / "mills.ttl").write_text(SKOS, encoding="utf-8")
    (tmp_path / "own.toml").write_text(OWN)
    assert "Loaded 1 concept" in run("thesaurus", "load", tmp_path / "mills.ttl")
    run("vocabulary", "load", tmp_path / "own.toml")
    run_worker()
    assert "https://example.org/mills" in subjects(mills)
    assert ("locks" in subjects(locks), subjects(casinos)) == (True, set())
    call_action("autotag_verdict_create", id=casinos["id"], tag="https://example.org/mills", verdict="accept")
    assert subjects(casinos) == {"https://example.org/mills"}
    run("thesaurus", "remove")
    run_worker()
    assert "https://example.org/mills" not in subjects(mills)
    assert "locks" in subjects(locks)
    assert not call_action("package_search", q='vocab_auto_tags:"https://example.org/mills-auto"')["count"]
    (tmp_path / "own.toml").write_text("[subjects.gamblign]\noff = true")
    assert "no such subject" in run("vocabulary", "load", tmp_path / "own.toml", status=1)


def test_a_portals_own_label_and_topic_for_a_shipped_subject_reach_visitors(publish, run, run_worker, tmp_path, app):
    casinos = publish(title="Casinos")
    run_worker()
    assert "Wagers" not in app.get("/dataset/").body
    (tmp_path / "own.toml").write_text('[subjects.gambling]\nlabel = "Wagers"\ntopic = "health"\n')
    run("vocabulary", "load", tmp_path / "own.toml")
    run_worker()
    assert "Wagers" in app.get(f"/dataset/{casinos['name']}").body
    page = BeautifulSoup(app.get("/dataset/").body, "html.parser")
    under = page.select_one("li:has(> a[href$='health-auto']) + .autotag-narrower .item-label")
    assert under.get_text() == "Wagers"


def test_train_learns_the_keywords_of_public_datasets_only(publish, run, run_worker, tmp_path):
    owner = factories.Organization()["id"]
    for year in range(2000, 2007):
        for title, keyword in (("Ferry crossings", "boats"), ("Exam results", "learning"), ("Trees", "green")):
            publish(title=f"{title} {year}", tags=[{"name": keyword}])
    for _ in range(3):
        publish(title="Ferry crossings 2024", tags=[{"name": "secret"}], private=True, owner_org=owner)
    untagged = publish(title="Ferry crossings 2024")
    assert "Learnt 3 keywords from 21 public datasets" in run("train")
    (tmp_path / "own.toml").write_text(OWN)
    run("vocabulary", "load", tmp_path / "own.toml")
    run_worker()
    assert {each for each in subjects(untagged) if each.startswith("keyword:")} == {"keyword:boats"}
    assert not call_action("package_show", id=untagged["id"])["tags"]
    assert "nothing was changed" in run("train", status=1)
