from pathlib import Path

import pytest

from tagger.errors import AutotagError
from tagger.export.output_folder import RECORD, read_record

SAMPLES = Path(__file__).with_name("v1")


def test_the_first_format_opens():
    assert read_record(SAMPLES, "https://data.example").kind == "ckan"


def test_a_newer_one_is_refused(tmp_path):
    (tmp_path / RECORD).write_text((SAMPLES / RECORD).read_text().replace("version = 1", "version = 99"))
    with pytest.raises(AutotagError, match="newer"):
        read_record(tmp_path, "https://data.example")
