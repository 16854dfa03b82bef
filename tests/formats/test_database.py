import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from msgspec import msgpack

from tagger.errors import AutotagError
from tagger.pipeline.describer import Describer
from tagger.store import backlog
from tagger.store.database import VERSION_TABLE, open_sqlite
from tagger.store.links.reading import load_links
from tagger.store.model_versions import current_version
from tagger.store.results import load_datasets
from tagger.store.schema import metadata
from tagger.store.verdicts import select_verdicts


@pytest.fixture
def stored(tmp_path):
    path = tmp_path / "autotag.db"
    path.write_bytes(gzip.decompress((Path(__file__).parent / "v1/autotag.db.gz").read_bytes()))
    return path


def test_a_version_1_database_opens_whole(stored):
    with open_sqlite(stored).begin() as db:
        empty = {table.name for table in metadata.sorted_tables if not db.execute(table.select()).all()}
        assert empty - {"autotag_link_list"} <= {
            "autotag_model",
            "autotag_question",
            "autotag_link_committee",
            "autotag_country",
        }
        assert [(each.subject.kind, each.accepted) for each in select_verdicts(db)] == [
            ("column", True),
            ("tag", True),
            ("link", False),
        ]
        vocabulary = current_version(db).whole_vocabulary()
        assert vocabulary.label("plot") == "Plot"
        Describer(vocabulary).refresh(db, ["wards"])
        allotments, wards = load_datasets(db, ["allotments", "wards"])
        assert allotments.resources[0].failure.kind == "web-page"
        assert {"latitude", "democracy"} <= {claim.id for claim in wards.summary.tags}
        assert wards.resources[0].tables[0].columns[2].tags[0].origin == "curator"
        links = {(link.other, link.kind) for link in load_links(db, ["wards"])["wards"]}
        assert links == {("wards-again", "duplicate"), ("turnout", "joinable")}


def test_what_version_1_said_of_a_table_of_people_is_withdrawn_and_its_verdicts_kept(stored):
    with closing(sqlite3.connect(stored)) as old, old:
        old.execute("UPDATE autotag_dataset SET personal = 1 WHERE id = 'wards'")
        [(packed,)] = old.execute("SELECT tables FROM autotag_resource WHERE dataset_id = 'wards'")
        flagged = msgpack.encode([table | {"personal": True} for table in msgpack.decode(packed)])
        old.execute("UPDATE autotag_resource SET tables = ? WHERE dataset_id = 'wards'", [flagged])
    with open_sqlite(stored).begin() as db:
        [wards] = load_datasets(db, ["wards"])
        assert (wards.summary.column_names, wards.resources[0].tables[0].columns) == ((), ())
        assert not [link for link in load_links(db, ["turnout"])["turnout"] if link.other == "wards"]
        assert backlog.claim(db, 1, 60)[0].dataset_id == "wards"
        assert len(select_verdicts(db)) == 3


@pytest.mark.parametrize("name", ["autotag.db", "new.db"])
def test_the_migrations_give_the_tables_that_the_code_expects(stored, name):
    with open_sqlite(stored.with_name(name)).connect() as db:
        assert compare_metadata(MigrationContext.configure(db, opts={"version_table": VERSION_TABLE}), metadata) == []


def test_a_database_from_a_newer_release_is_refused(stored):
    with open_sqlite(stored).begin() as db:
        db.execute(sa.text(f"UPDATE {VERSION_TABLE} SET version_num = 'v999'"))
    with pytest.raises(AutotagError, match="newer release"):
        open_sqlite(stored)
