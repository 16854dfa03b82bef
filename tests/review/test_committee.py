import numpy as np

from tagger.review.committee import disagreement, next_question, worst_overlap


def believers(*rows):
    return np.array([[vote == "y" for vote in row] for row in rows])


NOTHING = np.zeros((0, 4), bool)


def test_an_even_split_is_asked_first():
    questions = believers("yyyy", "ynnn", "yynn", "nnnn")
    assert disagreement(questions).tolist() == [0, 3, 4, 0]
    assert next_question(questions, NOTHING, 2) == 2


def test_overlap_is_the_greatest_jaccard_index():
    assert worst_overlap(believers("yynn", "ynyn"), believers("yynn", "nnny")).tolist() == [1, 1 / 3]


def test_a_question_that_splits_the_committee_the_same_way_is_passed_over():
    assert next_question(believers("yynn", "ynyn"), believers("yynn"), 1) == 1


def test_only_the_2n_best_are_considered():
    questions = believers("yynn", "yynn", "nnny")
    assert next_question(questions, believers("yynn"), 1) == 0
    assert next_question(questions, believers("yynn"), 2) == 2


def test_an_undisputed_question_is_not_chosen_for_its_low_overlap():
    assert next_question(believers("nnnn", "yynn"), believers("yynn"), 5) == 1
