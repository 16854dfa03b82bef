"""Bringing stored results up to date with the stored files and verdicts. Workers and web processes both do this."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy.engine import Connection, Row

from tagger.review.corrections import corrected_claims, corrected_column, rejected_tags, topics_following_subjects
from tagger.review.questions import worth
from tagger.review.reach import verdicts_by_column
from tagger.review.verdicts import Verdict, column_keys
from tagger.store import schema
from tagger.store.column_questions import kind_of
from tagger.store.files import StoredFile, load_files
from tagger.store.saving import OpenQuestion, Result, save_results
from tagger.store.verdicts import series_verdicts, verdicts_on
from tagger.tagging.description import completed, describe_table, summarise, with_claims
from tagger.tagging.records import Dataset, Summary, TaggedResource
from tagger.tagging.results import Claim
from tagger.tagging.vocabulary import Vocabulary

# Lets other software change a dataset's summary before curators have their say.
Amend = Callable[[Dataset, Sequence[TaggedResource], Summary], Summary]
Infer = Callable[[Sequence[tuple[Dataset, Summary]]], list[tuple[Claim, ...]]]

_QUESTIONS_A_DATASET = 10


@dataclass(frozen=True)
class Describer:
    vocabulary: Vocabulary
    amend: Amend | None = None
    # Without a model, a dataset keeps the topics that were last inferred for it.
    infer: Infer | None = None
    model_id: str | None = None

    def refresh(self, db: Connection, ids: Collection[str]) -> None:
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
        for verdict in verdicts_on(db, ids):
            own[verdict.dataset_id, verdict.subject.kind].append(verdict)
        shared = _series_verdicts_by_publisher(db, {row.publisher for row in rows})

        drafts = []
        for row in rows:
            others = shared[row.publisher]
            resources, questions = self._judge(row.record, states[row.id], files, own[row.id, "column"], others)
            summary = summarise(
                [t for each in resources for t in each.tables], self.vocabulary, rejected_tags(own[row.id, "tag"])
            )
            drafts.append(
                Result(row.record, resources, row.inferred or (), summary, questions, self.model_id or row.model)
            )
        if self.infer:
            inferred = self.infer([(draft.record, draft.summary) for draft in drafts])
            drafts = [replace(draft, inferred=claims) for draft, claims in zip(drafts, inferred, strict=True)]
        results = [self._complete(draft, own[draft.record.id, "tag"]) for draft in drafts]
        save_results(db, results, {row.id: row.digest for row in rows})

    def _complete(self, draft: Result, verdicts: Sequence[Verdict]) -> Result:
        summary = completed(draft.summary, draft.inferred, self.vocabulary)
        if self.amend:
            summary = self.amend(draft.record, draft.resources, summary)
        summary = completed(summary, (), self.vocabulary)
        claims = corrected_claims(summary.claims, verdicts)
        claims = topics_following_subjects(summary.claims, claims, rejected_tags(verdicts), self.vocabulary)
        return replace(draft, summary=with_claims(summary, claims, self.vocabulary))

    def _judge(
        self,
        record: Dataset,
        states: Sequence[Row],
        files: Mapping[str, StoredFile],
        own: Sequence[Verdict],
        others: Mapping[str, Sequence[Verdict]],
    ) -> tuple[tuple[TaggedResource, ...], tuple[OpenQuestion, ...]]:
        """Each resource's tables with verdicts applied, and the columns still worth asking about."""
        places = [
            (position, number, observed, file.tagged[number])
            for position, state in enumerate(states)
            if (file := files.get(state.content_hash))
            for number, observed in enumerate(file.observed)
        ]
        layouts = [column_keys(columns) for *_, columns in places]
        verdicts = verdicts_by_column(layouts, own, others)
        tables = defaultdict(list)
        questions: dict[str, OpenQuestion] = {}
        for at, (position, number, observed, columns) in enumerate(places):
            judged, released = list(columns), set()
            for place, (key, column) in enumerate(zip(layouts[at], columns, strict=True)):
                if said := verdicts.get((at, key)):
                    judged[place] = corrected_column(column, said, self.vocabulary)
                    if any(verdict.accepted and verdict.dataset_id == record.id for verdict in said):
                        released.add(column.index)
                elif (value := worth(column)) > 0:
                    like = kind_of(column)
                    questions.setdefault(like, OpenQuestion(position, number, column.index, key, like, value))
            tables[position].append(describe_table(observed, judged, self.vocabulary, released))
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


def _series_verdicts_by_publisher(db: Connection, publishers: set[str]) -> dict[str, dict[str, list[Verdict]]]:
    found: dict[str, dict[str, list[Verdict]]] = {publisher: {} for publisher in publishers}
    for verdict in series_verdicts(db, publishers):
        for publisher in publishers if verdict.portal_wide else [verdict.publisher]:
            found[publisher].setdefault(verdict.subject.key, []).append(verdict)
    return found
