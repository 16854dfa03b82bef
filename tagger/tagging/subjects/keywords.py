"""A portal's own keywords as a vocabulary: each is its own term, and the datasets that have it are its examples."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import msgspec
import numpy as np
from scipy import sparse

from tagger.errors import AutotagError
from tagger.formats import check_version
from tagger.messages import Message
from tagger.tagging.dataset_text import DatasetText
from tagger.tagging.subjects.evidence import Candidate, Passage, observe_terms, read_passages, term_candidates
from tagger.tagging.subjects.examples import FEATURES, Examples, Neighbourhood, feature_row, hashed, stacked
from tagger.tagging.subjects.indexer import Observation, Observer

VERSION = 1
FEWEST_USES = 2
_LONGEST_KEYWORD = 100
# Candidates come from a dataset's neighbours, from its words, and from its publisher's habits.
_FROM_EXAMPLES, _FROM_TERMS, _FROM_HABIT = 16, 10, 5
# A term counts as found from this strength.
_FOUND = 0.3
# The habit of a publisher, or of the portal, is that of its last datasets: this many back, one counts for half.
_HABIT_HALF_LIFE, _FASHION_HALF_LIFE = 15, 100


@dataclass(frozen=True, eq=False)
class PortalKeywords:
    spellings: Sequence[str]
    examples: Examples
    # For each keyword: the examples whose text has it, and how many of those were given it.
    found: np.ndarray
    found_and_given: np.ndarray

    def save(self, path: Path) -> None:
        features, concepts = self.examples.features, self.examples.concepts
        with path.open("wb") as file:
            np.savez(
                file,
                version=VERSION,
                spellings=np.frombuffer(msgspec.json.encode(self.spellings), np.uint8),
                weights=features.data.astype(np.float16),
                features=features.indices,
                feature_ends=features.indptr,
                keywords=concepts.indices,
                keyword_ends=concepts.indptr,
                ids=self.examples.ids,
                publishers=self.examples.publishers,
                found=self.found,
                found_and_given=self.found_and_given,
            )

    @classmethod
    def load(cls, path: Path) -> "PortalKeywords":
        try:
            with np.load(path) as arrays:
                check_version(path, int(arrays["version"]), VERSION)
                spellings = msgspec.json.decode(arrays["spellings"].tobytes(), type=list[str])
                ids, keywords = arrays["ids"], arrays["keywords"]
                cells = arrays["weights"].astype(np.float32), arrays["features"], arrays["feature_ends"]
                given = np.ones(len(keywords), np.float32), keywords, arrays["keyword_ends"]
                matrices = (
                    sparse.csr_array(cells, (len(ids), FEATURES)),
                    sparse.csr_array(given, (len(ids), len(spellings))),
                )
                examples = Examples(*matrices, ids, arrays["publishers"])
                return cls(spellings, examples, arrays["found"], arrays["found_and_given"])
        except (OSError, EOFError, ValueError, KeyError, BadZipFile, msgspec.DecodeError) as error:
            raise AutotagError(f"{path} is not a whole file of keywords: {error}") from error


def learn_keywords(datasets: Sequence[DatasetText]) -> PortalKeywords:
    """From datasets in order, oldest first. A keyword that only one of them has is left out."""
    spelt: dict[str, Counter[str]] = defaultdict(Counter)
    for dataset in datasets:
        for key, spelling in _keyed(dataset.keywords).items():
            spelt[key][spelling] += 1
    kept = sorted(key for key, counts in spelt.items() if counts.total() >= FEWEST_USES)
    numbers = {key: number for number, key in enumerate(kept)}
    spellings = [spelt[key].most_common(1)[0][0] for key in kept]
    lexicon = _term_observer(spellings).lexicon
    found, found_and_given = np.zeros((2, len(kept)), np.int32)
    examples = [each for each in datasets if each.keywords]
    features, given = [], []
    for dataset in examples:
        passages = read_passages(_without_keywords(dataset), lexicon)
        own = [numbers[key] for key in _keyed(dataset.keywords) if key in numbers]
        for spelling, candidate in term_candidates(passages, leanings=False).items():
            if candidate.score >= _FOUND:
                number = numbers[spelling.casefold()]
                found[number] += 1
                found_and_given[number] += number in own
        features.append(feature_row(dataset, passages))
        given.append((own, [1.0] * len(own)))
    known = Examples(stacked(features, FEATURES), stacked(given, len(kept)), *_hashes(examples))
    return PortalKeywords(spellings, known, found, found_and_given)


class KeywordObserver:
    """Finds the keywords that a dataset may deserve. A candidate's concept is the keyword as most often spelt."""

    def __init__(self, keywords: PortalKeywords) -> None:
        self._keywords = keywords
        self._lexicon = _term_observer(keywords.spellings).lexicon
        self._numbers = {spelling: number for number, spelling in enumerate(keywords.spellings)}
        self._uses = np.bincount(keywords.examples.concepts.indices, minlength=len(self._numbers))
        self._habits: dict[int, dict[int, float]] = {}

    def observe(self, datasets: Sequence[DatasetText]) -> list[Observation]:
        passages = [read_passages(_without_keywords(each), self._lexicon) for each in datasets]
        features = stacked(map(feature_row, datasets, passages), FEATURES)
        around = self._keywords.examples.neighbourhoods(features, *_hashes(datasets))
        return list(map(self._observe, datasets, passages, around))

    def is_usual(self, keyword: str) -> bool:
        return bool(2 * self._uses[self._numbers[keyword]] > len(self._keywords.examples.publishers))

    def _observe(self, dataset: DatasetText, passages: Mapping[str, Passage], near: Neighbourhood) -> Observation:
        spellings, habit = self._keywords.spellings, self._habit(dataset.publisher)
        found = term_candidates(passages)
        places = {number: place for place, number in enumerate(near.concepts.tolist())}
        by_examples = near.concepts[np.argsort(-near.estimates - near.votes, kind="stable")[:_FROM_EXAMPLES]].tolist()
        by_terms = sorted(found, key=lambda key: (-found[key].score * self._trust[self._numbers[key]], key))
        chosen = [*by_examples, *map(self._numbers.__getitem__, by_terms[:_FROM_TERMS]), *list(habit)[:_FROM_HABIT]]
        candidates = [found.get(spellings[number]) or Candidate(spellings[number]) for number in dict.fromkeys(chosen)]
        candidates.sort(key=lambda each: -each.score)
        observe_terms(candidates, passages, lambda concept: None)
        best, likest = float(near.estimates.max(initial=0)), float(near.likenesses.max(initial=0))
        figures = np.column_stack([near.estimates, near.votes, near.likenesses]).tolist()
        for candidate in candidates:
            number = self._numbers[candidate.concept]
            estimate, votes, likeness = figures[places[number]] if number in places else (0.0, 0.0, 0.0)
            evidence = candidate.evidence
            evidence.update(estimate=estimate, votes=votes, likeness=likeness, likeness_lag=likest - likeness)
            evidence.update(estimate_share=estimate / (best + 0.1), uses=float(self._uses[number]))
            evidence["fashion"] = self._fashion.get(number, 0.0)
            if habit:
                evidence["habit"] = habit.get(number, 0.0)
            if candidate.score >= _FOUND:
                evidence.update(trust=self._trust[number], estimate_if_found=estimate)
            else:
                evidence["need_of_term"] = self._need[number]
            if votes > 0.2 or not candidate.matches:
                usual = habit.get(number, 0) > max(votes, 0.3)
                why = Message("its publisher often uses it") if usual else Message("like datasets have it")
                candidate.reasons = (why,)
        return Observation(passages, candidates, {})

    @cached_property
    def _trust(self) -> list[float]:
        """How often a keyword is given where the text has it."""
        known = self._keywords
        usual = (known.found_and_given.sum() + 1) / (known.found.sum() + 2)
        return ((known.found_and_given + 1.5 * usual) / (known.found + 1.5)).tolist()

    @cached_property
    def _need(self) -> list[float]:
        """How often the text has a keyword where it is given."""
        return ((self._keywords.found_and_given + 0.5) / (self._uses + 1)).tolist()

    @cached_property
    def _fashion(self) -> dict[int, float]:
        return self._recent_shares(np.arange(len(self._keywords.examples.publishers)), _FASHION_HALF_LIFE)

    def _habit(self, publisher: str) -> dict[int, float]:
        key = hashed(publisher)
        if key not in self._habits:
            theirs = np.flatnonzero(self._keywords.examples.publishers == key)
            if not (key and len(theirs)):
                return {}
            self._habits[key] = self._recent_shares(theirs, _HABIT_HALF_LIFE)
        return self._habits[key]

    def _recent_shares(self, examples: np.ndarray, half_life: int) -> dict[int, float]:
        """The share of these examples that has each keyword, commonest first."""
        examples = examples[-10 * half_life :]
        weights = 0.5 ** (np.arange(len(examples))[::-1] / half_life)
        shares = weights @ self._keywords.examples.concepts[examples] / (weights.sum() + 0.5)
        order = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
        return dict(zip(order.tolist(), shares[order].tolist(), strict=True))


def _term_observer(spellings: Sequence[str]) -> Observer:
    return Observer(lambda code: ((spelling, spelling, "term") for spelling in spellings))


def _keyed(keywords: Iterable[str]) -> dict[str, str]:
    return {each.casefold(): each for each in keywords if each.strip() and len(each) <= _LONGEST_KEYWORD}


def _without_keywords(dataset: DatasetText) -> DatasetText:
    return replace(dataset, keywords=(), values=())


def _hashes(datasets: Sequence[DatasetText]) -> tuple[np.ndarray, np.ndarray]:
    """Of their ids, and of their publishers."""
    ids, publishers = [hashed(each.id) for each in datasets], [hashed(each.publisher) for each in datasets]
    return np.array(ids, np.uint32), np.array(publishers, np.uint32)
