from pathlib import Path

import pytest

from tagger.errors import AutotagError
from tagger.export.workplace import RECORD, known_kind

SAMPLES = Path(__file__).with_name("v1")


def test_the_first_format_opens():
    assert known_kind(SAMPLES, "https://data.example") == "ckan"


def test_a_newer_one_is_refused(tmp_path):
    (tmp_path / RECORD).write_text((SAMPLES / RECORD).read_text().replace("version = 1", "version = 99"))
    with pytest.raises(AutotagError, match="newer"):
        known_kind(tmp_path, "https://data.example")
