from pathlib import Path

import pytest

from tagger.errors import AutotagError
from tagger.links.matching.matcher import Matcher, Property, parse_matcher

TEXT = (Path(__file__).parent / "v1" / "matcher.toml").read_text(encoding="utf-8")


def test_version_1_opens():
    properties = (Property("name", "jaro-winkler", 0.1, 0.9, 0.7), Property("area", "numeric", 0.3, 0.6, 0.5))
    assert parse_matcher(TEXT, "matcher.toml") == Matcher(0.8, properties, one_to_one=True)


def test_a_newer_version_is_refused():
    with pytest.raises(AutotagError, match="version 2, newer"):
        parse_matcher(TEXT.replace("version = 1", "version = 2\nnovelty = true"), "matcher.toml")
