"""The terms of a vocabulary in one language, and which of them a written word may stand for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import filterfalse
from typing import Literal

import Stemmer
from msgspec import Struct

from tagger.languages import language_file
from tagger.text import fold, split_words, words

# In order of strength. A broad term names a whole topic.
Kind = Literal["broad", "hint", "term"]
# A concept, and a term of it as written.
Entry = tuple[str, str, Kind]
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
    "commonplace": 0.3,
}
_CACHED_WORDS = 50_000
_LONGEST_WORD = 45
_LONGEST_TERM = 8
# Words that begin with this many of the same letters may be akin.
_ROOT = 5
# A word that the terms of more concepts than this have is no sign of any.
_MOST_SHARING = 12


# These are made by the thousand, and a struct is made several times as fast as a named tuple.
class Term(Struct, frozen=True):
    concept: str
    text: str
    kind: Kind
    # Its words, folded. A phrase of two telling words or more has no stop words.
    forms: tuple[str, ...]


class Hit(Struct, frozen=True, order=True):
    """A term's word, found in these letters of a written one."""

    form: str
    way: str
    start: int
    end: int


class Word(Struct, frozen=True):
    folded: str
    stem: str
    stop: bool
    # Any dataset's title may have it.
    common: bool
    # A compound that names a public body.
    body: bool
    hits: dict[str, Hit]
    # The terms of one word that it stands for, and the phrases that it may be part of.
    terms: tuple[tuple[Term, Hit], ...] = ()
    phrases: tuple[Term, ...] = ()
    # How much it says of each concept that has it in a phrase, without the rest of the phrase.
    leanings: tuple[tuple[str, float], ...] = ()


class Grammar:
    """A language's stemmer and function words. Any language works, if less well without a folder."""

    def __init__(self, code: str) -> None:
        known = language_file(code, "language")
        self.code, self.compounds = code, bool(known.get("compounds"))
        self.links = tuple(known.get("links", "").split())
        self.stop, self.common, self.bodies, self.breakdowns = (
            frozenset(words(known.get(name, ""))) for name in ("stop_words", "catalogue_words", "bodies", "breakdowns")
        )
        self.name_words = frozenset(words(known.get("name_words", "")))
        self.column_words = frozenset(words(known.get("column_words", ""))) | self.name_words | self.common | self.stop
        # "Gesundheitsamt" names a body in one word.
        self.body_endings = tuple(self.bodies - self.common) if self.compounds else ()
        try:
            self._stem_words = Stemmer.Stemmer(code, 0).stemWords
        except KeyError:
            self._stem_words = list

    def stems(self, written: list[str]) -> list[str]:
        """Of words in lower case."""
        return _folded(self._stem_words(written))


grammar = cache(Grammar)


class Lexicon:
    """Only an index of the terms' words is built at first, so that tagging one small file stays quick."""

    def __init__(self, code: str, entries: Iterable[Entry]) -> None:
        self.grammar = grammar(code)
        self._entries: list[Entry] = [*entries, *((NEUTRAL, form, "hint") for form in sorted(self.grammar.common))]
        self._written = _lower_words([text for _, text, _ in self._entries])
        uses = defaultdict(list)
        for number, spellings in enumerate(self._written):
            for written in spellings:
                uses[written].append(number)
        spellings = list(uses)
        self._forms = dict(zip(spellings, _folded(spellings), strict=True))
        # By folded word, the numbers of the entries that have it.
        self._uses: dict[str, list[int]] = {}
        self._by_stem: dict[str, list[str]] = {}
        for form, numbers, stem in zip(self._forms.values(), uses.values(), self.grammar.stems(spellings), strict=True):
            self._uses[form] = self._uses[form] + numbers if form in self._uses else numbers
            self._by_stem.setdefault(stem, []).append(form)
        self._term, self._terms = cache(self._read_term), cache(self._terms_with)
        self._hits = lru_cache(_CACHED_WORDS)(self._find_hits)
        self.word = lru_cache(_CACHED_WORDS)(self._word)

    def _read_term(self, number: int) -> tuple[Term, str]:
        """With its rarest word."""
        concept, text, kind = self._entries[number]
        forms = tuple(map(self._forms.__getitem__, self._written[number]))
        telling = tuple(filterfalse(self.grammar.stop.__contains__, forms))
        if not (0 < len(telling) <= _LONGEST_TERM or (text.isupper() and len(forms) == 1)):
            return Term(concept, text, kind, ()), ""
        rarest = (telling or forms)[0]
        for form in telling[1:]:
            if len(self._uses[form]) < len(self._uses[rarest]):
                rarest = form
        forms = telling if len(telling) > 1 else forms
        return Term(concept, text, kind, tuple(dict.fromkeys(forms)) if len(forms) > 1 else forms), rarest

    def _terms_with(self, form: str) -> tuple[list[Term], list[Term], dict[str, float]]:
        """The terms that are this word, the phrases whose rarest word it is, and its share in each concept's terms."""
        single, phrases = [], []
        shares: dict[str, float] = {}
        for term, rarest in map(self._term, dict.fromkeys(self._uses[form])):
            if form in term.forms:
                shares[term.concept] = shares.get(term.concept, 0) + 1 / len(term.forms)
                if len(term.forms) == 1:
                    single.append(term)
                elif form == rarest:
                    phrases.append(term)
        return single, phrases, shares

    def has(self, form: str) -> bool:
        return form in self._uses

    @cached_property
    def _by_root(self) -> dict[str, list[str]]:
        roots = defaultdict(list)
        for form in self._uses:
            if len(form) >= _ROOT:
                roots[form[:_ROOT]].append(form)
        return roots

    def _word(self, written: str) -> Word:
        folded, known = fold(written), self.grammar
        stop = folded in known.stop and not (written.isupper() and len(written) > 2 and folded in self._uses)
        common = folded in known.common or folded.isdigit() or len(folded) < 2
        body = not common and folded.endswith(known.body_endings) and folded not in known.bodies
        stem, hits = self._hits(written.lower(), folded, stop)
        if stop or not hits:
            return Word(folded, stem, stop, common, body, hits)
        terms, phrases, broad = [], [], False
        for hit in hits.values():
            single, anchored, _ = self._terms(hit.form)
            phrases += anchored
            for term in single:
                capitals = hit.way in ("same", "inflected") and written[:2].isupper()
                if capitals or not term.text.rstrip("s").isupper():
                    way = hit.way
                elif hit.way == "same":
                    way = "lower-case" if len(folded) < 5 else "derived"
                else:
                    continue
                way = "commonplace" if common and term.concept else way
                broad |= term.kind == "broad" and FITS[way] >= FITS["inflected"]
                terms.append((term, Hit(hit.form, way, hit.start, hit.end)))
        if broad:
            terms = [(term, hit) for term, hit in terms if FITS[hit.way] >= FITS["inflected"]]
        leanings = () if common or broad else self._leanings(hits.values())
        return Word(folded, stem, stop, common, body, hits, tuple(terms), tuple(phrases), leanings)

    def _find_hits(self, lower: str, folded: str, stop: bool) -> tuple[str, dict[str, Hit]]:
        """A word's stem, and the closest hit of each term's word in it."""
        stems = self.grammar.stems([lower] if lower == folded else [lower, folded])
        if stop or len(folded) < 3 or len(folded) > _LONGEST_WORD or folded.isdigit():
            return stems[0], {folded: Hit(folded, "same", 0, len(folded))} if folded in self._uses else {}
        hits: dict[str, Hit] = {}
        for hit in (*self._wholes(folded, stems), *self._parts(folded, stems[0])):
            if hit.form not in hits or FITS[hit.way] > FITS[hits[hit.form].way]:
                hits[hit.form] = hit
        return stems[0], hits

    def _wholes(self, folded: str, stems: list[str]) -> Iterator[Hit]:
        size = len(folded)
        if folded in self._uses:
            yield Hit(folded, "same", 0, size)
        for stem in dict.fromkeys([*stems, folded]):
            for form in self._by_stem.get(stem, ()):
                ending = max(size, len(form)) - max(_shared(folded, form), len(stem) - 1)
                if len(stem) > 2 or ending < 2:
                    yield Hit(form, "inflected" if ending <= 2 else "derived" if ending <= 4 else "akin", 0, size)
        # Too little of the two is the same unless this much is.
        start = folded[: max(size - 5, (size + 4) // 2)]
        for form in self._by_root.get(folded[:_ROOT], ()):
            if form == folded or not form.startswith(start):
                continue
            shared = _shared(folded, form)
            ending = max(size, len(form)) - shared
            if ending <= min(shared - 3, 5):
                yield Hit(form, "derived" if ending <= 2 and shared > 6 else "akin", 0, size)

    def _parts(self, folded: str, stem: str) -> Iterator[Hit]:
        """The words of a compound, or of a column name that runs them together."""
        size, compounds = len(folded), self.grammar.compounds
        if not compounds and folded in self._uses:
            return
        for cut in range(3, size - 2) if compounds else range(4, size - 3):
            if not (front := self._known_front(folded[:cut])) and not compounds:
                continue
            back = self._known(folded[cut:]) or self._known(stem[cut:])
            if front and back:
                yield from (Hit(form, "modifier" if compounds else "part", 0, cut) for form in front)
                yield from (Hit(form, "head" if compounds else "part", cut, size) for form in back)
            elif compounds:
                yield from _loose(front, 0, cut)
                yield from _loose(back, cut, size)
            if compounds:
                for end in range(cut + 5, size - 2):
                    if (middle := folded[cut:end]) in self._uses or middle in self._by_stem:
                        yield from _loose(self._known(middle), cut, end, 6)

    def _known(self, letters: str) -> list[str]:
        if not (letters in self._uses or letters in self._by_stem) or len(letters) < 3 or letters in self.grammar.stop:
            return []
        found = self._by_stem.get(letters, []) if len(letters) > 3 else []
        found = [form for form in found if len(form) - len(letters) <= 2]
        return [letters, *found] if letters in self._uses else found

    def _known_front(self, letters: str) -> list[str]:
        found = self._known(letters)
        if letters.endswith(links := self.grammar.links):
            found += [form for link in links if letters.endswith(link) for form in self._known(letters[: -len(link)])]
        return found

    def _leanings(self, hits: Iterable[Hit]) -> tuple[tuple[str, float], ...]:
        shares: dict[str, float] = defaultdict(float)
        for hit in hits:
            if (fit := FITS[hit.way]) >= FITS["derived"]:
                if len(own := self._terms(hit.form)[2]) > _MOST_SHARING:
                    return ()
                for concept, share in own.items():
                    shares[concept] += fit * share
        if len(shares) > _MOST_SHARING:
            return ()
        total = sum(shares.values()) + 0.5
        return tuple([(concept, share / total) for concept, share in shares.items() if concept != NEUTRAL])


def _lower_words(texts: list[str]) -> list[list[str]]:
    return [
        text.split() if text.islower() and text.replace(" ", "").isalpha() else list(map(str.lower, split_words(text)))
        for text in texts
    ]


def _folded(written: list[str]) -> list[str]:
    return fold("\n".join(written)).split("\n") if written else []


def _shared(first: str, second: str) -> int:
    """How many letters both begin with."""
    if second.startswith(first) or first.startswith(second):
        return min(len(first), len(second))
    at = 0
    while first[at] == second[at]:
        at += 1
    return at


def _loose(forms: list[str], start: int, end: int, enough: int = 5) -> Iterator[Hit]:
    """A part whose other parts are unknown. The shorter it is, the likelier that it is there by chance."""
    for form in forms:
        if (size := min(end - start, len(form))) >= enough - 1:
            yield Hit(form, "part" if size >= enough else "fragment", start, end)
