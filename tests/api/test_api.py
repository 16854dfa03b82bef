from pathlib import Path

import pandas as pd
import pytest

from tagger.api import Tagger, tag
from tagger.errors import FileError

FILES = Path(__file__).parents[2] / "examples/portal/files"


def column_tags(result):
    return {column.header: column.tags[0].id for column in result.tables[0].columns if column.tags}


@pytest.mark.slow
def test_a_path_and_its_data_frame_get_the_same_tags():
    path = FILES / "wards.csv"
    assert column_tags(tag(path)) == column_tags(tag(pd.read_csv(path)))
    assert column_tags(tag(path))["Latitude"] == "latitude"


@pytest.mark.slow
def test_a_file_gets_the_same_result_alone_and_among_others():
    tagger, paths = Tagger(), sorted(FILES.glob("[b-z]*"))
    assert [each.to_dict() for each in tagger.tag_all(paths)] == [tagger.tag(path).to_dict() for path in paths]


@pytest.mark.slow
def test_a_notebook_shows_a_table_in_which_headers_stay_text():
    result = tag(pd.DataFrame({"<b>Price</b>": ["£1.50", "£20.00", "£3.25"], "Empty": [None] * 3}))
    assert list(result.to_frame()["tag"].fillna("")) == ["money", ""]
    assert "&lt;b&gt;Price" in result._repr_html_()


def test_a_file_that_is_no_table_raises_with_the_reason():
    with pytest.raises(FileError, match="web page"):
        tag(FILES / "allotments.csv")


def test_a_wrong_engine_or_source_is_named():
    with pytest.raises(ValueError, match="exact"):
        Tagger(engine="quick")
    with pytest.raises(TypeError, match="DataFrame"):
        tag([1, 2])


def test_an_unnamed_index_of_dates_gives_the_time_covered():
    result = tag(pd.DataFrame({"Visits": range(30)}, index=pd.date_range("2020-01-01", periods=30)))
    assert (result.coverage.start, result.coverage.end) == ("2020-01-01", "2020-01-30")


def test_one_path_from_the_home_folder_is_one_source(monkeypatch):
    monkeypatch.setenv("HOME", str(FILES))
    [result] = Tagger().tag_all("~/wards.csv")
    assert result.tables[0].name == "wards"
