from pathlib import Path

import pytest

from tagger.errors import AutotagError
from tagger.tagging.rules import Rule, parse_rules

TEXT = (Path(__file__).parent / "v1" / "rules.txt").read_text(encoding="utf-8")


def test_version_1_opens():
    assert parse_rules(TEXT, "rules.txt") == (
        Rule(frozenset({"money"}), frozenset({"supplier"}), "spending", 0.93),
        Rule(frozenset(), frozenset({"bus", "stop"}), "Getting around"),
    )


def test_a_newer_version_is_refused():
    with pytest.raises(AutotagError, match="version 2, newer"):
        parse_rules(TEXT.replace("version 1", "version 2"), "rules.txt")
