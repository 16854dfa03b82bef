"""What datasets are about: their subjects and topics, and what a portal's keywords and rules add to them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from tagger.languages import language_code
from tagger.tagging.dataset_text import DatasetText
from tagger.tagging.model import Model
from tagger.tagging.results import Claim
from tagger.tagging.rules import Rule, apply_rules
from tagger.tagging.subjects.indexer import Observer, weigh
from tagger.tagging.subjects.matching import sentences
from tagger.tagging.topics.inference import MOST_TOPICS, main_topics, observe_topics
from tagger.tagging.vocabulary import KEYWORD, Vocabulary
from tagger.text import words

if TYPE_CHECKING:
    from tagger.tagging.subjects.keywords import KeywordObserver, PortalKeywords

Answer = TypeVar("Answer")

MOST_SUBJECTS, MOST_DOUBTFUL, MOST_KEYWORDS = 4, 3, 12
# A subject that is not published is worth a curator's look from this probability.
DOUBTFUL = 0.3
# A keyword is put on a dataset unasked only if it is this sure. Less sure ones are for an editor to choose from.
SURE_KEYWORD = 0.75
_FAINTEST_KEYWORD = 0.08
# The share of a dataset's true keywords that are among its candidates.
_CONSIDERED = 0.8
_BATCH = 256


@dataclass(frozen=True)
class About:
    """Each is surest first."""

    subjects: tuple[Claim, ...]
    doubtful: tuple[Claim, ...]
    topics: tuple[Claim, ...]
    # Each with the chance that it is the main one, however small.
    likeliest_topics: tuple[Claim, ...]
    # That of its title, or else of whatever it has.
    language: str


class Indexer:
    """Holds a model's vocabularies. Each, and each of its languages, is loaded when first needed."""

    def __init__(
        self,
        model: Model,
        vocabulary: Vocabulary | None = None,
        *,
        rules: Sequence[Rule] = (),
        language: str = "",
        keywords: "PortalKeywords | None" = None,
    ) -> None:
        """`language` is the likeliest for a dataset that states none. `keywords` take the place of the model's."""
        self.model, self.vocabulary = model, vocabulary or model.vocabulary
        self._rules, self._language, self._keywords = rules, language_code(language), keywords
        self._off = {key for key, subject in self.vocabulary.subjects.items() if subject.off}
        self._subjects = Observer.of_subjects(self.vocabulary)
        self._thesaurus = Observer.of_thesaurus(self.vocabulary)

    def claims(self, datasets: Sequence[DatasetText]) -> list[tuple[Claim, ...]]:
        """All that a portal keeps of each dataset. Doubtful subjects have the origin "guess"."""
        found = []
        answers = self.about(datasets), self.concepts(datasets), self.keywords(datasets)
        for dataset, about, concepts, keywords in zip(datasets, *answers, strict=True):
            subjects = (*about.subjects, *concepts)
            said = [*dataset.keywords, *(self.vocabulary.label(each.id, about.language) for each in subjects)]
            sure = [each for each in lacking(keywords, said) if each.probability >= SURE_KEYWORD][:MOST_SUBJECTS]
            found.append(
                (
                    *subjects,
                    *(replace(each, id=KEYWORD + each.id) for each in sure),
                    *(replace(each, origin="guess") for each in about.doubtful),
                    *about.topics,
                    *apply_rules(self._rules, dataset.tags, [dataset.title, dataset.description, *dataset.columns]),
                )
            )
        return found

    def about(self, datasets: Sequence[DatasetText]) -> list[About]:
        """In the shipped subjects and those that a portal has added."""
        return self._in_batches(self._about, datasets)

    def concepts(self, datasets: Sequence[DatasetText]) -> list[tuple[Claim, ...]]:
        """What would be published of the vocabulary's thesaurus."""
        return self._in_batches(self._concepts, datasets) if self.vocabulary.thesaurus else [()] * len(datasets)

    def keywords(self, datasets: Sequence[DatasetText]) -> list[tuple[Claim, ...]]:
        """The portal's keywords that fit best, if they have been learnt. A claim's id is the keyword."""
        return self._in_batches(self._fitting_keywords, datasets) if self._keyword_observer else [()] * len(datasets)

    def _in_batches(
        self, infer: Callable[[Sequence[DatasetText]], Iterator[Answer]], datasets: Sequence[DatasetText]
    ) -> list[Answer]:
        if self._language:
            datasets = [replace(each, likely_language=self._language) for each in datasets]
        return [each for start in range(0, len(datasets), _BATCH) for each in infer(datasets[start : start + _BATCH])]

    def _without_boilerplate(self, datasets: Sequence[DatasetText]) -> Sequence[DatasetText]:
        if not (boilerplate := self.model.boilerplate):
            return datasets
        kept = ((part for part in sentences(each.description) if part not in boilerplate) for each in datasets)
        return [replace(each, description="\n".join(parts)) for each, parts in zip(datasets, kept, strict=True)]

    def _about(self, datasets: Sequence[DatasetText]) -> Iterator[About]:
        model, known = self.model, self.vocabulary
        datasets = self._without_boilerplate(datasets)
        observations = self._subjects.observe(datasets)
        candidates = weigh(model.subjects, observations, DOUBTFUL)
        chosen = observe_topics(model.topics, known, datasets, observations, candidates)
        weighed = weigh(model.topic_choice, chosen, DOUBTFUL)
        for seen, claims, likeliest in zip(chosen, candidates, weighed, strict=True):
            claims = [each for each in claims if each.id not in self._off]
            subjects = _sure(claims, model.subjects.network.threshold)
            doubtful = _sure(claims[len(subjects) :], DOUBTFUL)[:MOST_DOUBTFUL]
            # A subject is listed under its topic, so that topic is published too.
            implied = {known.subjects[each.id].topic for each in subjects}
            sure = _sure(likeliest, model.topic_choice.network.threshold)[:MOST_TOPICS]
            topics = tuple(each for each in likeliest if each in sure or each.id in implied)
            language = next((each.language for each in seen.passages.values()), "")
            yield About(subjects, doubtful, topics, main_topics(likeliest, seen.candidates), language)

    def _concepts(self, datasets: Sequence[DatasetText]) -> Iterator[tuple[Claim, ...]]:
        threshold = self.model.subjects.network.threshold
        for claims in weigh(
            self.model.subjects, self._thesaurus.observe(self._without_boilerplate(datasets)), threshold
        ):
            yield _sure([each for each in claims if each.id not in self._off], threshold)

    @cached_property
    def _keyword_observer(self) -> "KeywordObserver | None":
        if not (self._keywords or self.model.portal_keywords.is_file()):
            return None
        from tagger.tagging.subjects.keywords import KeywordObserver, PortalKeywords

        return KeywordObserver(self._keywords or PortalKeywords.load(self.model.portal_keywords))

    def _fitting_keywords(self, datasets: Sequence[DatasetText]) -> Iterator[tuple[Claim, ...]]:
        observer = self._keyword_observer
        assert observer
        for claims in weigh(self.model.keywords, observer.observe(datasets), _FAINTEST_KEYWORD):
            claims = [each for each in claims if KEYWORD + each.id not in self._off]
            # One that most datasets have is easy to guess, and must not crowd out the others.
            telling = _best_set([each for each in claims if not observer.is_usual(each.id)])
            yield tuple(c for c in claims if c in telling or (observer.is_usual(c.id) and c.probability >= 0.5))


def lacking(keywords: Sequence[Claim], present: Sequence[str]) -> list[Claim]:
    """Those that are not there already, in any case or punctuation."""
    spelt = {tuple(words(each)) for each in present}
    return [each for each in keywords if tuple(words(each.id)) not in spelt]


def _sure(claims: Sequence[Claim], threshold: float) -> tuple[Claim, ...]:
    return tuple(each for each in claims[:MOST_SUBJECTS] if each.probability >= threshold)


def _best_set(claims: Sequence[Claim]) -> Sequence[Claim]:
    """As many of the surest as give the highest expected F1."""
    right = np.cumsum([each.probability for each in claims])
    size = int(np.argmax(right / (np.arange(1, len(claims) + 1) + right[-1] / _CONSIDERED))) + 1 if claims else 0
    return [each for each in claims[: min(size, MOST_KEYWORDS)] if each.probability >= _FAINTEST_KEYWORD]
