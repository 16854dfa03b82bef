import shutil
from dataclasses import replace

import pytest

from tagger import shipped
from tagger.bayes.classifier.inference import Provenance
from tagger.bayes.language.parser import read_graph
from tagger.errors import AutotagError
from tagger.evidence.observation import OBSERVER_VERSION
from tagger.tagging.model import Model, save_model

OWN_TAG = '[tags.bin-day]\nlabel = "Bin day"\ndefinition = "The day of a collection."\n'


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(shipped.MODEL, tmp_path / "copy")


def test_the_shipped_model_was_trained_on_the_shipped_graph():
    assert Model.load().columns.network == read_graph(shipped.GRAPHS / "columns.graph")


def test_missing_parts_are_the_shipped_ones_and_own_tags_are_added(tmp_path):
    save_model(tmp_path, vocabulary_text=OWN_TAG)
    model = Model.load(tmp_path)
    assert model.columns.classes == Model.load().columns.classes
    assert {"bin-day", "money"} <= set(model.vocabulary.tags)


def test_the_id_follows_the_content_and_not_the_place(copy):
    assert Model.load(copy).id == Model.load().id
    save_model(copy, vocabulary_text=OWN_TAG)
    assert Model.load(copy).id != Model.load().id


def test_saving_a_loaded_model_over_itself_changes_nothing(copy):
    save_model(copy, columns=Model.load(copy).columns)
    assert Model.load(copy).id == Model.load().id
    assert {path.name for path in copy.iterdir()} == {path.name for path in shipped.MODEL.iterdir()}


@pytest.mark.parametrize("name", ["classifier.json", "places.npy", "values.npy"])
def test_a_file_that_was_cut_short_is_reported(copy, name):
    path = copy / "columns" / name
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(AutotagError, match="is not a whole model"):
        _ = Model.load(copy).columns


def test_editing_a_models_graph_asks_for_training(copy):
    with (copy / "columns" / "network.graph").open("a") as file:
        file.write("node extra: boolean\n")
    with pytest.raises(AutotagError, match="edited after training"):
        _ = Model.load(copy).columns


def test_a_folder_of_other_things_is_neither_loaded_nor_replaced(tmp_path):
    (tmp_path / "columns").mkdir()
    with pytest.raises(AutotagError, match="not a model folder"):
        Model.load(tmp_path)
    with pytest.raises(AutotagError, match="would replace its 'columns'"):
        save_model(tmp_path, columns=Model.load().columns)


def made_by_observer(folder, observer):
    columns = Model.load().columns
    save_model(folder, columns=replace(columns, provenance=Provenance("data", observer)), seed=7)
    return Model.load(folder)


def test_a_model_records_how_it_was_made(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.argv", ["/opt/bin/autotag", "train", "/home/me/labels.csv"])
    made = made_by_observer(tmp_path, None).columns.provenance
    assert made == Provenance("data", OBSERVER_VERSION, 7, "autotag train labels.csv")


def test_a_model_of_another_observer_is_not_used_silently(tmp_path, caplog):
    with pytest.raises(AutotagError, match="later release"):
        _ = made_by_observer(tmp_path, OBSERVER_VERSION + 1).columns
    assert made_by_observer(tmp_path, OBSERVER_VERSION - 1).columns.classes
    assert "earlier release" in caplog.text
