"""Finds a vocabulary's terms in a title, a description, column names or values."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from msgspec import Struct

from tagger.tagging.subjects.lexicon import FITS, NEUTRAL, Hit, Lexicon, Term, Word
from tagger.text import split_words

# Places between two clauses, so that no phrase spans them.
_BREAK = 4
# A phrase may have this many other words inside it.
_SLACK = 2
_BODY_NAME = 2
_MOST_COMPARED = 5000
_CLAUSE_END = re.compile(r"[.;:!?|]\s|\n")
_MARKUP = re.compile(r"https?://\S+|www\.\S+|@\S+|<[^<>]*>|&#?\w+;|\{\{\w*\}\}")

# What a match's weight is multiplied by.
HINT, SCATTERED, PHRASE, INSIDE_LONGER, IN_A_NAME, BREAKDOWN = 0.4, 0.65, 1.2, 0.3, 0.5, 0.65


class Token(Struct, frozen=True):
    written: str
    word: Word
    clause: int
    # Counts telling words only, so "rate of crime" is as close together as "crime rate".
    place: int
    # Part of the name of a public body or a place.
    naming: bool
    # Follows "by", and so says how the figures are split rather than what they count.
    breakdown: bool


@dataclass(slots=True)
class Match:
    term: Term
    way: str
    # Each word of the term, with the number of the token that it was found in.
    hits: tuple[tuple[int, Hit], ...]
    fit: float
    inside_longer: bool = False
    naming: bool = False
    breakdown: bool = False
    # How many concepts the same words stand for as well.
    senses: int = 1

    @property
    def first(self) -> int:
        return self.hits[0][0]

    @property
    def weight(self) -> float:
        weight = self.fit * (PHRASE if len(self.hits) > 1 else 1) / self.senses**0.5
        weight *= (HINT if self.term.kind == "hint" else 1) * (BREAKDOWN if self.breakdown else 1)
        return weight * (INSIDE_LONGER if self.inside_longer else 1) * (IN_A_NAME if self.naming else 1)


def without_markup(text: str) -> str:
    """Nor links."""
    return _MARKUP.sub(" ", text)


def clauses(text: str) -> list[str]:
    return _CLAUSE_END.split(without_markup(text))


def sentences(description: str) -> list[str]:
    """In a form in which they can be compared."""
    return [" ".join(clause.split()).rstrip(".") for clause in clauses(description[:_MOST_COMPARED])]


def tokenise(lexicon: Lexicon, parts: Iterable[str], most: int) -> list[Token]:
    tokens: list[Token] = []
    place, known = 0, lexicon.grammar
    for clause, part in enumerate(parts):
        body, breakdown = -1, False
        for written in split_words(part):
            word = lexicon.word(written)
            # "Department of Health" and "City of Reading" are names, and "city parks" is not.
            linked = known.compounds or len(tokens) - body > 1
            naming = body >= 0 and linked and written[0].isupper() and place - tokens[body].place <= _BODY_NAME
            if not (naming or word.stop):
                body = -1
            if word.folded in known.bodies and written[0].isupper():
                body = len(tokens)
            tokens.append(Token(written, word, clause, place, naming or word.body, breakdown))
            breakdown = breakdown or word.folded in known.breakdowns
            place += not word.stop
        place += _BREAK
        if len(tokens) >= most:
            break
    return tokens[:most]


def find_terms(lexicon: Lexicon, tokens: list[Token]) -> list[Match]:
    """In the order of the text."""
    matches = []
    found = defaultdict(list)
    for number, token in enumerate(tokens):
        for form in token.word.hits:
            found[form].append(number)
    for number, token in enumerate(tokens):
        for term, hit in token.word.terms:
            matches.append(Match(term, hit.way, ((number, hit),), FITS[hit.way]))
        if token.word.phrases:
            matches += _phrases(tokens, number, found)
        if lexicon.grammar.compounds and number and tokens[number - 1].place == token.place - 1:
            matches += _split_compounds(lexicon, tokens, number)
    _compare(matches)
    matches = [match for match in matches if match.term.concept != NEUTRAL]
    for match in matches:
        match.naming = all(tokens[number].naming for number, _ in match.hits)
        match.breakdown = tokens[match.first].breakdown
    return matches


def _phrases(tokens: list[Token], number: int, found: Mapping[str, list[int]]) -> Iterator[Match]:
    """`found` has the tokens in which each term's word was found."""
    here = tokens[number]
    for term in here.word.phrases:
        if term.forms[0] not in found or not all(map(found.__contains__, term.forms)):
            continue
        nearest = [_nearest(found[form], number) for form in term.forms]
        places = [tokens[other].place for other in nearest]
        slack = max(places) - min(places) + 1 - len({tokens[at].place for at in nearest if not tokens[at].word.stop})
        hits = [(other, tokens[other].word.hits[form]) for other, form in zip(nearest, term.forms, strict=True)]
        if slack <= _SLACK and len({(other, hit.start) for other, hit in hits}) == len(hits):
            fit = min(FITS[hit.way] for _, hit in hits)
            tight = slack <= 0 and places == sorted(places)
            yield Match(
                term, "phrase" if tight else "scattered", tuple(sorted(hits)), fit * (1 if tight else SCATTERED)
            )


def _nearest(numbers: list[int], number: int) -> int:
    at = bisect_left(numbers, number)
    later = at < len(numbers) and (at == 0 or numbers[at] - number < number - numbers[at - 1])
    return numbers[at] if later else numbers[at - 1]


def _split_compounds(lexicon: Lexicon, tokens: list[Token], number: int) -> Iterator[Match]:
    """A compound that was written with a hyphen or a space."""
    first, second = tokens[number - 1].word, tokens[number].word
    if lexicon.has(joined := first.folded + second.folded):
        hits = tuple((at, Hit(joined, "same", 0, len(tokens[at].word.folded))) for at in (number - 1, number))
        yield from (Match(term, "phrase", hits, 1.0) for term, hit in lexicon.word(joined).terms if hit.way == "same")


def _compare(matches: list[Match]) -> None:
    """Where terms claim the same letters, the longer or closer one has them: "car park" is not about parks."""
    claims: dict[int, list[tuple[Match, Hit]]] = defaultdict(list)
    for match in matches:
        for number, hit in match.hits:
            claims[number].append((match, hit))
    for sharing in claims.values():
        if len(sharing) == 1:
            continue
        rivals = [(each, hit, each.fit**0.5 * sum(h.end - h.start for _, h in each.hits)) for each, hit in sharing]
        for match, hit, claim in rivals:
            senses = {match.term.concept}
            for other, theirs, their_claim in rivals:
                if other.term.concept in senses or theirs.start >= hit.end - 1 or hit.start >= theirs.end - 1:
                    continue
                if other.way == "scattered" and match.fit > other.fit:
                    continue
                if their_claim > 1.12 * claim or (other.term.kind, match.term.kind, their_claim) == (
                    "broad",
                    "hint",
                    claim,
                ):
                    match.inside_longer = True
                elif their_claim * 1.12 >= claim and other.term.kind >= match.term.kind:
                    senses.add(other.term.concept)
            match.senses = max(match.senses, len(senses))
