"""Tells the language of a title or of a few column names, from its stop words and its groups of letters."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import islice

import numpy as np

from tagger.languages import ENGLISH, language_codes
from tagger.shipped import GRAPHS
from tagger.tagging.subjects.lexicon import grammar
from tagger.text import fold, split_words

LETTER_GROUPS = GRAPHS / "reference" / "letter-groups.npy"
BUCKETS = 1 << 15
# The file holds each group's surprise in tenths of a nat.
UNITS_A_NAT = 10
# Evidence, in nats: for a stop word, the most that one word's letters may give, and for the expected language.
STOP_WORD, MOST_A_WORD, EXPECTED = 3.0, 4.0, 3.0
# Another language than the stated one must be this much likelier.
OVERRULES = 7.0
_MOST_WORDS = 30


def detect_language(texts: Iterable[str], expected: str = "", lead: float = EXPECTED) -> str:
    """The expected language, unless the words show another by more than its lead."""
    written = list(
        islice((word for text in texts for word in split_words(text[:240]) if not word.isdigit()), _MOST_WORDS)
    )
    codes = language_codes()
    by_word = map(_word_scores, dict.fromkeys(map(str.lower, written)))
    scores: list[float] = list(map(sum, zip([0.0] * len(codes), *by_word, strict=True)))
    scores[codes.index(ENGLISH)] += 0.5
    if expected in codes:
        scores[codes.index(expected)] += lead
    best = scores.index(max(scores))
    if expected and expected not in codes:
        # Nothing is known of the expected language, so only running text in another can rule it out.
        stop_words = {word for word in map(fold, written) if best in _stop_words().get(word, ())}
        return codes[best] if len(stop_words) >= max(3, len(written) / 6) else expected
    return codes[best]


def letter_groups(word: str) -> list[int]:
    """The buckets of a word's runs of two to five letters. Accents are kept, since they tell languages apart."""
    padded = f" {word} "
    return [zlib.crc32(padded[run].encode()) % BUCKETS for run in _runs(len(padded))]


@lru_cache(64)
def _runs(length: int) -> list[slice]:
    return [slice(at, at + size) for size in (2, 3, 4, 5) for at in range(length - size + 1)]


@lru_cache(50_000)
def _word_scores(word: str) -> list[float]:
    surprises = _surprises().take(letter_groups(word[:30]), axis=0).sum(axis=0).tolist()
    # The groups overlap, so each letter has been counted several times.
    least, unit, weight = min(surprises), 6 * UNITS_A_NAT, min(len(word) / 5, 1)
    worst = least + MOST_A_WORD * unit
    scores = [(least - (each if each < worst else worst)) / unit * weight for each in surprises]
    for language in _stop_words().get(fold(word), ()):
        scores[language] += STOP_WORD * min(len(word) / 3, 1)
    return scores


@cache
def _surprises() -> np.ndarray:
    """Buckets by languages. A language that was added since the file was written is known by its stop words alone."""
    table = np.load(LETTER_GROUPS)
    known = table.dtype.names
    typical = np.mean([table[code] for code in known], axis=0).astype(np.uint8)
    return np.column_stack([table[code] if code in known else typical for code in language_codes()])


@cache
def _stop_words() -> Mapping[str, list[int]]:
    languages = defaultdict(list)
    for number, code in enumerate(language_codes()):
        for word in grammar(code).stop:
            languages[word].append(number)
    return languages
