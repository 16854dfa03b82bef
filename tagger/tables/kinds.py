"""Judges the kind of a file from its first bytes."""

import re

from tagger.errors import FileError

HEAD_BYTES = 4096

_CONTAINERS = {
    "zip": rb"PK(?:\x03\x04|\x05\x06)",
    "gzip": rb"\x1f\x8b",
    "parquet": rb"PAR1[\x00-\x1f]",
    # A compound document, or the bare records of Excel 2 to 4.
    "workbook": rb"\xd0\xcf\x11\xe0|\x09[\x00\x02\x04\x08][\x04\x06\x08\x10]\x00",
}
# What is not a table: how it starts, the kind of failure, and what to call it.
_BINARY = (
    (rb"\s*%PDF-", "document", "a PDF document"),
    (rb"\{\\rtf|%!PS", "document", "a document"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP", "not-a-table", "an image"),
    (rb"d8:announce|d\d+:(?:announce-list|comment|created by|info)[ld\d]", "not-a-table", "a torrent"),
    (rb"\x00\x00\x27\x0a", "not-a-table", "the shapes of a shapefile"),
    (rb"SQLite format 3|....Standard (?:Jet|ACE) DB", "not-a-table", "a database"),
    (rb"7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ|.{257}ustar[ \x00]", "not-a-table", "an archive other than zip or gzip"),
)
# A header such as <DATE>,<TIME> is no markup.
_MARKUP = r"\s*<(?:[?!]|[a-z][\w:.-]*(?:\s[^<>]*=|\s*/?>(?!\s*[,;|]|\t<)))"
_TEXT = (
    (rf"(?={_MARKUP}).*?<(?:!doctype html|html|head|body)\b", "web-page", "a web page"),
    (rf"(?={_MARKUP}).*?<[\w:]*(?:Capabilities|ServiceException|ExceptionReport)", "map-service", "a map service"),
    (r"\s*<(?:div|p|table|script|meta|title|h\d|br|a|link|style|center|b|pre)[\s>]", "web-page", "a web page"),
    (_MARKUP, "not-a-table", "an XML document"),
    (r"[^,;\t]{0,300}<(?:!doctype html|html)\b", "web-page", "a web page"),
    (r"(?:\s*+#[^\n]*+)*+\s*(?:@?prefix\s+[\w-]*:\s*<|@base\s|<\w+:[^\s>]+> +<\w+:)", "not-a-table", "RDF"),
    (r"BEGIN:V(?:CALENDAR|CARD)", "not-a-table", "a calendar or a contact card"),
    (r"version https://git-lfs", "not-a-table", "a pointer to a file in Git LFS"),
)
_JSON = re.compile(r'(?:\s*+(?://|```)[^\r\n]*+)*+\s*(?:\{\s*["}]|\[\s*(?:[\[{"\]]|-?\d+\s*,|null\b))')
_CONTROLS = re.compile(r"[\x01-\x08\x0e-\x19]")


def container_kind(head: bytes) -> str | None:
    """The name of a binary format that may hold tables, or None for what may be text."""
    for kind, start in _CONTAINERS.items():
        if re.match(start, head):
            return kind
    for start, kind, what in _BINARY:
        if re.match(start, head, re.DOTALL):
            raise not_a_table(what, kind)
    return None


def text_kind(head: str) -> str:
    if len(_CONTROLS.findall(head)) > len(head) / 50 or head.count("\0") > len(head) * 0.9:
        raise not_a_table("a binary file of an unknown kind")
    if _JSON.match(head):
        return "json"
    # Most files start with a name and a delimiter, and are spared compiling the patterns.
    if not re.match(r'["\w][^<>@:\n]*[,;\t]', head):
        for start, kind, what in _TEXT:
            if re.match(start, head, re.DOTALL | re.IGNORECASE):
                raise not_a_table(what, kind)
    return "delimited"


def not_a_table(what: str, kind: str = "not-a-table") -> FileError:
    return FileError(kind, f"This is {what}, not a table.")


def damaged(what: str) -> FileError:
    return FileError("damaged", f"This {what} is damaged or incomplete, and cannot be opened.")


def encrypted() -> FileError:
    return FileError("encrypted", "This file is protected by a password.")


def empty() -> FileError:
    return FileError("empty", "This file is empty.")
