import pytest

from tagger.training.evaluation import Evaluation, Outcome, Score

EVALUATION = Evaluation(
    [
        Outcome("money", "money", 0.95, "en"),
        Outcome("money", "money", 0.91, "en"),
        Outcome("money", "none", 0.0, "fr"),
        Outcome("year", "money", 0.6, "fr"),
        Outcome("none", "date", 0.64, "en"),
        Outcome("none", "none", 0.0, "en"),
    ]
)


def test_untagged_columns_count_only_when_they_are_mistakes():
    score = EVALUATION.overall
    assert (score, score.precision, score.recall, score.f1) == (Score(2, 4, 4), 0.5, 0.5, 0.5)


def test_scores_by_tag_and_language():
    assert EVALUATION.by_tag == {"date": Score(0, 1, 0), "money": Score(2, 3, 3), "year": Score(0, 0, 1)}
    assert EVALUATION.by_language == {"en": Score(2, 3, 2), "fr": Score(0, 1, 2)}
    assert EVALUATION.macro_f1 == pytest.approx(1 / 3)


def test_calibration_error_weighs_each_bin_by_its_claims():
    assert EVALUATION.calibration_error == pytest.approx((2 * 0.07 + 2 * 0.62) / 4)
