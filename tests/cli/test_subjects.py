import gzip
import json

import pytest
import rdflib
from click.testing import CliRunner

from tagger.cli.main import main

THESAURUS = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix : <https://example.org/> .
:scheme a skos:ConceptScheme; skos:prefLabel "Bees"@en .
:bees a skos:Concept; skos:prefLabel "beekeeping"@en, "Imkerei"@de, "μελισσοκομία"@el; skos:altLabel "apiary"@en .
:mills a skos:Concept; xl:prefLabel :label .
:label xl:literalForm "windmill"@en-GB .
:old a skos:Concept; skos:prefLabel "windmill sail"@en; owl:deprecated true .
:data a skos:Concept; skos:prefLabel "statistics"@en .
"""
ASKED = [
    {"id": 1, "title": "Statistics on apiaries"},
    {"id": 2, "title": "Imkereibetriebe im Landkreis", "language": "de"},
    {"id": 3, "title": "Windmills and windmill sails"},
    {"id": 4, "title": "Μελισσοκομία ανά νομό", "language": "el"},
    {"id": 5, "title": "Bus stops"},
]


def run(*arguments):
    return CliRunner().invoke(main, ["subjects", *map(str, arguments)], catch_exceptions=False)


def listing(path, lines):
    path.write_text("\n".join(each if isinstance(each, str) else json.dumps(each) for each in lines), encoding="utf-8")
    return path


def labels(result):
    return [[each["label"] for each in json.loads(line)["subjects"]] for line in result.stdout.splitlines()]


def test_each_line_gets_its_subjects_and_a_bad_one_fails_alone(tmp_path):
    asked = listing(tmp_path / "d.jsonl", [{"id": "a", "title": "Baumkataster"}, "title,id", {"id": 2}])
    result = run(asked, "--format", "json")
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["id"], first["subjects"][0]["id"], second) == ("a", "street-trees", {"id": 2, "subjects": []})
    assert first["subjects"][0]["probability"] > 0.8
    assert result.exit_code == 1 and "line 2" in result.stderr
    assert "its title says “Baumkataster”" in run(asked, "--explain").stdout
    assert labels(run(asked, "--format", "json", "--language", "fr")) != labels(result)


@pytest.mark.parametrize("syntax", ["turtle", "xml", "nt", "json-ld", "gzip"])
def test_a_thesaurus_needs_no_training(tmp_path, syntax):
    path = tmp_path / ("thesaurus.ttl.gz" if syntax == "gzip" else "thesaurus.skos")
    if syntax == "gzip":
        path.write_bytes(gzip.compress(THESAURUS.encode("utf-8-sig")))
    else:
        rdflib.Graph().parse(data=THESAURUS).serialize(path, syntax, encoding="utf-8")
    result = run(listing(tmp_path / "d.jsonl", ASKED), "--vocabulary", path, "--format", "json")
    assert labels(result) == [["beekeeping"], ["Imkerei"], ["windmill"], ["μελισσοκομία"], []]
    assert json.loads(result.stdout.splitlines()[0])["subjects"][0]["id"] == "https://example.org/bees"


@pytest.mark.parametrize(
    ("content", "complaint"),
    [("id,label\n1,Bees", "cannot be read as RDF"), ("<a:b> <a:c> <a:d> .", "no SKOS concept"), ("PK\3\4", "zip")],
)
def test_a_file_that_is_no_thesaurus_is_refused(tmp_path, content, complaint):
    (tmp_path / "t.ttl").write_text(content)
    result = run(listing(tmp_path / "d.jsonl", ASKED), "--vocabulary", tmp_path / "t.ttl")
    assert result.exit_code == 1 and complaint in result.stderr


def test_keywords_are_learnt_from_public_datasets_and_spelt_as_is_usual(tmp_path):
    kinds = [("Ferry crossings", ["Boats", "harbour"]), ("Exam results", ["learning"]), ("Tree planting", ["green"])]
    known = [
        {"id": f"{n}{title}", "title": f"{title} {2000 + n}", "keywords": keywords}
        for n in range(6)
        for title, keywords in kinds
    ]
    known += [{"title": "Ferry crossings", "keywords": ["boats", "once"]}]
    known += [{"title": "Ferry crossings 2024", "keywords": ["secret"], "private": True}] * 9
    asked = listing(tmp_path / "d.jsonl", [{"title": "Ferry crossings 2024"}, {"title": "Zebra"}])
    result = run(asked, "--learn", listing(tmp_path / "c.jsonl", known), "--format", "json")
    assert [sorted(each) for each in labels(result)] == [["Boats", "harbour"], []]


def test_learning_needs_shared_keywords_and_excludes_a_thesaurus(tmp_path):
    asked = listing(tmp_path / "d.jsonl", ASKED)
    assert "share a keyword" in run(asked, "--learn", asked).stderr
    assert run(asked, "--learn", asked, "--vocabulary", asked).exit_code == 2


@pytest.mark.slow
def test_training_learns_which_terms_to_trust(tmp_path):
    kinds = [("Libraries", ["libraries"]), ("Casinos", []), ("Playgrounds and parks", ["playgrounds"])]
    lines = [{"title": title, "subjects": main, "portal": str(n % 8)} for n in range(40) for title, main in kinds]
    trained = run(listing(tmp_path / "c.jsonl", lines), "--train", tmp_path / "model", "--quick")
    assert "subjects: precision 1.000" in trained.stdout
    asked = listing(tmp_path / "d.jsonl", [{"title": "Casinos"}, {"title": "Libraries"}])
    assert [len(each) for each in labels(run(asked, "--model", tmp_path / "model", "--format", "json"))] == [0, 1]
