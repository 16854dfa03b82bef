"""What a portal's public datasets teach: keywords, boilerplate, and from verdicts, new terms and which to trust."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import tomli_w

from tagger.bayes.classifier.inference import Classifier
from tagger.bayes.classifier.training import train
from tagger.bayes.network.cases import Case
from tagger.tagging.dataset_text import DatasetText
from tagger.tagging.inference import Indexer
from tagger.tagging.model import BOILERPLATE, LEARNT_TERMS, PORTAL_KEYWORDS, Model, save_model
from tagger.tagging.subjects.indexer import APPLIES, DOES_NOT_APPLY, Observer, weigh
from tagger.tagging.subjects.keywords import learn_keywords
from tagger.tagging.subjects.matching import sentences
from tagger.tagging.vocabulary import SubjectConcept, Vocabulary

# By dataset id and subject: whether the verdict that prevails accepts it.
Verdicts = Mapping[str, Mapping[str, bool]]
# By subject and language.
Terms = dict[str, dict[str, list[str]]]

FEWEST_KEYWORDED = 20
# A verdict was chosen to teach something, so it counts as this many datasets.
_VERDICT_WEIGHT = 8.0
# A word of the title becomes a term once curators have added the subject to this many datasets that have it,
# if this share of the titles that have it, and have any subject, are on that one.
_FEWEST_ADDITIONS, _AGREEMENT = 2, 0.75
_FEWEST_REPEATS, _FEWEST_TOPICS, _MOST_TITLES = 5, 3, 40
_BATCH = 500


@dataclass
class Lessons:
    keywords: int = 0
    keyworded: int = 0
    boilerplate: int = 0
    terms: Terms = field(default_factory=dict)
    # Verdicts on subjects that the model had considered, and how many it agreed with when each was held out.
    verdicts: int = 0
    right_before: int = 0
    right_after: int = 0

    def lines(self) -> Iterator[str]:
        if self.keywords:
            yield f"Learnt {self.keywords:,} keywords from {self.keyworded:,} public datasets."
        else:
            yield f"Keywords are learnt once {FEWEST_KEYWORDED} public datasets have some, and two share one."
        if self.boilerplate:
            yield f"Found {self.boilerplate:,} sentences that publishers repeat under any title, which will be ignored."
        for subject, by_language in self.terms.items():
            yield f"Learnt terms for {subject}: {', '.join(term for each in by_language.values() for term in each)}."
        if self.verdicts > 1:
            yield (
                f"Of {self.verdicts:,} verdicts on subjects, each held out, the model agreed with"
                f" {self.right_before:,} before and {self.right_after:,} after."
            )


def learn_portal(
    datasets: Sequence[DatasetText],
    verdicts: Verdicts,
    vocabulary: Vocabulary,
    out: Path,
    *,
    seed: int = 0,
    sample: bool = True,
) -> Lessons:
    """Write into a model folder what these datasets teach. They must be public, and in order, oldest first."""
    lessons, base = Lessons(), Model.load().subjects
    save_model(out)
    lessons.keyworded = sum(bool(each.keywords) for each in datasets)
    if lessons.keyworded >= FEWEST_KEYWORDED and (keywords := learn_keywords(datasets)).spellings:
        keywords.save(out / PORTAL_KEYWORDS)
        lessons.keywords = len(keywords.spellings)
    if boilerplate := _boilerplate(vocabulary, datasets):
        (out / BOILERPLATE).write_text("".join(f"{each}\n" for each in boilerplate), encoding="utf-8")
        lessons.boilerplate = len(boilerplate)
    if not (judged := [each for each in datasets if verdicts.get(each.id)]):
        return lessons

    if any(any(verdicts[each.id].values()) for each in judged):
        lessons.terms = _new_terms(base, vocabulary, datasets, verdicts)
    if lessons.terms:
        content = {"subjects": {key: {"terms": terms} for key, terms in lessons.terms.items()}}
        (out / LEARNT_TERMS).write_text(tomli_w.dumps(content), encoding="utf-8")
        learnt = {key: {code: tuple(new) for code, new in terms.items()} for key, terms in lessons.terms.items()}
        vocabulary |= Vocabulary(subjects={key: SubjectConcept(terms=terms) for key, terms in learnt.items()})

    cases = [
        Case(each.evidence, APPLIES if said[each.concept] else DOES_NOT_APPLY, dataset.id, weight=_VERDICT_WEIGHT)
        for observer in (Observer.of_subjects(vocabulary), Observer.of_thesaurus(vocabulary))
        for dataset, seen in zip(judged, observer.observe(judged), strict=True)
        for each in seen.candidates
        if each.concept in (said := verdicts[dataset.id])
    ]
    if len({case.group for case in cases}) > 1:
        training = train(base.network, cases, rng=np.random.default_rng(seed), sample=sample, base=base)
        before = base.predict([case.evidence for case in cases]).probabilities
        lessons.verdicts = len(cases)
        lessons.right_before, lessons.right_after = (_agreed(base, each, cases) for each in (before, training.held_out))
        if lessons.right_after >= lessons.right_before:
            save_model(out, parts={"subjects": training.classifier}, seed=seed)
    return lessons


def _boilerplate(vocabulary: Vocabulary, datasets: Sequence[DatasetText]) -> list[str]:
    """Sentences that stand under titles on many topics. One that a series repeats does say what it is about."""
    users = defaultdict(list)
    for dataset in datasets:
        title = replace(dataset, description="", columns=(), keywords=())
        for sentence in set(sentences(dataset.description)):
            if sentence.count(" ") >= 3:
                users[sentence].append(title)
    repeated = {sentence: each[:_MOST_TITLES] for sentence, each in users.items() if len(each) >= _FEWEST_REPEATS}
    titles = list({each.title: each for some in repeated.values() for each in some}.values())
    answers = zip(titles, Indexer(Model.load(), vocabulary).about(titles), strict=True)
    topic_of = {each.title: about.topics[0].id for each, about in answers if about.topics}
    found = []
    for sentence, some in repeated.items():
        topics = Counter(topic_of[each.title] for each in some if each.title in topic_of)
        if len(topics) >= _FEWEST_TOPICS and 2 * max(topics.values()) <= topics.total():
            found.append(sentence)
    return sorted(found)


def _agreed(classifier: Classifier, chances: np.ndarray, cases: Sequence[Case]) -> int:
    published = chances[:, classifier.classes.index(APPLIES)] >= classifier.network.threshold
    return int((published == [case.label == APPLIES for case in cases]).sum())


def _new_terms(
    classifier: Classifier, vocabulary: Vocabulary, datasets: Sequence[DatasetText], verdicts: Verdicts
) -> Terms:
    """Words of the titles to which curators had to add a subject, and which no other subject's titles much use."""
    observer = Observer.of_subjects(vocabulary)
    # By language and stem: the subjects of each dataset that has it, and the spellings where a subject was added.
    uses: dict[tuple[str, str], list[set[str]]] = defaultdict(list)
    additions: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for start in range(0, len(datasets), _BATCH):
        batch = datasets[start : start + _BATCH]
        observations = observer.observe(batch)
        for dataset, seen, claims in zip(batch, observations, weigh(classifier, observations, 1), strict=True):
            if not (title := seen.passages.get("title")):
                continue
            said = verdicts.get(dataset.id, {})
            given = {each.id for each in claims if each.probability >= classifier.network.threshold}
            accepted = {key for key, accepts in said.items() if accepts}
            telling = (t for t in title.tokens if not (t.word.stop or t.word.common or t.naming) and len(t.written) > 2)
            for stem, written in {token.word.stem: token.written for token in telling}.items():
                uses[title.language, stem] += [given - said.keys() | accepted] if given or said else []
                for subject in accepted.intersection(vocabulary.subjects) - given:
                    additions[subject, title.language, stem].append(written)
    terms: Terms = {}
    for (subject, language, stem), spellings in sorted(additions.items()):
        agreeing = [subject in subjects for subjects in uses[language, stem]]
        if len(spellings) >= _FEWEST_ADDITIONS and sum(agreeing) >= _AGREEMENT * len(agreeing):
            terms.setdefault(subject, {}).setdefault(language, []).append(min(spellings))
    return terms
