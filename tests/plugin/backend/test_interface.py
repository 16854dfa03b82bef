from dataclasses import replace

import pytest
from ckan import plugins

from ckanext.autotag.interfaces import IAutotag
from tagger.tagging.results import Claim
from tagger.tagging.vocabulary import Concept, Vocabulary
from tests.plugin.backend.asking import SPENDING, found, result, tags


class LongTables(plugins.SingletonPlugin):
    plugins.implements(IAutotag, inherit=True)

    def autotag_vocabulary(self):
        return Vocabulary(
            tags={"long": Concept("Long table", "A table of over a hundred rows.")},
            topics={"ledgers": Concept("Ledgers", "Long lists of payments.")},
        )

    def autotag_summary(self, dataset, resources, summary):
        if any(table.rows > 100 for resource in resources for table in resource.tables):
            kept = [claim for claim in summary.tags if claim.id != "organisation"]
            topics = (Claim("ledgers", 1.0, origin="plugin"),)
            return replace(summary, tags=(*kept, Claim("long", 1.0, origin="plugin")), topics=topics)
        return summary


class Broken(plugins.SingletonPlugin):
    plugins.implements(IAutotag, inherit=True)

    def autotag_summary(self, dataset, resources, summary):
        raise RuntimeError


@pytest.fixture
def other_plugins(portal, monkeypatch):
    """Loaded by name, as if they had entry points."""
    ours, installed = {"broken": Broken, "long_tables": LongTables}, plugins.core._get_service
    monkeypatch.setattr(plugins.core, "_get_service", lambda name: ours[name]() if name in ours else installed(name))
    plugins.load(*ours)
    yield
    plugins.unload(*ours)


def test_another_plugin_adds_and_removes_tags_and_a_broken_one_is_passed_over(publish, run_worker, other_plugins):
    long, short = publish(SPENDING), publish("wards.csv")
    run_worker()
    assert found("vocab_auto_tags:long-auto") == found("vocab_auto_topics:ledgers-auto") == {long["name"]}
    assert "Long table" in [tag["label"] for tag in result(long)["tags"]]
    assert "money" in tags(long)
    assert "organisation" not in tags(long)
    assert tags(short)
