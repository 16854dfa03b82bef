"""Trains subjects.graph for terms and for keywords, and topic-choice.graph, on portals' catalogues."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tagger.bayes.classifier.inference import Classifier
from tagger.bayes.classifier.training import Training, train
from tagger.bayes.language.parser import read_graph
from tagger.bayes.network.cases import Case
from tagger.errors import AutotagError
from tagger.shipped import GRAPHS
from tagger.tagging.dataset_text import DatasetText
from tagger.tagging.listing import ListedDataset
from tagger.tagging.model import Model
from tagger.tagging.results import Claim
from tagger.tagging.subjects.indexer import APPLIES, DOES_NOT_APPLY, Observation, Observer
from tagger.tagging.subjects.keywords import KeywordObserver, learn_keywords
from tagger.tagging.topics.inference import observe_topics

FEWEST_DATASETS = 50
# Each portal's keywords are learnt from these shares of its datasets, and tried on the next quarter.
_LEARNT_SHARES = (0.25, 0.5, 0.75)
_PARTIAL_WEIGHT = 0.4
# A dataset with more keywords than this, or a portal with more datasets, counts for no more.
_USUAL_KEYWORDS, _USUAL_DATASETS = 6, 400


@dataclass(frozen=True)
class Example:
    text: DatasetText
    # The concepts that apply, and those of them that the dataset is mainly about.
    fair: Collection[str]
    main: Collection[str] = ()
    portal: str = ""
    weight: float = 1.0


@dataclass(frozen=True)
class SubjectTraining:
    # By the name of the model's part.
    classifiers: dict[str, Classifier]
    # Of subjects and of topics: precision, and the share of datasets given a right one, cross-validated by portal.
    figures: dict[str, tuple[float, float]]


def train_subjects(
    datasets: Sequence[ListedDataset],
    model: Model,
    *,
    sample: bool = True,
    seed: int = 0,
    report: Callable[[str], object] = lambda stage: None,
) -> SubjectTraining:
    """The network for keywords is trained too if enough datasets have keywords."""
    known, rng = model.vocabulary, np.random.default_rng(seed)
    labelled = [each for each in datasets if each.subjects is not None]
    if unknown := {key for each in labelled for key in (*(each.subjects or ()), *(each.also or ()))} - {
        *known.subjects
    }:
        raise AutotagError(f"{min(unknown)!r} is not a subject.")
    if len(labelled) < FEWEST_DATASETS:
        raise AutotagError(f"Training needs {FEWEST_DATASETS} datasets with `subjects`, and there are {len(labelled)}.")

    def trained(graph: str, cases: Sequence[Case]) -> Training:
        return train(read_graph(GRAPHS / graph), cases, rng=rng, sample=sample, report=report)

    examples = subject_examples(labelled)
    texts = [each.text for each in examples]
    seen = Observer.of_subjects(known).observe(texts)
    subjects = trained("subjects.graph", candidate_cases(examples, seen))
    claims = held_out_claims(subjects, seen)

    topics_of = [{str(known.subjects[key].topic) for key in each.fair} for each in examples]
    topical = [replace(each, fair=topics, main=topics) for each, topics in zip(examples, topics_of, strict=True)]
    chosen = observe_topics(model.topics, known, texts, seen, claims)
    choice = trained("topic-choice.graph", candidate_cases(topical, chosen))

    whole = len(labelled)
    classifiers = {"subjects": subjects.classifier, "topic-choice": choice.classifier}
    figures = {
        "subjects": figures_of(examples[:whole], claims, subjects.classifier),
        "topics": figures_of(topical[:whole], held_out_claims(choice, chosen), choice.classifier),
    }
    if sum(bool(each.keywords) for each in datasets) >= 4 * FEWEST_DATASETS:
        classifiers["keywords"] = trained("subjects.graph", list(_keyword_cases(datasets))).classifier
    return SubjectTraining(classifiers, figures)


def subject_examples(datasets: Sequence[ListedDataset]) -> list[Example]:
    """Each dataset without its keywords, in order. Then with them, with its title alone, and as a bare table."""
    whole, partial = [], []
    for each in datasets:
        text, main = each.as_text(), each.subjects or ()
        example = Example(
            replace(text, keywords=()), {*main, *(each.also or ())}, main, each.portal or each.publisher or ""
        )
        whole.append(example)
        others = [text] if text.keywords else []
        others += [DatasetText(text.title, language=text.language)] if text.description else []
        others += [DatasetText(columns=text.columns)] if text.columns else []
        partial += [replace(example, text=other, weight=_PARTIAL_WEIGHT) for other in others]
    return [*whole, *partial]


def candidate_cases(examples: Sequence[Example], observations: Sequence[Observation]) -> list[Case]:
    return [
        Case(
            each.evidence,
            APPLIES if each.concept in example.fair else DOES_NOT_APPLY,
            example.portal,
            None,
            example.weight,
        )
        for example, seen in zip(examples, observations, strict=True)
        for each in seen.candidates
    ]


def held_out_claims(training: Training, observations: Sequence[Observation]) -> list[list[Claim]]:
    chances = iter(training.held_out[:, training.classifier.classes.index(APPLIES)].tolist())
    claims = ([Claim(each.concept, next(chances)) for each in seen.candidates] for seen in observations)
    return [sorted(each, key=lambda claim: -claim.probability) for each in claims]


def figures_of(examples: Sequence[Example], claims: Sequence[Sequence[Claim]], by: Classifier) -> tuple[float, float]:
    right, found = [], []
    for example, candidates in zip(examples, claims, strict=False):
        published = {each.id for each in candidates if each.probability >= by.network.threshold}
        right += [key in example.fair for key in published]
        found += [not published.isdisjoint(example.main)] if example.main else []
    return sum(right) / max(len(right), 1), sum(found) / max(len(found), 1)


def _keyword_cases(datasets: Sequence[ListedDataset]) -> Iterator[Case]:
    """What each portal's older datasets say of its newer ones."""
    by_portal = defaultdict(list)
    for each in sorted((each for each in datasets if each.keywords), key=lambda each: str(each.issued or "")):
        by_portal[each.portal or ""].append(each.as_text())
    for portal, texts in by_portal.items():
        evened = min(1, _USUAL_DATASETS / len(texts))
        for share in _LEARNT_SHARES:
            cut = int(share * len(texts))
            keywords, newer = learn_keywords(texts[:cut]), texts[cut : cut + len(texts) // 4]
            spellings = {each.casefold(): each for each in keywords.spellings}
            fair = [{spellings[k] for k in map(str.casefold, text.keywords) if k in spellings} for text in newer]
            examples = [
                Example(text, own, portal=portal, weight=min(1, _USUAL_KEYWORDS / len(own)) * evened)
                for text, own in zip(newer, fair, strict=True)
                if own
            ]
            yield from candidate_cases(examples, KeywordObserver(keywords).observe([each.text for each in examples]))
