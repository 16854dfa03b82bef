"""The few concepts that a dataset may be about, and what graphs/subjects.graph sees of each."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from msgspec.structs import replace

from tagger.bayes.network.cases import Value
from tagger.languages import ENGLISH
from tagger.messages import Message
from tagger.tagging.dataset_text import DatasetText
from tagger.tagging.subjects.detection import EXPECTED, OVERRULES, detect_language
from tagger.tagging.subjects.lexicon import Lexicon
from tagger.tagging.subjects.matching import Match, Token, clauses, find_terms, tokenise

# A description says what it is about first, and then goes on to methods and disclaimers.
MOST_WORDS = {"title": 50, "description": 160, "keywords": 60, "columns": 200, "values": 200}
_MOST_CHARACTERS = 2000
_MOST_COLUMNS, _COLUMN_PLACES, _LAG = 80, 12, 8
# Part of an id, such as "en5g", whose letters and digits could spell a term by chance.
_CODE = re.compile(r"\b(?=[a-z\d]{4,12}\b)[a-z\d]*(?:[a-z]\d{1,3}[a-z]|\d[a-z]{1,3}\d)[a-z\d]*")
# The number of telling words after which a word counts for half.
_HALF_AT = {"title": 14, "description": 18, "keywords": 100, "columns": 200, "values": 1000}
_FIELD_WEIGHTS = {"title": 1.0, "description": 0.55, "keywords": 0.35, "columns": 0.5, "values": 0.25}
# The share by which columns and values gain weight where the title and the description point to nothing.
_TABLE_ALONE = 1.3
_FAINTEST_LEANING, _FEW_SUBJECTS = 0.12, 5
_LEANING, _AGAIN, _FURTHER_TERM, _FURTHER_COLUMN, _VALUE = 0.4, 0.2, 0.5, 0.9, 0.7


@dataclass(frozen=True)
class Passage:
    """One field of a dataset, as one language's terms see it."""

    language: str
    parts: Sequence[str]
    tokens: list[Token]
    matches: list[Match]


@dataclass(slots=True)
class Candidate:
    concept: str
    # By field: how strongly its terms are there, their matches with the heaviest first, and stray words of its phrases.
    strengths: dict[str, float] = field(default_factory=dict)
    matches: dict[str, list[tuple[float, Match]]] = field(default_factory=dict)
    leanings: dict[str, float] = field(default_factory=dict)
    score: float = 0.0
    evidence: dict[str, Value] = field(default_factory=dict)
    # Beside its terms.
    reasons: tuple[Message, ...] = ()


def read_passages(dataset: DatasetText, lexicon_of: Callable[[str], Lexicon]) -> dict[str, Passage]:
    """By field. A title may be in another language than the one stated, and a table in another than its title."""
    parts = {
        "title": clauses(_CODE.sub(" ", dataset.title[:_MOST_CHARACTERS])),
        "description": clauses(dataset.description[:_MOST_CHARACTERS]),
        "keywords": [keyword[:100] for keyword in dataset.keywords[:40]],
        "columns": [name[:200] for name in dataset.columns[:_MOST_COLUMNS]],
        "values": [value[:80] for value in dataset.values],
    }
    # English is what a catalogue is set to when nobody has set it, so that says nothing.
    expected = dataset.language or dataset.likely_language.replace(ENGLISH, "")
    lead = OVERRULES if dataset.language else EXPECTED
    said = [*parts["title"], *parts["description"][:3]]
    language = detect_language(said if dataset.title else [*said, *parts["columns"], *parts["values"]], expected, lead)
    passages, main = {}, language
    for name, texts in parts.items():
        if any(texts):
            if name != "values" and (dataset.title or dataset.description):
                language = detect_language(texts[:30], main, EXPECTED if name == "columns" else OVERRULES)
            lexicon = lexicon_of(language)
            tokens = tokenise(lexicon, texts, MOST_WORDS[name])
            if name == "columns":
                tokens = _telling_columns(tokens, lexicon)
            matches = find_terms(lexicon, tokens)
            # "Export 2023" is as good as no title.
            if any(len(each.hits) > 1 for each in matches) or not all(t.word.stop or t.word.common for t in tokens):
                passages[name] = Passage(language, texts, tokens, matches)
    return passages


def _telling_columns(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    """Without those that any table may have. The first, and any like "Library name", say what a row is, and lead."""
    known, kept = lexicon.grammar, []
    for _, group in groupby(tokens, lambda token: token.clause):
        column = list(group)
        folded = {token.word.folded for token in column if not token.written.isdigit()}
        if not known.column_words.issuperset(folded):
            kept.append((column[0].clause > 0 and known.name_words.isdisjoint(folded), column))
    kept.sort(key=lambda each: each[0])
    return [
        replace(token, place=_COLUMN_PLACES * (number + _LAG * lags) + min(token.place - column[0].place, 6))
        for number, (lags, column) in enumerate(kept)
        for token in column
    ]


def term_candidates(passages: Mapping[str, Passage], *, leanings: bool = True) -> dict[str, Candidate]:
    """Every concept that has a term, or a word of one, in the dataset."""
    found: dict[str, Candidate] = {}
    described = 1.0
    for name, passage in passages.items():
        weight = _FIELD_WEIGHTS[name]
        if name == "columns" or (name == "values" and "columns" not in passages):
            described = min(max((each.score for each in found.values()), default=0.0), 1)
        weight *= 1 + _TABLE_ALONE * (1 - described)
        by_concept: dict[str, list[tuple[float, Match]]] = defaultdict(list)
        for match in passage.matches:
            earliness = 1 / (1 + passage.tokens[match.first].place / _HALF_AT[name])
            by_concept[match.term.concept].append((match.weight * earliness, match))
        # Values that point to many subjects, such as the names of departments, are about none of them.
        spread = max(len(by_concept) / _FEW_SUBJECTS, 1) if name == "values" else 1
        for concept, matches in by_concept.items():
            matches.sort(key=lambda each: -each[0])
            candidate = found.get(concept) or found.setdefault(concept, Candidate(concept))
            candidate.matches[name] = matches
            candidate.strengths[name] = (
                _strength(matches, _FURTHER_COLUMN if name == "columns" else _FURTHER_TERM) / spread
            )
            candidate.score += weight * candidate.strengths[name]
        if leanings and name != "values":
            for concept, leaning in _leanings(passage, _HALF_AT[name]).items():
                if concept not in found and weight * leaning < _FAINTEST_LEANING:
                    continue
                candidate = found.get(concept) or found.setdefault(concept, Candidate(concept))
                candidate.leanings[name] = leaning
                candidate.score += _LEANING * weight * min(leaning, 1)
    return found


def _strength(matches: Sequence[tuple[float, Match]], further: float) -> float:
    """The heaviest match, and less for each further one: least if it is the same term again."""
    total, share, terms = 0.0, 1.0, set()
    tokens: set[int] = set()
    for weight, match in matches:
        if match.first not in tokens:
            total += weight * share * (_AGAIN / further if match.term in terms else 1)
            share = further if share == 1 else share * 0.8
            terms.add(match.term)
            tokens.update(number for number, _ in match.hits)
    return total


def _leanings(passage: Passage, half_at: float) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    seen = set()
    for token in passage.tokens:
        if token.word.leanings and not token.naming and token.word.stem not in seen:
            seen.add(token.word.stem)
            earliness = 1 / (1 + token.place / half_at)
            for concept, share in token.word.leanings:
                totals[concept] += share * earliness
    return totals


def observe_terms(
    candidates: Sequence[Candidate], passages: Mapping[str, Passage], topic_of: Callable[[str], str | None]
) -> None:
    """Fill in the nodes that come from terms. The candidates are in order, best first."""
    title = passages["title"].tokens if "title" in passages else []
    telling = sum(not (token.word.stop or token.word.common) for token in title)
    strengths = {
        name: sorted([0.0, 0.0, *(each.strengths.get(name, 0.0) for each in candidates)])[-2:]
        for name in passages.keys() & {"title", "description"}
    }
    total = 0.2 + sum(each.score for each in candidates)
    by_topic: dict[str, float] = defaultdict(float)
    for each in candidates:
        by_topic[topic_of(each.concept) or each.concept] += each.score
    for rank, candidate in enumerate(candidates):
        rival = candidates[rank == 0].score if len(candidates) > 1 else 0.0
        evidence = candidate.evidence
        evidence.update(score=candidate.score, lead=candidate.score - rival, rank=float(rank))
        evidence["share"] = candidate.score / total
        evidence["topic_share"] = by_topic[topic_of(candidate.concept) or candidate.concept] / total
        for name in passages:
            evidence[f"in_{name}"] = candidate.strengths.get(name, 0.0)
        if "values" in passages:
            # No labelled dataset has values, so they are weighed as column names are.
            in_values = _VALUE * candidate.strengths.get("values", 0.0)
            evidence["in_columns"] = candidate.strengths.get("columns", 0.0) + in_values
        for name in strengths:
            evidence[f"{name}_leaning"] = candidate.leanings.get(name, 0.0)
            own, (second, first) = candidate.strengths.get(name, 0.0), strengths[name]
            evidence[f"{name}_lead"] = own - (second if own == first else first)
        fields = (name.replace("values", "columns") for name, each in candidate.strengths.items() if each > 0.15)
        evidence["fields"] = "+".join(dict.fromkeys(fields)) or "none"
        evidence["matches"] = tuple(_traits(candidate, passages))
        evidence["terms"] = float(len({m.term for each in candidate.matches.values() for w, m in each if w > 0.1}))
        if "title" in candidate.matches:
            covered = {at for _, match in candidate.matches["title"] for at, _ in match.hits}
            evidence["title_share"] = len(covered) / max(telling, len(covered))


def _traits(candidate: Candidate, passages: Mapping[str, Passage]) -> Iterator[str]:
    """What kind of match is the heaviest in each field."""
    for name, ((_, match), *_) in candidate.matches.items():
        yield f"{name} {match.term.kind}"
        yield f"{name} {match.way}"
        tokens = passages[name].tokens
        traits = {
            "inside longer": match.inside_longer,
            "in a name": match.naming,
            "breakdown": match.breakdown,
            "ambiguous": match.senses > 1,
            "short": sum(map(len, match.term.forms)) < 5,
            "long": sum(map(len, match.term.forms)) > 10,
            "first": all(each.word.stop or each.word.common for each in tokens[: match.first]),
        }
        if name == "columns":
            traits["first"] = tokens[match.first].place < _LAG * _COLUMN_PLACES
            traits["alone"] = len({tokens[each.first].clause for _, each in candidate.matches[name]}) == 1
        yield from (f"{name} {trait}" for trait, holds in traits.items() if holds)
