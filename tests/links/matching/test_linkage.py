from itertools import combinations
from random import Random

import numpy as np
import pytest

from tagger.errors import AutotagError
from tagger.links.matching.linkage import RecordFile, find_candidates, match_records
from tagger.links.matching.matcher import Matcher, Property

BY_NAME = Matcher(0.6, (Property("name", "levenshtein", 0.1, 0.9, 0.8),))
ONE_EACH = Matcher(0.6, BY_NAME.properties, one_to_one=True)


def named(names, ids=None):
    return RecordFile("f", ("name",), ids or [str(n) for n in range(len(names))], [{"name": name} for name in names])


def test_two_files_may_use_the_same_ids():
    assert match_records(BY_NAME, named(["Larkhill", "Dunmere"]), named(["Dunmeer x", "Larkhil", "Dunmere"])) == [
        ("0", "1"),
        ("1", "2"),
    ]


def test_one_file_gives_each_pair_of_a_large_cluster_once():
    found = match_records(BY_NAME, named(["Fernley Museum"] * 30 + ["Kestwick"]))
    assert found == list(combinations(map(str, range(30)), 2))


def test_copies_too_many_to_pair_up_are_each_still_found():
    found = match_records(BY_NAME, named(["Fernley Museum"] * 2000))
    assert len({name for pair in found for name in pair}) == 2000
    assert len(found) < 20_000


def test_text_without_spaces_is_indexed_by_its_middle_too():
    assert find_candidates(named(["市立図書館の一覧"]), named(["旧市立図書館一覧表"])).id_pairs() == [("0", "0")]


def test_rows_with_one_id_are_versions_of_one_record():
    left = named(["Burma", "Myanmar", "Myanmar"], ["mm", "mm", "mm"])
    assert match_records(BY_NAME, left, named(["Myanmar"])) == [("mm", "0")]
    assert match_records(BY_NAME, left) == []


@pytest.mark.parametrize("names", [[], [""], ["", "?"]])
def test_nothing_matches_nothing(names):
    assert match_records(BY_NAME, named(names), named(["", "Brindle"])) == match_records(BY_NAME, named(names)) == []


def test_a_column_that_the_matcher_needs_is_named():
    with pytest.raises(AutotagError, match="no column 'town'"):
        match_records(Matcher(0.5, (Property("Town", "exact", 0.1, 0.9),)), named(["a"]))


def test_one_to_one_takes_the_best_free_pair_each_time():
    rng = Random(0)
    left, right = (named([" ".join(rng.sample("abcdefgh", 3)) for _ in range(40)]) for _ in range(2))
    candidates = find_candidates(left, right)
    margins = np.array([rng.random() - 0.2 for _ in range(len(candidates))])
    taken, expected = set(), set()
    for pair in np.argsort(-margins):
        records = {candidates.left[pair], candidates.right[pair]}
        if margins[pair] > 0 and not records & taken:
            taken |= records
            expected.add(pair)
    assert set(candidates.believed(ONE_EACH, margins)) == expected


def test_records_made_only_of_common_values_are_found_among_few_candidates():
    rng, fields = Random(0), ("a", "b", "c", "d", "e")
    rows = [{field: f"{field}{rng.randrange(12)}" for field in fields} for _ in range(6000)]
    ids = [str(n) for n in range(len(rows))]
    altered = [{**row, "e": ""} for row in rows]
    pairs = find_candidates(RecordFile("l", fields, ids, rows), RecordFile("r", fields, ids, altered)).id_pairs()
    assert sum(left == right for left, right in pairs) > 0.98 * len(rows)
    assert len(pairs) < 20 * len(rows)
