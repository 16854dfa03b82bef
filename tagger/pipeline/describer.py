"""Bringing stored results up to date with the stored files and verdicts. Workers and web processes both do this."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy.engine import Connection, Row

from tagger.coverage.places.clues import Setting
from tagger.review.corrections import (
    column_corrections,
    corrected_claims,
    rejected_tags,
    rejects_time,
    topics_following_subjects,
)
from tagger.review.questions import worth
from tagger.review.reach import verdicts_by_column
from tagger.review.tables import corrected_columns, ever_described_people, with_publications
from tagger.review.verdicts import Verdict, by_precedence, column_keys, place_of
from tagger.store import schema
from tagger.store.column_questions import kind_of
from tagger.store.countries import save_countries, usual_country
from tagger.store.files import StoredFile, load_files
from tagger.store.saving import OpenQuestion, Result, save_results
from tagger.store.verdicts import series_verdicts, verdicts_on
from tagger.tagging.dataset_text import DatasetText, dataset_text
from tagger.tagging.description import completed, dated_by_names, describe_table, summarise, with_claims
from tagger.tagging.disclosure import held_back_tags, is_open, open_tables, public_resources, public_summary
from tagger.tagging.records import Dataset, Summary, TaggedResource
from tagger.tagging.results import Claim
from tagger.tagging.vocabulary import Vocabulary

# Lets other software change a dataset's summary before curators have their say.
Amend = Callable[[Dataset, Sequence[TaggedResource], Summary], Summary]
Infer = Callable[[Sequence[DatasetText]], list[tuple[Claim, ...]]]

_QUESTIONS_A_DATASET = 10


@dataclass(frozen=True)
class Describer:
    vocabulary: Vocabulary
    amend: Amend | None = None
    # Without a model, a dataset keeps the subjects and topics that were last inferred for it.
    infer: Infer | None = None
    model_id: str | None = None
    # Where the files are likely to be from. By default, the country that most of the datasets show.
    country: str | None = None

    def refresh(self, db: Connection, ids: Collection[str]) -> set[str]:
        """Say which of these datasets have a table that was open until now, and is held back."""
        # Locked first, so that a verdict and a worker's save never overwrite one another.
        wanted = schema.dataset.select().where(schema.dataset.c.id.in_(ids)).order_by("id")
        rows = db.execute(wanted.with_for_update(key_share=True)).all()
        states = defaultdict(list)
        for state in db.execute(
            schema.resource.select().where(schema.resource.c.dataset_id.in_(ids)).order_by("position")
        ):
            states[state.dataset_id].append(state)
        files = load_files(db, (state.content_hash for each in states.values() for state in each))
        own = defaultdict(list)
        for verdict in by_precedence(verdicts_on(db, ids)):
            own[verdict.dataset_id].append(verdict)
        shared = _series_verdicts_by_publisher(db, {row.publisher for row in rows})

        country = self.country or usual_country(db)
        drafts, withdrawn = [], set()
        for row in rows:
            verdicts = own[row.id], shared[row.publisher]
            resources, questions = self._judge(row.record, states[row.id], files, *verdicts, country)
            if not rejects_time(own[row.id], self.vocabulary):
                resources = dated_by_names(resources, row.record.title)
            before = (table for state in states[row.id] for table in state.tables or ())
            now = (table for each in resources for table in each.tables)
            if any(is_open(old) and not is_open(new) for old, new in zip(before, now, strict=False)):
                withdrawn.add(row.id)
            # What was inferred from such a table may quote it.
            kept = () if row.id in withdrawn else row.inferred or ()
            summary = public_summary(resources, self.vocabulary)
            drafts.append(Result(row.record, resources, kept, summary, questions, self.model_id or row.model))
        if self.infer:
            inferred = self.infer([self._evidence(draft, files) for draft in drafts])
            drafts = [replace(draft, inferred=claims) for draft, claims in zip(drafts, inferred, strict=True)]
        results = [self._complete(draft, own[draft.record.id]) for draft in drafts]
        save_results(db, results, {row.id: row.digest for row in rows})
        save_countries(db, {each.record.id: _countries(each, files, country) for each in results})
        return withdrawn

    def _evidence(self, draft: Result, files: Mapping[str, StoredFile]) -> DatasetText:
        tables = open_tables(draft.resources)
        all_open = len(tables) == sum(len(each.tables) for each in draft.resources)
        observed = (
            pair
            for each in draft.resources
            if each.tables and not each.resource.restricted
            for pair in zip(files[each.content_hash or ""].observed, each.tables, strict=True)
        )
        return dataset_text(draft.record, draft.summary if all_open else summarise(tables, self.vocabulary), observed)

    def _complete(self, draft: Result, own: Sequence[Verdict]) -> Result:
        summary = completed(draft.summary, draft.inferred, self.vocabulary)
        if self.amend:
            summary = self.amend(draft.record, public_resources(draft.resources), summary)
        summary = completed(summary, (), self.vocabulary)
        held_back = held_back_tags(draft.resources, self.vocabulary)
        verdicts = [v for v in own if v.subject.kind == "tag" and not (v.accepted and v.subject.value in held_back)]
        claims = corrected_claims(summary.claims, verdicts, self.vocabulary, draft.summary.column_tags)
        claims = topics_following_subjects(summary.claims, claims, rejected_tags(verdicts), self.vocabulary)
        settled = {*(verdict.subject.value for verdict in verdicts), *(claim.id for claim in claims)}
        doubtful = tuple(claim for claim in draft.inferred if claim.origin == "guess" and claim.id not in settled)
        return replace(draft, summary=replace(with_claims(summary, claims, self.vocabulary), doubtful=doubtful))

    def _judge(
        self,
        record: Dataset,
        states: Sequence[Row],
        files: Mapping[str, StoredFile],
        own: Sequence[Verdict],
        others: Mapping[str, Sequence[Verdict]],
        country: str | None,
    ) -> tuple[tuple[TaggedResource, ...], tuple[OpenQuestion, ...]]:
        """Each resource's tables with verdicts applied, and the columns still worth asking about."""
        places = [
            (position, number, observed, file.tagged[number])
            for position, state in enumerate(states)
            if (file := files.get(state.content_hash))
            for number, observed in enumerate(file.observed)
        ]
        layouts = [column_keys(columns) for *_, columns in places]
        verdicts = verdicts_by_column(layouts, column_corrections(own), others, record.title)
        tables = defaultdict(list)
        questions: dict[str, OpenQuestion] = {}
        for at, (position, number, observed, columns) in enumerate(places):
            keyed = list(zip(layouts[at], columns, strict=True))
            said = {column.index: verdicts[at, key] for key, column in keyed if (at, key) in verdicts}
            judged = corrected_columns(columns, said, self.vocabulary)
            table = describe_table(observed, judged, Setting(country, record.title))
            if said and ever_described_people(observed, columns, said, self.vocabulary):
                table = replace(table, personal=True)
            tables[position].append(with_publications(table, own))
            for (key, column), corrected in zip(keyed, judged, strict=True):
                answered = corrected != column or any(v.subject.kind == "column" for v in said.get(column.index, ()))
                if not answered and (value := worth(column)) > 0 and (like := kind_of(column)) not in questions:
                    place = place_of(key, layouts[at])
                    questions[like] = OpenQuestion(position, number, column.index, key, like, value, place)
        resources = tuple(
            TaggedResource(
                listed,
                tuple(tables[position]),
                state.failure,
                state.content_hash,
                skipped=files.get(state.content_hash, StoredFile("")).skipped,
            )
            for position, (listed, state) in enumerate(zip(record.resources, states, strict=True))
        )
        return resources, tuple(sorted(questions.values(), key=lambda each: -each.worth)[:_QUESTIONS_A_DATASET])


def _countries(result: Result, files: Mapping[str, StoredFile], assumed: str | None) -> tuple[str | None, str | None]:
    place = None if result.record.private else result.summary.coverage.place
    read = (files[each.content_hash or ""] for each in result.resources if each.content_hash in files)
    swayed = any(not clue.x or clue.projected for file in read for table in file.observed for clue in table.clues)
    return place.country if place else None, (assumed or "") if swayed else None


def _series_verdicts_by_publisher(db: Connection, publishers: set[str]) -> dict[str, dict[str, list[Verdict]]]:
    found: dict[str, dict[str, list[Verdict]]] = {publisher: {} for publisher in publishers}
    for verdict in series_verdicts(db, publishers):
        for publisher in publishers if verdict.portal_wide else [verdict.publisher]:
            found[publisher].setdefault(verdict.subject.key, []).append(verdict)
    return found
