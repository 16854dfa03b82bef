import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.text import split_words, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ward name", ["ward", "name"]),
        ("wardCode", ["ward", "code"]),
        ("HTTPCode", ["http", "code"]),
        ("Pupil IDs", ["pupil", "ids"]),
        ("STRAßE_2", ["strasse", "2"]),
        ("Łódź, pm10", ["lodz", "pm", "10"]),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("abAB sé1_", max_size=8))
def test_a_text_has_the_same_words_alone_as_among_others(text):
    assert words(f"{text}, oneTwo") == [*words(text), "one", "two"]
    assert split_words(f"{text}, oneTwo") == [*split_words(text), "one", "Two"]
