import gc

import pytest

from tagger.garbage import collecting_rarely


def test_the_usual_threshold_comes_back_after_a_failure():
    usual = gc.get_threshold()
    with pytest.raises(KeyError), collecting_rarely():
        assert gc.get_threshold()[0] > usual[0]
        raise KeyError
    assert gc.get_threshold() == usual


def test_the_usual_threshold_comes_back_when_two_threads_overlap():
    usual = gc.get_threshold()
    first, second = collecting_rarely(), collecting_rarely()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert gc.get_threshold() == usual
