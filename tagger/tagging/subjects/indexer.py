"""Gives datasets the concepts of a vocabulary, each with its probability and the words that gave it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from tagger.bayes.classifier.inference import Classifier
from tagger.languages import language_file
from tagger.messages import Message, Quote
from tagger.tagging.columns import claim_figures
from tagger.tagging.dataset_text import DatasetText
from tagger.tagging.results import Claim
from tagger.tagging.subjects.evidence import (
    Candidate,
    Passage,
    observe_terms,
    read_passages,
    term_candidates,
)
from tagger.tagging.subjects.lexicon import NEUTRAL, Entry, Lexicon, grammar
from tagger.tagging.subjects.matching import Match
from tagger.tagging.vocabulary import Vocabulary, listed_terms
from tagger.text import words

APPLIES, DOES_NOT_APPLY = "true", "false"
CANDIDATES = 8
_FAINTEST, _SOUND = 0.05, 0.2
_MOST_QUOTES = 3


@dataclass(frozen=True)
class Observation:
    """A dataset's candidates, best first, and the matches of terms that name whole topics."""

    passages: Mapping[str, Passage]
    candidates: Sequence[Candidate]
    topics: Mapping[str, Candidate]


class Observer:
    """Finds a vocabulary's candidates. Each language's terms are read when a dataset first needs them."""

    def __init__(self, entries: Callable[[str], Iterable[Entry]], vocabulary: Vocabulary | None = None) -> None:
        self.lexicon = cache(lambda code: Lexicon(code, entries(code)))
        self._vocabulary = vocabulary or Vocabulary()

    @classmethod
    def of_subjects(cls, vocabulary: Vocabulary) -> "Observer":
        return cls(lambda code: _subject_entries(vocabulary, code), vocabulary)

    @classmethod
    def of_thesaurus(cls, vocabulary: Vocabulary) -> "Observer":
        return cls(lambda code: _thesaurus_entries(vocabulary, code))

    def observe(self, datasets: Sequence[DatasetText]) -> list[Observation]:
        return list(map(self._observe, [read_passages(dataset, self.lexicon) for dataset in datasets]))

    def _observe(self, passages: Mapping[str, Passage]) -> Observation:
        found = term_candidates(passages)
        topics = {topic: found.pop(topic) for topic in self._vocabulary.topics if topic in found}
        ranked = sorted(found.values(), key=lambda each: (-each.score, each.concept))
        candidates = [each for each in ranked[:CANDIDATES] if each.score >= _FAINTEST]
        # With no whole term to show for it, a subject would be a guess.
        if not any(weight >= _SOUND for each in candidates for found in each.matches.values() for weight, _ in found):
            candidates = []
        observe_terms(candidates, passages, self.topic_of)
        for candidate in candidates:
            named = topics.get(self.topic_of(candidate.concept) or "")
            candidate.evidence.update(_identities(candidate, candidates), topic_terms=named.score if named else 0.0)
        return Observation(passages, candidates, topics)

    def topic_of(self, concept: str) -> str | None:
        subject = self._vocabulary.subjects.get(concept)
        return subject.topic if subject else None


def _subject_entries(vocabulary: Vocabulary, code: str) -> Iterable[Entry]:
    """A subject that is switched off keeps its terms, so that its words are not taken for some other subject's."""
    wordings = language_file(code, "subjects")
    for key, subject in vocabulary.subjects.items():
        if key in vocabulary.thesaurus or key in vocabulary.tags:
            continue
        wording = wordings.get(key, {})
        label = subject.labels.get(code) or wording.get("label") or ("" if wording else subject.label)
        terms = dict.fromkeys([label, *listed_terms(wording.get("terms", "")), *subject.terms.get(code, ())])
        yield from [(key, text, "term") for text in terms]
        hints = [*listed_terms(wording.get("hints", "")), *subject.hints.get(code, ())]
        yield from [(key, text, "hint") for text in hints if text not in terms]
    known = language_file(code, "language")
    for key, wording in known.get("topics", {}).items():
        yield from ((key, text, "broad") for text in listed_terms(wording["terms"]) if key in vocabulary.topics)
    yield from ((NEUTRAL, text, "term") for text in listed_terms(known.get("idioms", "")))


def _thesaurus_entries(vocabulary: Vocabulary, code: str) -> Iterable[Entry]:
    """A concept with no label in the language still has its main one, which may be a name or a loan word."""
    common = grammar(code).common
    for iri in vocabulary.thesaurus:
        concept = vocabulary.subject(iri)
        assert concept
        for text in (concept.labels.get(code, concept.label), *concept.terms.get(code, ()), *concept.terms.get("", ())):
            # "Cranes (birds)" may be another kind of crane.
            bare, qualified, _ = text.partition(" (")
            weak = qualified or common.issuperset(words(bare))
            yield (iri, bare, "hint" if weak else "term")
        yield from ((iri, text, "hint") for text in concept.hints.get(code, ()))


def _identities(candidate: Candidate, candidates: Sequence[Candidate]) -> dict[str, tuple[str, ...]]:
    """The nodes through which labels and verdicts teach which subjects and terms to trust."""
    terms = {f"{candidate.concept} {' '.join(each[0][1].term.forms)}" for each in candidate.matches.values()}
    rivals = [each for each in candidates[:3] if each is not candidate and each.score > 0.5 * candidate.score]
    standing = "leads" if candidate is candidates[0] else "trails"
    first_field = next(iter(candidate.matches), "none")
    return {
        "subject": (candidate.concept, f"{candidate.concept} {standing}", f"{candidate.concept} {first_field}"),
        "term": tuple(sorted(terms)),
        "rivals": tuple(f"{candidate.concept} {each.concept}" for each in rivals),
    }


def weigh(classifier: Classifier, observations: Sequence[Observation], explained: float) -> list[list[Claim]]:
    """Each dataset's candidates, surest first. Those that are less likely than `explained` are given no reasons."""
    evidence = [candidate.evidence for each in observations for candidate in each.candidates]
    if not evidence:
        return [[] for _ in observations]
    draws = classifier.predict(evidence).draws[:, :, classifier.classes.index(APPLIES)]
    figures = iter(claim_figures(draws, draws.mean(axis=1)))
    found = []
    for each in observations:
        claims = [
            Claim(candidate.concept, mean, (low, high), reasons(candidate, each.passages) if mean >= explained else ())
            for candidate, (mean, low, high) in zip(each.candidates, figures, strict=False)
        ]
        found.append(sorted(claims, key=lambda claim: -claim.probability))
    return found


def reasons(candidate: Candidate, passages: Mapping[str, Passage]) -> tuple[Message, ...]:
    """The publisher's own words, under the first field that has them."""
    said: set[str] = set()
    found = []
    for name, passage in passages.items():
        matches = candidate.matches.get(name, [])
        quotes = [_quote(name, passage, match) for weight, match in matches if weight >= 0.3 * matches[0][0]][:12]
        if not candidate.matches and name in candidate.leanings:
            quotes = [token.written for token in passage.tokens if candidate.concept in dict(token.word.leanings)]
        spaced = {f" {quote.casefold()} ": Quote(quote) for quote in quotes}
        # Not "Spending" beside "Spending over 500".
        inner = {key for key in spaced for other in spaced if key != other and key in other}
        fresh = {key: quote for key, quote in spaced.items() if key not in said and key not in inner}
        said.update(spaced)
        if fresh:
            found.append(field_reason(name, tuple(fresh.values())[:_MOST_QUOTES]))
    return (*found, *candidate.reasons)


def _quote(name: str, passage: Passage, match: Match) -> str:
    if name not in ("title", "description"):
        return passage.parts[passage.tokens[match.first].clause]
    return " ".join(token.written for token in passage.tokens[match.first : match.hits[-1][0] + 1])


def field_reason(name: str, words: tuple[Quote, ...]) -> Message:
    if name == "title":
        return Message("its title says {words}", words=words)
    if name == "description":
        return Message("its description says {words}", words=words)
    if name == "keywords":
        return Message("its keywords say {words}", words=words)
    if name == "columns":
        return Message("its column names say {words}", words=words)
    return Message("its values include {words}", words=words)
