"""Which shipped subjects and topics a few searched words name, in any language."""

import threading
from collections import defaultdict
from functools import cache, lru_cache

from tagger.languages import language_codes
from tagger.tagging.subjects.lexicon import Grammar
from tagger.tagging.vocabulary import shipped_vocabulary
from tagger.text import fold, split_words

# A web process searches in many threads, and a stemmer serves one at a time.
_lock = threading.Lock()
_grammar = cache(Grammar)


@lru_cache(maxsize=4096)
def concepts_named(text: str, likely: tuple[str, ...]) -> tuple[str, ...]:
    """Those with this very term, however inflected. Other languages count only if the `likely` ones have none."""
    with _lock:
        return _named(text, likely)


def _named(text: str, likely: tuple[str, ...]) -> tuple[str, ...]:
    if any(_key(text, code) == () for code in likely if code in language_codes()):
        return ()
    for codes in (set(likely) & set(language_codes()), language_codes()):
        if found := {concept for code in codes for concept in _index(code).get(_key(text, code), ())}:
            return tuple(sorted(found))
    return ()


@cache
def _index(code: str) -> dict[tuple[str, ...], set[str]]:
    vocabulary, index = shipped_vocabulary(), defaultdict(set)
    for concept in (*vocabulary.subjects, *vocabulary.topics):
        for term in vocabulary.terms(concept, code):
            index[_key(term, code)].add(concept)
    index.pop((), None)
    return index


def _key(text: str, code: str) -> tuple[str, ...]:
    """Empty for function words alone."""
    rules, written = _grammar(code), split_words(text)
    return () if all(fold(word) in rules.stop for word in written) else tuple(rules.stems(written))
