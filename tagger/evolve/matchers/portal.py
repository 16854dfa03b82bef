"""Teaching a portal's duplicate matcher: what to ask curators next, and retuning it from their answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np
from sqlalchemy.engine import Connection

from tagger.evolve.engine import Settings, evolve
from tagger.evolve.matchers.genomes import Matchers
from tagger.evolve.matchers.labels import PairLabels, Score, fitness
from tagger.evolve.matchers.tuning import tune_matcher
from tagger.links.duplicate_matcher import compare, duplicate_matcher
from tagger.links.duplicates import COMPARABLE
from tagger.links.matching.linkage import Candidates
from tagger.links.matching.matcher import Matcher, matcher_text
from tagger.store.links.committee import REMEMBERED, committee_basis, save_committee
from tagger.store.links.duplicate_questions import ListedPair, answered_pairs
from tagger.store.model_versions import current_version

FEWEST_ANSWERS = 10
_MOST_ANSWERS = 5000
# Small enough to evolve afresh after each answer, so that the population has always seen the last answer.
_COMMITTEE = Settings(population=30, generations=4, newcomers=0)
_MUTATIONS = 4


@dataclass(frozen=True)
class Retuning:
    answers: int
    # On the answers held out.
    before: Score
    after: Score
    # The new settings, or None if they did no better than those in use.
    matcher: str | None


def evolve_committee(db: Connection, rng: Random) -> None:
    """Store the matchers whose disagreement chooses the next questions."""
    basis = committee_basis(db)
    start = duplicate_matcher(current_version(db).matcher)
    save_committee(db, basis, [matcher_text(each) for each in _committee(start, answered_pairs(db, REMEMBERED), rng)])


def _committee(start: Matcher, answers: Sequence[tuple[ListedPair, bool]], rng: Random) -> list[Matcher]:
    """Variations on the settings in use, evolved to fit the answers."""
    comparators = {
        field: [each.comparator for each in start.properties if each.field == field] for field in start.fields
    }
    species = Matchers(comparators)
    founders = [start] * _COMMITTEE.population
    for _ in range(_MUTATIONS):
        founders = [species.mutate(each, rng) for each in founders]
    if not answers:
        return founders
    compared = compare([(pair.left.listing, pair.right.listing) for pair, _ in answers])
    answered = Candidates(compared, compared.left, compared.right, np.ones(len(answers)))
    goal = partial(fitness, answered, PairLabels.of(np.array([same for _, same in answers])))
    return evolve(species, goal, _COMMITTEE, rng, founders).genomes


def retune_duplicates(db: Connection, rng: Random) -> Retuning | None:
    """Evolve the settings in use towards curators' answers on public datasets. None if there are too few."""
    answers = [
        each for each in answered_pairs(db, _MOST_ANSWERS) if not (each[0].left.private or each[0].right.private)
    ]
    if len(answers) < FEWEST_ANSWERS:
        return None
    start = duplicate_matcher(current_version(db).matcher)
    records = [(pair.left.listing.record(), pair.right.listing.record()) for pair, _ in answers]
    tuning = tune_matcher(records, [same for _, same in answers], rng, start, choices=COMPARABLE)
    text = None if tuning.matcher == start else matcher_text(tuning.matcher)
    return Retuning(len(answers), tuning.before or tuning.after, tuning.after, text)
