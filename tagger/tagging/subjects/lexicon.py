"""The terms of a vocabulary in one language, and which of them a written word may stand for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import Literal, NamedTuple

import Stemmer

from tagger.languages import language_file
from tagger.text import fold, split_words, words

# In order of strength. A broad term names a whole topic.
Kind = Literal["broad", "hint", "term"]
# The concept of a word or phrase that says nothing, and keeps what it contains from being taken for a term.
NEUTRAL = ""

# How well a word stands for a term's word, by the way in which it differs.
FITS = {
    "same": 1.0,
    "inflected": 0.92,
    "derived": 0.7,
    "akin": 0.5,
    "head": 0.8,
    "modifier": 0.75,
    "part": 0.6,
    "fragment": 0.42,
    "lower-case": 0.3,
}
_CACHED_WORDS = 50_000
_LONGEST_WORD = 45
_LONGEST_TERM = 8
# Words that begin with this many of the same letters may be akin.
_ROOT = 5
# A word that the terms of more concepts than this have is no sign of any.
_MOST_SHARING = 12


class Entry(NamedTuple):
    concept: str
    text: str
    kind: Kind


class Term(NamedTuple):
    concept: str
    text: str
    kind: Kind
    # Its words, folded. A phrase of two telling words or more has no stop words.
    forms: tuple[str, ...]


class Hit(NamedTuple):
    """A term's word, found in these letters of a written one."""

    form: str
    way: str
    start: int
    end: int


class Word(NamedTuple):
    folded: str
    stem: str
    stop: bool
    # Any dataset's title may have it.
    common: bool
    # A compound that names a public body.
    body: bool
    hits: dict[str, Hit]
    # The terms of one word that it stands for, and the phrases that it may be part of.
    terms: tuple[tuple[Term, Hit], ...]
    phrases: tuple[Term, ...]
    # How much it says of each concept that has it in a phrase, without the rest of the phrase.
    leanings: tuple[tuple[str, float], ...]


class Grammar:
    """A language's stemmer and function words. Any language works, if less well without a folder."""

    def __init__(self, code: str) -> None:
        known = language_file(code, "language")
        self.code, self.compounds = code, bool(known.get("compounds"))
        self.links = ("", *known.get("links", "").split())
        self.stop, self.common, self.bodies, self.breakdowns = (
            frozenset(words(known.get(name, ""))) for name in ("stop_words", "catalogue_words", "bodies", "breakdowns")
        )
        # "Gesundheitsamt" names a body in one word.
        self.body_endings = tuple(self.bodies - self.common) if self.compounds else ()
        try:
            self._stem_words = Stemmer.Stemmer(code, 0).stemWords
        except KeyError:
            self._stem_words = list

    def stems(self, written: list[str]) -> list[str]:
        return [fold(stem) for stem in self._stem_words([each.lower() for each in written])]


grammar = cache(Grammar)


class Lexicon:
    def __init__(self, code: str, entries: Iterable[Entry]) -> None:
        self.grammar = grammar(code)
        self._terms: dict[str, list[Term]] = defaultdict(list)
        self._spellings: dict[str, str] = {}
        for concept, text, kind in entries:
            if forms := self._forms(text):
                term = Term(concept, text, kind, forms)
                for form in forms:
                    self._terms[form].append(term)
        for form in self.grammar.common:
            self._terms[form].append(Term(NEUTRAL, form, "hint", (form,)))
            self._spellings.setdefault(form, form)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for form, stem in zip(self._spellings, self.grammar.stems(list(self._spellings.values())), strict=True):
            self._by_stem[stem].append(form)
        self.word = lru_cache(_CACHED_WORDS)(self._word)

    def _forms(self, text: str) -> tuple[str, ...]:
        written = text.split()
        if not all(each.isalpha() and each[1:].islower() for each in written):
            written = split_words(text)
        forms = [fold(each) for each in written]
        self._spellings.update(zip(forms, written, strict=True))
        if len(forms) == 1:
            return () if forms[0] in self.grammar.stop and not text.isupper() else (forms[0],)
        telling = [form for form in forms if form not in self.grammar.stop]
        return tuple(dict.fromkeys(telling if len(telling) > 1 else forms)) if 0 < len(telling) <= _LONGEST_TERM else ()

    def has(self, form: str) -> bool:
        return form in self._terms

    @cached_property
    def _by_root(self) -> dict[str, list[str]]:
        roots = defaultdict(list)
        for form in self._terms:
            if len(form) >= _ROOT:
                roots[form[:_ROOT]].append(form)
        return roots

    def _word(self, written: str) -> Word:
        folded, known = fold(written), self.grammar
        stems = known.stems([written, folded])
        stop = folded in known.stop and not (written.isupper() and len(written) > 2 and folded in self._terms)
        hits: dict[str, Hit] = {}
        if stop or len(folded) < 3 or len(folded) > _LONGEST_WORD or folded.isdigit():
            hits = {folded: Hit(folded, "same", 0, len(folded))} if folded in self._terms else {}
        else:
            for hit in (*self._wholes(folded, stems), *self._parts(folded, stems[0])):
                if hit.form not in hits or FITS[hit.way] > FITS[hits[hit.form].way]:
                    hits[hit.form] = hit
        terms, phrases = [], []
        for hit in hits.values():
            for term in self._terms[hit.form]:
                if len(term.forms) > 1:
                    # Each phrase is tried once, from its rarest word.
                    if hit.form == min(term.forms, key=lambda form: len(self._terms[form])):
                        phrases.append(term)
                elif not term.text.rstrip("s").isupper() or (
                    hit.way in ("same", "inflected") and written[:2].isupper()
                ):
                    terms.append((term, hit))
                elif hit.way == "same":
                    terms.append((term, hit._replace(way="lower-case" if len(folded) < 5 else "derived")))
        common = folded in known.common or folded.isdigit() or len(folded) < 2
        body = not common and folded.endswith(known.body_endings) and folded not in known.bodies
        broad = any(term.kind == "broad" and FITS[hit.way] >= FITS["inflected"] for term, hit in terms)
        if broad:
            terms = [(term, hit) for term, hit in terms if FITS[hit.way] >= FITS["inflected"]]
        leanings = () if stop or common or broad else self._leanings(hits.values())
        return Word(folded, stems[0], stop, common, body, hits, tuple(terms), tuple(phrases), leanings)

    def _wholes(self, folded: str, stems: list[str]) -> Iterator[Hit]:
        size = len(folded)
        if folded in self._terms:
            yield Hit(folded, "same", 0, size)
        for stem in dict.fromkeys([*stems, folded]):
            for form in self._by_stem.get(stem, ()):
                ending = max(size, len(form)) - max(_shared(folded, form), len(stem) - 1)
                if len(stem) > 2 or ending < 2:
                    yield Hit(form, "inflected" if ending <= 2 else "derived" if ending <= 4 else "akin", 0, size)
        for form in self._by_root.get(folded[:_ROOT], ()):
            shared = _shared(folded, form)
            ending = max(size, len(form)) - shared
            if ending <= min(shared - 3, 5):
                yield Hit(form, "derived" if ending <= 2 and shared > 6 else "akin", 0, size)

    def _parts(self, folded: str, stem: str) -> Iterator[Hit]:
        """The words of a compound, or of a column name that runs them together."""
        size, compounds = len(folded), self.grammar.compounds
        for cut in range(3, size - 2):
            front, back = self._known_front(folded[:cut]), self._known(folded[cut:]) or self._known(stem[cut:])
            if front and back and (compounds or (folded not in self._terms and min(cut, size - cut) > 3)):
                yield from (Hit(form, "modifier" if compounds else "part", 0, cut) for form in front)
                yield from (Hit(form, "head" if compounds else "part", cut, size) for form in back)
            elif compounds:
                yield from _loose(front, 0, cut)
                yield from _loose(back, cut, size)
            if compounds:
                for end in range(cut + 5, size - 2):
                    yield from _loose(self._known(folded[cut:end]), cut, end, 6)

    def _known(self, letters: str) -> list[str]:
        if len(letters) < 3 or letters in self.grammar.stop:
            return []
        found = self._by_stem.get(letters, []) if len(letters) > 3 else []
        found = [form for form in found if len(form) - len(letters) <= 2]
        return [letters, *found] if letters in self._terms else found

    def _known_front(self, letters: str) -> list[str]:
        links = [link for link in self.grammar.links if letters.endswith(link)]
        return [form for link in links for form in self._known(letters.removesuffix(link))]

    def _leanings(self, hits: Iterable[Hit]) -> tuple[tuple[str, float], ...]:
        shares: dict[str, float] = defaultdict(float)
        for hit in hits:
            if FITS[hit.way] >= FITS["derived"]:
                for term in self._terms[hit.form]:
                    shares[term.concept] += FITS[hit.way] / len(term.forms)
        if len(shares) > _MOST_SHARING:
            return ()
        total = sum(shares.values()) + 0.5
        return tuple((concept, share / total) for concept, share in shares.items() if concept != NEUTRAL)


def _shared(first: str, second: str) -> int:
    """How many letters both begin with."""
    return next(
        (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), min(len(first), len(second))
    )


def _loose(forms: list[str], start: int, end: int, enough: int = 5) -> Iterator[Hit]:
    """A part whose other parts are unknown. The shorter it is, the likelier that it is there by chance."""
    for form in forms:
        if (size := min(end - start, len(form))) >= enough - 1:
            yield Hit(form, "part" if size >= enough else "fragment", start, end)
