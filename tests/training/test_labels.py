import pytest

from tagger.errors import AutotagError
from tagger.tagging.vocabulary import shipped_vocabulary
from tagger.training.labelled import read_labelled
from tagger.training.labels import Label, read_labels, write_labels

CLEAN = "table,index,header,tag\nfees.csv,0,Année,year\nfees.csv,1,Fee,money\n"
LABELS = [Label("fees.csv", 0, "Année", "year"), Label("fees.csv", 1, "Fee", "money")]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "fees.csv").write_text("Année,Fee\n2020,10.50\n2021,11.25\n", encoding="utf-8")
    return tmp_path / "labels.csv"


def test_labels_survive_writing_and_no_cell_is_a_formula(path):
    labels = [Label("a b.xlsx", 3, '=SUM(A1), "x"', "?", "Leeds", "en", "2024", {"note": "@home"})]
    write_labels(labels, path)
    assert read_labels(path) == labels
    assert "'=SUM" in path.read_text()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace(",", " , ").encode(),
        CLEAN.replace("table,index,header,tag", "Table,Index,Header,Tag").replace("money", "Money").encode(),
        CLEAN.replace(",1,", ",1.0,").encode(),
        (CLEAN + "fees.csv,1,Fee,money\n,,,\n").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(path, saved):
    path.write_bytes(saved)
    assert read_labels(path) == LABELS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",tag", ",kind", "no column 'tag'"),
        (",1,", ",B,", "label 2: the index must be a whole number"),
        (",1,Fee", ",0,Fee", "labelled both 'year' and 'money'"),
        ("money", "monye", "'monye' .* is not a tag. Did you mean 'money'"),
        ("fees.csv,1", "gone.csv,1", "gone.csv"),
        (",1,Fee", ",7,Cost", "has no column 7"),
    ],
)
def test_a_mistake_is_named(path, old, new, message):
    path.write_text(CLEAN.replace(old, new), encoding="utf-8")
    with pytest.raises(AutotagError, match=message):
        read_labelled([path], shipped_vocabulary())


def test_a_label_follows_its_header_when_columns_move(path):
    path.write_text(CLEAN, encoding="utf-8")
    (path.parent / "fees.csv").write_text("Fee,Place,Année\n10.50,Pool,2020\n11.25,Gym,2021\n", encoding="utf-8")
    (table,) = read_labelled([path], shipped_vocabulary())
    assert {index: label.tag for index, label in table.labels.items()} == {0: "money", 2: "year"}


@pytest.mark.parametrize("unsure", ["?", ""])
def test_an_unsure_label_is_left_out(path, unsure):
    path.write_text(CLEAN.replace("money", unsure), encoding="utf-8")
    assert list(read_labelled([path], shipped_vocabulary())[0].labels) == [0]
