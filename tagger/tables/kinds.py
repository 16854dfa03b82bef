"""Judges the kind of a file from its first bytes, and words the reasons for not reading it."""

import re
import struct

from tagger.errors import FileError
from tagger.messages import Message

HEAD_BYTES = 4096

DOCUMENT, SLIDES = Message("a document"), Message("a slide show")
WEB_PAGE, MAP_SERVICE = Message("a web page"), Message("the address of a map service")
XML_DOCUMENT = Message("an XML document")

_CONTAINERS = {
    "zip": rb"PK(?:\x03\x04|\x05\x06)",
    "gzip": rb"\x1f\x8b",
    "parquet": rb"PAR1[\x00-\x1f]",
    # A compound document, or the bare records of Excel 2 to 4.
    "workbook": rb"\xd0\xcf\x11\xe0|\x09[\x00\x02\x04\x08][\x04\x06\x08\x10]\x00",
    "shapefile": rb"\x00\x00\x27\x0a",
    "geopackage": rb"SQLite format 3\x00(?:.{52}GP(?:KG|1[01])|.*gpkg_)",
}
# What is not a table: how it starts, its kind, and what to call it.
_BINARY = (
    (rb"\s*%PDF-", "document", Message("a PDF document")),
    (rb"\{\\rtf|%!PS", "document", DOCUMENT),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\x00|MM\x00[*+]|RIFF....WEBP|....jP  ",
        "not-a-table",
        Message("an image"),
    ),
    (rb"ID3[\x02-\x04]|OggS\x00|RIFF....(?:WAVE|AVI )|\x00...ftyp", "not-a-table", Message("a recording")),
    (rb"LASF..\x00|CDF[\x01\x02\x05]|\x89HDF|GRIB...[\x01\x02]", "not-a-table", Message("a grid or a point cloud")),
    (rb"d8:announce|d\d+:(?:announce-list|comment|created by|info)[ld\d]", "not-a-table", Message("a torrent")),
    (rb"SQLite format 3|....Standard (?:Jet|ACE) DB", "not-a-table", Message("a database")),
    (
        rb"7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ|.{257}ustar[ \x00]",
        "not-a-table",
        Message("an archive other than zip or gzip"),
    ),
)
# A header such as <DATE>,<TIME> is no markup.
_MARKUP = r"\s*<(?:[?!]|[^\W\d][\w:.-]*(?:\s[^<>]*=|\s*/?>(?!\s*[,;|]|\t<)))"
_PROLOG = r"\s*(?:<\?[^>]*>\s*|<!--(?:(?!-->).)*-->\s*)*"
_TEXT_READERS = (
    ("html", _PROLOG + r"<(?:!doctype html|html|head|body)\b"),
    ("html", r"\s*<(?:div|p|script|meta|title|h\d|br|a|link|style|center|b|pre|form)[\s>]"),
    # A list of records may have <table> for its root too.
    ("html", _PROLOG + r"<table[^>]*>\s*<(?:t[rdh]|thead|tbody|col|colgroup|caption)[\s>]"),
    ("xml", _MARKUP),
    ("html", r"[^,;\t]{0,300}<(?:!doctype html|html)\b"),
)
_TEXT = (
    (r"(?:\s*#[^\n]*\n)*\s*(?:@?prefix\s+[\w-]*:\s*<|@base\s|<\w+:[^\s>]+> +<\w+:)", Message("RDF")),
    (r"BEGIN:V(?:CALENDAR|CARD)", Message("a calendar or a contact card")),
    (r"version https://git-lfs", Message("a pointer to a file in Git LFS")),
    (r"!table\s+!version|Version \d+\s+Charset |\s*0\s+SECTION\s+2\s", Message("a drawing")),
    (r"ncols +\d+\s+nrows ", Message("a grid or a point cloud")),
    (r"\s*[\d.]+\s+(?:-?0(?:\.0+)?\s+){2}-[\d.]+(?:\s+-?[\d.]+){2}\s*\Z", Message("the position of an image")),
    (r"(?:PROJ|GEOG)(?:CS|CRS)\[", Message("a coordinate system")),
)
_JSON = re.compile(r'(?:\s*(?://|```)[^\r\n]*[\r\n])*[\s\x1e]*(?:\{\s*["}]|\[\s*(?:[\[{"\]]|-?\d+\s*,|null\b))')
_PX = re.compile(
    r"\s*(?=[A-Z-]+(?:\[\w+\])? ?=)(?:.*?;\s*)?(?:CHARSET|AXIS-VERSION|MATRIX|SUBJECT-AREA|STUB) ?=", re.DOTALL
)
_EUROSTAT = re.compile(r"\w+(?:,\w+)*\\\w+ *\t")
_CONTROLS = bytes([*range(0x01, 0x09), *range(0x0E, 0x1A)])


def container_kind(head: bytes) -> str | None:
    """The name of a binary format that may hold tables, or None for what may be text."""
    for kind, start in _CONTAINERS.items():
        if re.match(start, head, re.DOTALL):
            return kind
    if _is_dbase(head):
        return "dbase"
    for start, kind, what in _BINARY:
        if re.match(start, head, re.DOTALL):
            raise not_a_table(what, kind)
    return None


def _is_dbase(head: bytes) -> bool:
    """It has no signature: a version and a date, two lengths, and then the first field's name and type."""
    if len(head) < 65 or head[0] not in b"\x03\x04\x05\x30\x31\x32\x43\x63\x83\x8b\xcb\xf5\xfb":
        return False
    header, record = struct.unpack_from("<HH", head, 8)
    return head[2] <= 12 and head[3] <= 31 and header > 64 and record > 1 and head[43] in b"CNFDLMIBTYGV@+"


def text_kind(head: str) -> str:
    data = head.encode()
    if len(data) - len(data.translate(None, _CONTROLS)) > len(head) / 50 or head.count("\0") > len(head) * 0.9:
        raise not_a_table(Message("a binary file of an unknown kind"))
    for kind, pattern in (("json", _JSON), ("px", _PX), ("eurostat", _EUROSTAT)):
        if pattern.match(head):
            return kind
    # Most files start with a name and a delimiter, and are spared compiling the patterns.
    if not re.match(r'["\w][^<>@:\[\n]*[,;\t]', head):
        for kind, start in _TEXT_READERS:
            if re.match(start, head, re.DOTALL | re.IGNORECASE):
                return kind
        for start, what in _TEXT:
            if re.match(start, head, re.DOTALL | re.IGNORECASE):
                raise not_a_table(what)
    return "delimited"


def not_a_table(what: Message, kind: str = "not-a-table") -> FileError:
    return FileError(kind, Message("This is {what}, not a table.", what=what))


def damaged(format_name: str) -> FileError:
    return FileError(
        "damaged", Message("This {format} file is damaged or incomplete, and cannot be opened.", format=format_name)
    )


def damaged_workbook() -> FileError:
    return FileError("damaged", Message("This workbook is damaged or incomplete, and cannot be opened."))


def encrypted() -> FileError:
    return FileError("encrypted", Message("This file is protected by a password."))


def empty() -> FileError:
    return FileError("empty", Message("This file is empty."))


def empty_part() -> FileError:
    return FileError("empty", Message("This sheet or layer is empty."))


def hidden_sheet() -> FileError:
    return FileError("hidden", Message("A sheet that the publisher hid is left out."))
