from random import Random

import pytest

from tagger.evolve.matchers.portal import evolve_committee, retune_duplicates
from tagger.store.links.committee import committee_is_current, next_duplicate_question
from tagger.store.links.duplicate_questions import contradictions, open_pairs
from tagger.store.links.pairs import judge_again
from tagger.store.model_versions import switch_version
from tests.store.links.shelf import dataset, spending


def copies(*names, **options):
    return [dataset(name, spending(1), title="Spending", **options) for name in names]


def unlike(name, **options):
    return dataset(name, {name: [name]}, **options)


def asked(shelf, publishers=None, skipped=()):
    with shelf.engine.connect() as db:
        return {(pair.left.id, pair.right.id) for pair in open_pairs(db, publishers, skipped)}


def test_a_dismissed_link_is_gone_and_does_not_return_as_another_kind(shelf):
    shelf.add(*copies("a", "b"), dataset("next", spending(2)))
    shelf.say("a", "b", "duplicate", False)
    shelf.say("a", "next", "series", False)
    assert not shelf.links("a")
    assert "a" not in shelf.links("b")


def test_an_editor_changes_only_the_pages_of_their_own_organisation(shelf):
    shelf.add(*copies("ours"), *copies("theirs", publisher="hub"), unlike("advert"))
    shelf.say("advert", "theirs", "duplicate", True)
    shelf.say("advert", "theirs", "related", True)
    assert "theirs" in shelf.links("advert")
    shelf.say("ours", "theirs", "duplicate", False)
    assert list(shelf.links("theirs")) == ["ours"]
    shelf.say("ours", "theirs", "duplicate", False, sysadmin=True)
    assert not shelf.links("theirs")


def test_duplicates_follow_from_earlier_answers(shelf):
    shelf.add(unlike("b"), unlike("c"), *copies("a", "d"))
    shelf.say("a", "b", "duplicate", True)
    shelf.say("c", "b", "duplicate", True)
    assert shelf.links("a", "duplicate").keys() == {"b", "c", "d"}
    assert asked(shelf)
    shelf.say("c", "d", "duplicate", False)
    assert shelf.links("a", "duplicate").keys() == {"b", "c"}
    assert not asked(shelf)


def test_the_newest_answer_stands_and_the_contradiction_is_shown_to_those_who_may_read_it(shelf):
    shelf.add(*copies("a", "b"), *copies("c", publisher="hub", private=True))
    for left, right, same in (("a", "b", True), ("b", "c", True), ("a", "c", False)):
        shelf.say(left, right, "duplicate", same, sysadmin=True)
    assert "c" not in shelf.links("a", include_private=True)
    with shelf.engine.connect() as db:
        (found,) = contradictions(db, None)
        assert (found.answer.left.id, found.answer.right.id, len(found.earlier)) == ("a", "b", 2)
        assert not contradictions(db, ["council"])


def test_an_editor_is_asked_only_about_their_own_datasets_and_readable_others(shelf):
    shelf.add(*copies("ours"), *copies("open", "also", publisher="hub"), *copies("shut", publisher="hub", private=True))
    assert asked(shelf, ["council"]) == {("ours", "open"), ("ours", "also")}
    assert not asked(shelf, [])


def test_questions_can_be_skipped_and_run_out(shelf):
    shelf.add(*copies("a", "b", "c"))
    with shelf.engine.connect() as db:
        first = next_duplicate_question(db, None)
        assert next_duplicate_question(db, None, [first.id]).id != first.id
    for _ in range(2):
        with shelf.engine.connect() as db:
            question = next_duplicate_question(db, None)
        shelf.say(question.left.id, question.right.id, "duplicate", True)
    with shelf.engine.connect() as db:
        assert next_duplicate_question(db, None) is None


def test_a_committee_is_stored_until_the_next_answer(shelf):
    shelf.add(*copies("a", "b", "c"))
    for answered in ({"a", "b"}, {"b", "c"}):
        with shelf.engine.begin() as db:
            assert not committee_is_current(db)
            evolve_committee(db, Random(0))
            assert committee_is_current(db)
            assert next_duplicate_question(db, None)
        shelf.say(*answered, "duplicate", True)


@pytest.mark.slow
def test_retuning_learns_a_portals_own_idea_of_a_duplicate(shelf):
    # Here, every file is listed again as a draft of the following year, and curators call those the same.
    for n in range(30):
        topic = f"{'abcdef'[n % 6]}{'uvwxy'[n // 6]}land payments"
        versions = ((n, "old", 2020), (n + 100, "new", 2021))
        shelf.add(
            *(
                dataset(f"{age}-{n}", spending(s), title=f"{topic} {year}", description=topic)
                for s, age, year in versions
            )
        )
    with shelf.engine.connect() as db:
        assert retune_duplicates(db, Random(0)) is None
    for n in range(29):
        shelf.say(f"old-{n}", f"new-{n}", "duplicate", True)
        shelf.say(f"old-{n}", f"old-{(n + 1) % 29}", "duplicate", False)
    assert not shelf.links("old-29", "duplicate")
    with shelf.engine.begin() as db:
        retuned = retune_duplicates(db, Random(0))
        switch_version(db, "Retuned", matcher=retuned.matcher)
        judge_again(db)
    assert retuned.after.f1 > retuned.before.f1
    assert list(shelf.links("old-29", "duplicate")) == ["new-29"]
