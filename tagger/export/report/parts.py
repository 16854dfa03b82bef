"""The report's data, sorted and cut into compressed parts that the page unpacks when it needs them."""

import base64
import gzip
import hashlib
import re
import sqlite3
from collections import defaultdict
from pathlib import Path

import msgspec

from tagger.formats import update_file

# Named as a browser names the folder beside a page that it saves.
PARTS = "index_files"
# Parts go in the page until they would pass this many bytes, so a small catalogue's report is one file.
MOST_EMBEDDED = 1_200_000
# Before compression.
PART_BYTES = 500_000

_PART_OR_DRAFT = re.compile(r"\.?[a-z]+-[0-9a-f]{16}\.js(\.part)?")
# Messages are a subclass of `str`, which the encoder does not know.
_encode = msgspec.json.Encoder(enc_hook=str).encode


class Parts:
    """Records of several kinds, each with a key to order it by. They are sorted on disk."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / PARTS
        self._db = sqlite3.connect("")
        # A record takes several pages of the usual size.
        self._db.executescript("PRAGMA page_size = 65536; CREATE TABLE record (kind, key, content)")
        self._room = MOST_EMBEDDED
        # By kind: the first key and the name of each part.
        self.listed: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        self.embedded: dict[str, str] = {}

    def add(self, kind: str, key: str, record: object) -> None:
        self._db.execute("INSERT INTO record VALUES (?, ?, ?)", (kind, key, _encode(record)))

    def write(self, *kinds: str) -> None:
        """The first kinds are the likeliest to be embedded."""
        self._db.execute("CREATE INDEX sorted ON record (kind, key)")
        for kind in kinds:
            records, size = [], 0
            for key, content in self._db.execute("SELECT key, content FROM record WHERE kind = ? ORDER BY key", [kind]):
                records.append((key, content))
                if (size := size + len(content)) >= PART_BYTES:
                    self._write(kind, records)
                    records, size = [], 0
            if records:
                self._write(kind, records)

    def remove_stale(self) -> None:
        """Call it once the new page is in place, since the old page needs the old parts."""
        current = {f"{name}.js" for parts in self.listed.values() for _, name in parts if name not in self.embedded}
        for path in self._folder.glob("*"):
            if _PART_OR_DRAFT.fullmatch(path.name) and path.name not in current:
                path.unlink()
        if self._folder.is_dir() and not any(self._folder.iterdir()):
            self._folder.rmdir()

    def close(self) -> None:
        self._db.close()

    def _write(self, kind: str, records: list[tuple[str, bytes]]) -> None:
        packed = gzip.compress(b"[%b]" % b",".join(content for _, content in records), compresslevel=3, mtime=0)
        # Named by its content, so that no page or cache mixes the parts of two harvests.
        name, text = f"{kind}-{hashlib.sha256(packed).hexdigest()[:16]}", base64.b64encode(packed).decode()
        self.listed[kind].append((records[0][0], name))
        if len(text) <= self._room:
            self._room -= len(text)
            self.embedded[name] = text
        else:
            self._folder.mkdir(exist_ok=True)
            # A page that is opened from disk may run a script, but not fetch a file.
            update_file(self._folder / f"{name}.js", f'document.currentScript.packed = "{text}";\n'.encode())
