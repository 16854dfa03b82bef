import shutil
from pathlib import Path

import pytest

from tagger.errors import AutotagError
from tagger.tagging.model import Model

SAMPLE = Path(__file__).parent / "v1" / "model"


def test_version_1_opens_and_answers_as_it_did():
    first = {"primitive": "integer", "magnitude": 0.5, "length": 5.5, "variety": 0.4, "header_words": ("value",)}
    classifier = Model.load(SAMPLE).columns
    probabilities = classifier.predict([first, {"header_words": ("note",)}], [2]).probabilities
    assert classifier.classes == ("money", "year", "none")
    assert probabilities.ravel() == pytest.approx([0.1797, 0.7758, 0.0445, 0.02, 0.0066, 0.9734], abs=1e-4)


@pytest.mark.parametrize("name", ["model.json", "columns/classifier.json"])
def test_a_newer_version_is_refused(tmp_path, name):
    copy = shutil.copytree(SAMPLE, tmp_path / "model")
    (copy / name).write_text('{"version": 2, "shape": "unknown"}')
    with pytest.raises(AutotagError, match="format version 2"):
        _ = Model.load(copy).columns
