"""The share of each column that the gazetteers know."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from tagger.evidence.gazetteer import NAMES, WORDS, look_up
from tagger.evidence.lexicon import lexicon
from tagger.evidence.sample import Sample
from tagger.evidence.words import Words
from tagger.primitives.texts import Pattern


def _bits(kinds: tuple[str, ...], *chosen: str) -> int:
    return sum(1 << kinds.index(kind) for kind in chosen)


_CODES = _bits(NAMES, "country-code", "country-code-3", "state-code", "currency-code", "language-code")
_PLACES = _bits(NAMES, "country", "state", "subdivision", "county", "big-city", "town")
_PERSONAL = _bits(WORDS, "given", "surname", "rare-surname")
_NAMED = _PERSONAL | _bits(WORDS, "place")
_ORDINARY = _bits(WORDS, "common", "job", "role", "body", "legal-form", "trade", "street", "area", "venue", "grammar")

# What the words of a value make of it together.
COMBINATIONS = (
    "full-name", "only-names", "only-ordinary", "unknown-word", "starts-given", "ends-surname", "ends-street",
    "starts-street", "ends-role", "organisation-word", "place-name", "place-not-name",
)  # fmt: skip


@cache
def _legal_form() -> Pattern:
    return Pattern(lexicon().legal_forms, needs=(" ,", "Aa"), shortest=6, longest=120)


class Lookups:
    """Matrices of shares, with a row for each column and a column for each kind. Each is named for its node."""

    def __init__(self, sample: Sample, words: Words, languages: Sequence[str]) -> None:
        self._sample, self._words = sample, words
        self._of_words = look_up("words", words.hashes)
        self._mark_compounds(languages)
        last_words = np.cumsum(words.counts)[sample.values.matching(_legal_form()) & (words.counts > 1)] - 1
        self._of_words[last_words] |= _bits(WORDS, "legal-form")
        self._of_values = look_up("names", words.text_hashes()) * (words.counts > 0)
        # "NY 12" is no state and "T1" no answer, but "01 January" is a month.
        numbered = sample.values.holding("9")
        self._of_values[numbered & (words.per_text(words.lengths) < 4)] = 0
        self._of_values[numbered] &= ~np.uint32(_CODES)

    @cached_property
    def known_values(self) -> np.ndarray:
        return self._shares(self._of_values, len(NAMES))

    @cached_property
    def known_words(self) -> np.ndarray:
        held = np.zeros(len(self._words.counts), np.uint32)
        np.bitwise_or.at(held, self._words.text, self._of_words)
        return self._shares(held, len(WORDS))

    @cached_property
    def wording(self) -> np.ndarray:
        words, kinds = self._words, self._of_words
        first, last = words.place == 0, words.place == words.counts[words.text] - 1
        long = words.lengths > 1
        personal, ordinary = kinds & _PERSONAL != 0, kinds & _ORDINARY != 0
        count = words.per_text(long)
        worded = (count > 0) & ~self._sample.values.holding("9@")

        def holds(*chosen: str, where: np.ndarray | bool = True) -> np.ndarray:
            return words.per_text((kinds & _bits(WORDS, *chosen) != 0) & where) > 0

        organised = holds("body", "legal-form")
        only_names = worded & (words.per_text(personal) == count) & (words.per_text(ordinary) < count)
        plain = worded & ~organised & (words.per_text(ordinary & ~personal) == 0)
        place = self._of_values & _PLACES != 0
        found = {
            "full-name": plain & (count >= 2) & (count <= 4) & holds("given", where=~ordinary) & ~place,
            "only-names": only_names,
            "only-ordinary": (count > 0) & (words.per_text(ordinary) == count),
            "unknown-word": words.per_text((kinds == 0) & (words.lengths > 3)) > 0,
            "starts-given": holds("given", where=first & ~ordinary),
            "ends-surname": holds("surname", "rare-surname", where=last & ~ordinary),
            "ends-street": holds("street", where=last & ~first),
            "starts-street": holds("street", where=first & ~last),
            "ends-role": holds("role", where=last),
            "organisation-word": organised,
            "place-name": place,
            "place-not-name": place & ~holds("given", "surname", "common"),
        }
        return self._sample.shares_flagged([found[name] for name in COMBINATIONS])

    def _mark_compounds(self, languages: Sequence[str]) -> None:
        words = self._words
        for language in set(languages):
            if ends := lexicon().grammars[language].compound_ends:
                in_language = (np.array(languages) == language)[self._sample.column[words.text]]
                chosen = np.flatnonzero(in_language & (self._of_words & _NAMED == 0))
                for kind, endings in ends.items():
                    self._of_words[chosen[words.ending_in(chosen, endings)]] |= _bits(WORDS, kind)

    def _shares(self, bits: np.ndarray, kinds: int) -> np.ndarray:
        known = np.flatnonzero(bits)
        row, kind = np.nonzero(bits[known, None] & (1 << np.arange(kinds, dtype=np.uint32)))
        return self._sample.shares(known[row], kind, kinds)
