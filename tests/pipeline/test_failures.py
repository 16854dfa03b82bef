import pytest
import sqlalchemy as sa

from tagger.store import schema
from tagger.store.failures import count_failures, failed_datasets, list_failures

ALL = sa.select(schema.dataset.c.id, schema.dataset.c.name, schema.dataset.c.name.label("title"))


@pytest.mark.slow
def test_failed_files_are_listed_by_name_with_their_attempts(town):
    town.add("mixed", "wards.csv", "gone.csv", "allotments.csv")
    town.add("fine", "wards.csv")
    town.run()
    town.queue("mixed")
    town.run()
    with town.engine.connect() as db:
        assert count_failures(db, ALL) == {"not-found": 1, "web-page": 1}
        listed = [(each.name, each.resource.name, each.attempts, each.retry_at) for each in list_failures(db, ALL)]
        assert listed == [("mixed", "gone.csv", 2, None), ("mixed", "allotments.csv", 2, None)]
        assert [each.resource.name for each in list_failures(db, ALL, limit=1, offset=1)] == ["allotments.csv"]
        assert (failed_datasets(db, ALL, "web-page"), failed_datasets(db, ALL, "timeout")) == (["mixed"], [])
