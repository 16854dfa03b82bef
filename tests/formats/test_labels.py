from pathlib import Path

import pytest

from tagger.errors import AutotagError
from tagger.training.labels import Label, read_labels

SAMPLE = Path(__file__).parent / "v1" / "labels.csv"


def test_version_1_opens():
    assert read_labels(SAMPLE)[1] == Label(
        "fees.xlsx", 1, "Fee", "?", "Town hall", "en", "2024", {"note": "Pounds or points"}
    )


def test_a_newer_version_is_refused(tmp_path):
    (tmp_path / "labels.csv").write_text(SAMPLE.read_text().replace(",1\n", ",2\n"))
    with pytest.raises(AutotagError, match="format version 2"):
        read_labels(tmp_path / "labels.csv")
