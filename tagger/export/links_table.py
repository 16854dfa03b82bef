"""Every link as a row of CSV, in both directions."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from tagger.links.cards import Link
from tagger.tables.records import write_csv

HEADER = ("dataset", "other", "kind", "score", "column", "other_column")

# A dataset's own link comes before the reverse of the other's, which its capped list may have left out.
_ROWS = """
    WITH both AS (
        SELECT *, 0 AS reversed FROM link
        UNION ALL SELECT other, dataset, kind, score, other_column, own_column, 1 FROM link
    )
    SELECT dataset, other, kind, printf('%.3f', score), own_column, other_column
    FROM (SELECT *, min(reversed) AS borrowed FROM both GROUP BY dataset, other, kind, own_column, other_column)
    ORDER BY dataset, kind, borrowed, score DESC, other, own_column, other_column
"""


class LinksTable:
    """Sorts on disk, in a database that goes when it is closed."""

    def __enter__(self) -> "LinksTable":
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE link (dataset, other, kind, score, own_column, other_column)")
        return self

    def __exit__(self, *error: object) -> None:
        self._db.close()

    def add(self, name: str, links: Sequence[Link]) -> None:
        rows = [
            (name, each.other_name, each.kind, each.score, each.column or "", each.other_column or "") for each in links
        ]
        self._db.executemany("INSERT INTO link VALUES (?, ?, ?, ?, ?, ?)", rows)

    def write(self, path: Path) -> None:
        write_csv(path, HEADER, self._db.execute(_ROWS))
