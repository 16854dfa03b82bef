"""What the page's script is given of each dataset and series, already in the report's language."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timezone
from functools import cache, lru_cache, partial
from typing import Any

from tagger.coverage.place import Place
from tagger.errors import is_not_a_table
from tagger.export.neighbourhood import neighbourhood_svg
from tagger.export.report.wording import ReportWording
from tagger.iris import safe_iri
from tagger.languages import ENGLISH
from tagger.links.cards import Link
from tagger.links.series import Member, Series
from tagger.tagging.description import name_in_url
from tagger.tagging.records import TaggedDataset, TaggedResource
from tagger.tagging.results import Claim, TaggedTable
from tagger.tagging.vocabulary import Vocabulary

Record = dict[str, Any]

# A dataset with more has them all in its RDF.
MOST_COLUMNS_SHOWN = 2000
_LETTERS_SEARCHED, _LETTERS_SHOWN = 1000, 3000


class Contents:
    def __init__(self, wording: ReportWording, vocabulary: Vocabulary) -> None:
        self._wording, self._kinds = wording, wording.link_kinds()
        # A message is its own English.
        self._worded = str if wording.locale.language == ENGLISH else lru_cache(2048)(wording)
        self._reason = lru_cache(512)(partial(wording.link_reason, vocabulary=vocabulary))
        self._sureness, self._untagged = cache(wording.sureness), cache(wording.untagged)
        self._topic = lru_cache(4096)(lambda identifier: (found := vocabulary.subject(identifier)) and found.topic)
        # All that the records name by id.
        self.concepts: set[str] = set()
        self.places: dict[str, Place] = {}
        # The places that are a dataset's own, and not only hold one.
        self.mapped: set[str] = set()

    def row(self, tagged: TaggedDataset, series: str | None) -> Record:
        """What the list shows, searches and filters by."""
        record, summary = tagged.dataset, tagged.summary
        self.concepts.update(summary.column_tags, [claim.id for claim in summary.claims])
        names = [name for each in tagged.resources for name in _names(each)]
        return {
            "name": record.name,
            "title": record.title or record.name,
            "publisher": record.publisher_title or record.publisher,
            "summary": record.description[:_LETTERS_SEARCHED],
            "words": " ".join((*record.keywords, *names, *summary.column_names)),
            "subjects": [claim.id for claim in summary.subjects],
            "topics": [claim.id for claim in summary.topics],
            "tags": [claim.id for claim in summary.tags],
            "columnTags": summary.column_tags,
            "place": self._place(summary.coverage.place),
            "years": summary.coverage.year_runs(),
            "series": series,
            "tables": sum(len(each.tables) for each in tagged.resources),
            "unread": [entry for each in tagged.resources for entry in self._unread(each)],
        }

    def dataset(
        self, tagged: TaggedDataset, links: Sequence[Link], further: Sequence[Link], series: Record | None
    ) -> Record:
        """What its own page shows."""
        record, summary, coverage = tagged.dataset, tagged.summary, tagged.summary.coverage
        title = record.title or record.name
        files, room = [], MOST_COLUMNS_SHOWN
        for read in tagged.resources:
            tables = []
            for table in read.tables:
                tables.append(self._table(table, room))
                room = max(room - len(table.columns), 0)
            files.append(self._file(read) | {"tables": tables})
        return {
            "name": record.name,
            "title": title,
            "publisher": record.publisher_title or record.publisher,
            "source": web_address(record.landing_page),
            "description": record.description[:_LETTERS_SHOWN] + "…" * (len(record.description) > _LETTERS_SHOWN),
            "keywords": record.keywords,
            "subjects": [(*self._claim(claim), self._topic(claim.id)) for claim in summary.subjects],
            "topics": list(map(self._claim, summary.topics)),
            "tags": list(map(self._claim, summary.tags)),
            "time": self._wording.time(coverage),
            "place": self._place(coverage.place),
            "box": coverage.bbox and self._wording.box(coverage.bbox),
            "series": series,
            "files": files,
            "links": list(map(self._link, links)),
            "further": list(map(self._link, further)),
            "picture": neighbourhood_svg(title, links, self._kinds),
        }

    def series(self, series: Series) -> Record:
        language = str(self._wording.locale)
        rows = [
            (row.label(language), row.name, row.title) if isinstance(row, Member) else (row.label(language),)
            for row in series.rows()
        ]
        return {"name": series.id, "title": series.title, "summary": self._worded(series.description), "rows": rows}

    def position(self, series: Series, member: Member) -> Record:
        """Where a dataset stands in its series."""
        beside = {"previous": series.previous(member.id), "next": series.next(member.id)}
        named = {side: (other.name, other.title) for side, other in beside.items() if other}
        return {"name": series.id, "title": series.title, **named}

    def _place(self, place: Place | None) -> str | None:
        if place and place.id not in self.mapped:
            self.mapped.add(place.id)
            for at, each in enumerate(place.chain):
                self.places[each.id] = replace(each, wider=place.chain[at + 1 :])
        return place.id if place else None

    def _link(self, link: Link) -> tuple[str, str, str, str]:
        return link.kind, link.other_name, link.other_title or link.other_name, self._reason(link.reason, link.subject)

    def _claim(self, claim: Claim) -> tuple[str, str, list[str]]:
        sureness = self._sureness(round(claim.probability, 2), claim.origin == "curator")
        return claim.id, sureness, list(map(self._worded, claim.reasons))

    def _table(self, table: TaggedTable, room: int) -> Record:
        columns = []
        for column in table.columns[:room]:
            header = column.header or self._wording.unnamed_column(column.index)
            if column.tags:
                self.concepts.add(column.tags[0].id)
            columns.append((header, self._claim(column.tags[0]) if column.tags else self._untagged(column.primitive)))
        cut = len(table.columns) > room
        return {"name": table.name, "rows": table.rows, "truncated": table.truncated, "columns": columns, "cut": cut}

    def _file(self, read: TaggedResource) -> Record:
        file: Record = {"name": _file_name(read), "url": web_address(read.resource.url)}
        file["skipped"] = [(part.name, self._worded(part.message)) for part in read.skipped]
        if read.failure:
            file |= {"cause": read.failure.kind, "message": self._worded(read.failure.message)}
            file["failed"] = not is_not_a_table(read.failure.kind)
            if read.tables:
                day = read.read_at and datetime.fromtimestamp(read.read_at, timezone.utc).date().isoformat()
                file["outdated"] = self._wording.outdated(day or None)
        return file

    def _unread(self, read: TaggedResource) -> list[Record]:
        """The file, or those of its sheets and members, that gave no table."""
        if not (read.failure or read.skipped):
            return []
        file = {"file": _file_name(read), "url": web_address(read.resource.url)}
        found = [
            file | {"group": "parts", "part": part.name, "cause": part.kind, "message": self._worded(part.message)}
            for part in read.skipped
        ]
        if failure := read.failure:
            group = "others" if is_not_a_table(failure.kind) else "failed"
            found.append(file | {"group": group, "cause": failure.kind, "message": self._worded(failure.message)})
        return found


def web_address(url: str) -> str | None:
    iri = safe_iri(url)
    return iri if iri and iri.lower().startswith(("http://", "https://")) else None


def _file_name(read: TaggedResource) -> str:
    return read.resource.name or name_in_url(read.resource.url)


def _names(read: TaggedResource) -> list[str]:
    return [*dict.fromkeys((read.resource.name, name_in_url(read.resource.url))), *(each.name for each in read.tables)]
