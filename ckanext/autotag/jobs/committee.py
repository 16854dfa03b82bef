"""The job that evolves the committee which chooses the review page's questions about duplicates."""

from random import Random

from ckanext.autotag.database import engine
from tagger.evolve.matchers.portal import evolve_committee
from tagger.store.links.committee import committee_is_current


def renew_committee() -> None:
    with engine().begin() as db:
        if not committee_is_current(db):
            evolve_committee(db, Random(0))
