"""What release 2.0 stores: version 2 of the database, with a thesaurus in it, and a portal's keywords."""

import gzip
from pathlib import Path

from tagger.store.database import open_sqlite
from tagger.store.links.series import public_series
from tagger.store.model_versions import current_version, load_vocabulary
from tagger.store.results import load_datasets
from tagger.store.schema import metadata
from tagger.tagging.dataset_text import DatasetText
from tagger.tagging.inference import Indexer
from tagger.tagging.model import Model

SAMPLES = Path(__file__).parent / "v2"


def test_the_database_opens_whole(tmp_path):
    (tmp_path / "autotag.db").write_bytes(gzip.decompress((SAMPLES / "autotag.db.gz").read_bytes()))
    with open_sqlite(tmp_path / "autotag.db").begin() as db:
        for table in metadata.sorted_tables:
            db.execute(table.select()).all()
        staff, trees = load_datasets(db, ["staff", "trees"])
        assert [column.header for column in staff.resources[0].tables[0].columns] == ["Full name"]
        assert {claim.id: claim.origin for claim in trees.summary.subjects}["libraries"] == "curator"
        assert trees.summary.coverage.place.label("de") == "Köln, Deutschland"
        assert [[member.id for member in each.members] for each in public_series(db)] == [["january", "february"]]
        assert load_vocabulary(db, current_version(db)).label("https://terms.example/lime", "de") == "Linde"


def test_a_portals_keywords_open():
    model = Model.load(SAMPLES / "model")
    [claims] = Indexer(model, model.vocabulary).keywords([DatasetText("Ferry timetable in winter", language="en")])
    assert claims[0].id == "boats"
