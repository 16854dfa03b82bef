"""Infers datasets' topics, from their subjects and from the network of topics.graph together."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from tagger.bayes.classifier.inference import Classifier, Prediction
from tagger.bayes.classifier.reasons import Term, heaviest_terms
from tagger.messages import Message, Quote
from tagger.tagging.columns import SUREST
from tagger.tagging.dataset_text import DatasetText
from tagger.tagging.results import Claim
from tagger.tagging.subjects.evidence import Candidate
from tagger.tagging.subjects.indexer import Observation, field_reason
from tagger.tagging.topics.evidence import topic_evidence
from tagger.tagging.vocabulary import Vocabulary

NO_TOPIC = "none"
LIKELIEST = 5
MOST_TOPICS = 3
# The words of topics.graph are quoted from this probability.
_EXPLAINED = 0.3
# Stands in for the probability of a topic that topics.graph does not have, and keeps it from ruling any out.
_UNKNOWN_TOPIC, _LEAST_BY_WORDS = 0.15, 0.02
_WORDS_WEIGHT, _NAME_WEIGHT = 0.7, 0.5
_FIELDS = {"title_words": "title", "description_words": "description", "column_words": "columns"}


def observe_topics(
    classifier: Classifier,
    vocabulary: Vocabulary,
    datasets: Sequence[DatasetText],
    observations: Sequence[Observation],
    subjects: Sequence[Sequence[Claim]],
) -> list[Observation]:
    """Each dataset's likeliest topics as candidates for topic-choice.graph, given all its candidate subjects."""
    pairs = zip(datasets, observations, strict=True)
    datasets = [each if "title" in seen.passages else replace(each, title="") for each, seen in pairs]
    prediction = classifier.predict(list(map(topic_evidence, datasets)))
    topics = list(dict.fromkeys(name for name in (*vocabulary.topics, *classifier.classes) if name != NO_TOPIC))
    chosen = []
    for chances, seen, claims in zip(prediction.probabilities.tolist(), observations, subjects, strict=True):
        by_words = dict(zip(classifier.classes, chances, strict=True))
        chosen.append(Observation(seen.passages, _candidates(topics, by_words, seen, claims, vocabulary), {}))
    _quote_words(classifier, prediction, chosen)
    return chosen


def main_topics(claims: Sequence[Claim], candidates: Sequence[Candidate]) -> tuple[Claim, ...]:
    """From the chance that each topic applies to the chance that it is the main one, which topics.graph knows best."""
    by_words = {each.concept: each.evidence.get("by_words", _UNKNOWN_TOPIC) for each in candidates}
    factors = [cast(float, by_words[claim.id]) + _LEAST_BY_WORDS for claim in claims]
    total = sum(claim.probability * factor for claim, factor in zip(claims, factors, strict=True))
    total += _UNKNOWN_TOPIC * math.prod(1 - claim.probability for claim in claims)
    scaled = []
    for claim, factor in zip(claims, factors, strict=True):
        low, mean, high = (
            min(each * factor / total, SUREST) for each in sorted([claim.probability, *(claim.interval or ())])
        )
        scaled.append(Claim(claim.id, mean, (low, high), claim.reasons))
    return tuple(sorted(scaled, key=lambda claim: -claim.probability))


def _candidates(
    topics: Sequence[str], by_words: Mapping[str, float], seen: Observation, claims: Sequence[Claim], known: Vocabulary
) -> list[Candidate]:
    doubts, surest, terms = dict.fromkeys(topics, 1.0), dict.fromkeys(topics, 0.0), dict.fromkeys(topics, 0.0)
    reasons: dict[str, tuple[Message, ...]] = {}
    scores = {each.concept: each.score for each in seen.candidates}
    for claim in claims:
        if (topic := known.subjects[claim.id].topic) and topic in doubts:
            doubts[topic] *= 1 - claim.probability
            surest[topic] = max(surest[topic], claim.probability)
            terms[topic] += scores[claim.id]
            reasons.setdefault(topic, claim.reasons)
    named = {topic: each.score for topic, each in seen.topics.items()}
    pooled = {
        topic: 1 - doubts[topic] + _WORDS_WEIGHT * by_words.get(topic, 0) + _NAME_WEIGHT * min(named.get(topic, 0), 1)
        for topic in topics
    }
    all_terms = sum(terms.values()) + sum(named.values()) + 0.2
    likeliest = sorted(topics, key=lambda topic: -pooled[topic])[:LIKELIEST]
    candidates = []
    for topic in likeliest:
        candidate = Candidate(topic, score=pooled[topic], reasons=reasons.get(topic, ()))
        if topic in named and not candidate.reasons:
            candidate.matches = seen.topics[topic].matches
        candidate.evidence.update(
            by_subjects=1 - doubts[topic],
            subjects_lead=_lead(surest, topic, likeliest),
            by_name=named.get(topic, 0.0),
            term_share=(terms[topic] + named.get(topic, 0)) / all_terms,
            pooled=pooled[topic],
            pooled_lead=_lead(pooled, topic, likeliest),
        )
        if topic in by_words:
            candidate.evidence.update(by_words=by_words[topic], words_lead=_lead(by_words, topic, likeliest))
        candidates.append(candidate)
    return candidates


def _lead(figures: Mapping[str, float], topic: str, topics: Sequence[str]) -> float:
    return figures[topic] - max([0, *[figures.get(other, 0) for other in topics if other != topic]])


def _quote_words(classifier: Classifier, prediction: Prediction, chosen: Sequence[Observation]) -> None:
    """Give topics.graph's first choice that network's reasons, where no subject or term gave it any."""
    first = np.argmax(prediction.probabilities * [name != NO_TOPIC for name in classifier.classes], axis=1)
    unexplained = [
        (case, candidate)
        for case, each in enumerate(chosen)
        for candidate in each.candidates
        if candidate.concept == classifier.classes[first[case]]
        and prediction.probabilities[case, first[case]] >= _EXPLAINED
        and not (candidate.reasons or candidate.matches)
    ]
    terms = heaviest_terms(classifier, prediction, first) if unexplained else []
    for case, candidate in unexplained:
        candidate.reasons = _reasons(terms[case], prediction.evidence[case])


def _reasons(terms: Sequence[Term], evidence: Mapping) -> tuple[Message, ...]:
    """The heaviest words, each under the first field that has it. Column tags go unsaid."""
    bags = [term.value for term in terms if term.node != "column_tags" and isinstance(term.value, tuple)]
    words = list(dict.fromkeys(word for bag in bags for word in bag if len(word) > 2))[:5]
    reasons = []
    for node, name in _FIELDS.items():
        if found := [word for word in words if word in evidence.get(node, ())]:
            reasons.append(field_reason(name, tuple(map(Quote, found))))
            words = [word for word in words if word not in found]
    return tuple(reasons)
