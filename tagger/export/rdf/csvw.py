"""A table and its columns in the terms of CSV on the Web."""

import codecs
import re
from collections.abc import Sequence
from functools import lru_cache

from pyoxigraph import Literal, NamedNode

from tagger.export.rdf.nodes import Description, Node, part, term, typed
from tagger.iris import safe_iri, segment
from tagger.tables.outcomes import CsvDialect, Datatype
from tagger.tagging.records import Resource
from tagger.tagging.results import TaggedColumn, TaggedTable
from tagger.tagging.vocabulary import Vocabulary
from tagger.text import WORD_WITH_DIGITS

# For files that a CSVW processor does not read, by primitive type. Any other is a string.
_MEANINGS = {
    "integer": "integer",
    "float": "decimal",
    "currency": "decimal",
    "percentage": "decimal",
    "boolean": "boolean",
    "date": "date",
    "datetime": "dateTime",
    "time": "time",
    "url": "anyURI",
}
_STRING = Datatype("string")
_TEXT_FILE = re.compile(r"(^|[./])(csv|tsv|txt)($|[?#])", re.I)
# CSVW names encodings as the web does.
_ENCODINGS = {"utf-8-sig": "utf-8", "cp437": "ibm437", "cp850": "ibm850", "cp852": "ibm852", "mac-roman": "macintosh"}


def table_node(
    description: Description, table: TaggedTable, iri: NamedNode, resource: Resource, vocabulary: Vocabulary
) -> tuple[Node, list[Node]]:
    """The table, and the node of each of its columns."""
    url = safe_iri(resource.url) or resource.url or iri.value
    node = description.node(iri, "csvw:Table").add("csvw:url", typed(_printable(url), "xsd:anyURI"))
    node.add("dct:title", table.name)
    is_text = bool(table.dialect or _TEXT_FILE.search(resource.format) or _TEXT_FILE.search(resource.url))
    listed = _in_place(table.columns) if table.dialect else table.columns
    written_as = table.dialect.datatypes if table.dialect else {}
    columns = {}
    for column, name in zip(listed, _names(listed), strict=True):
        each = columns[column.index] = description.node(part(iri.value, f"column-{column.index + 1}"), "csvw:Column")
        each.add("csvw:name", Literal(name)).add("csvw:title", column.header)
        if column.tags and (known := vocabulary.tags.get(column.tags[0].id)) and known.property:
            each.add("csvw:propertyUrl", _template(known.property))
        meaning = _STRING if is_text else Datatype(_MEANINGS.get(column.primitive, "string"))
        _add_datatype(description, each, written_as.get(column.index, meaning))
    schema = description.node(None, "csvw:Schema").add("csvw:column", description.ordered(list(columns.values())))
    node.add("csvw:tableSchema", schema).add(
        "csvw:dialect", _dialect(description, table.dialect) if table.dialect else None
    )
    return node, [columns[column.index] for column in table.columns]


def _printable(url: str) -> str:
    return url if url.isprintable() else segment(url)


def _in_place(columns: Sequence[TaggedColumn]) -> list[TaggedColumn]:
    """A processor goes by position, so columns that we left out are listed too."""
    known = {column.index: column for column in columns}
    return [known.get(index) or TaggedColumn(index, None, "string", ()) for index in range(max(known, default=-1) + 1)]


def _dialect(description: Description, dialect: CsvDialect) -> Node:
    encoding = codecs.lookup(dialect.encoding).name
    web_name = _ENCODINGS.get(encoding) or encoding.replace("cp125", "windows-125").replace("iso8859", "iso-8859")
    node = description.node(None, "csvw:Dialect").add("csvw:encoding", web_name)
    node.add("csvw:delimiter", Literal(dialect.delimiter)).add("csvw:quoteChar", dialect.quote)
    # Headers are skipped and not matched, because ours are tidied, and joined where they span rows.
    # But some processors skip lines and not rows, so one with a line break is left to them to read.
    header = dialect.multiline and dialect.header_rows > 0
    node.add("csvw:skipRows", Literal(dialect.skip_rows + dialect.header_rows - header))
    node.add("csvw:header", Literal(header))
    node.add("csvw:skipBlankRows", Literal(True)).add("csvw:trim", Literal(True))
    return node.add("csvw:commentPrefix", Literal(""))


def _add_datatype(description: Description, column: Node, datatype: Datatype) -> None:
    base = term(f"xsd:{datatype.base}")
    if datatype.decimal_mark or datatype.format:
        number = description.node(None, "csvw:NumericFormat") if datatype.decimal_mark else None
        if number:
            number.add("csvw:decimalChar", datatype.decimal_mark)
            number.add("csvw:groupChar", Literal(datatype.group_mark) if datatype.group_mark else None)
        node = description.node(None, "csvw:Datatype").add("csvw:base", base)
        column.add("csvw:datatype", node.add("csvw:format", number or datatype.format))
    else:
        column.add("csvw:datatype", base)
    if datatype.nulls:
        column.add("csvw:null", *map(Literal, ("", *datatype.nulls)))


@lru_cache(maxsize=256)
def _template(address: str) -> Literal | None:
    iri = safe_iri(address)
    return typed(iri, "csvw:uriTemplate") if iri else None


def _names(columns: Sequence[TaggedColumn]) -> list[str]:
    """CSVW wants names that are unique, fit a URI template and do not start with an underscore."""
    names: dict[str, None] = {}
    for column in columns:
        name = segment("_".join(WORD_WITH_DIGITS.findall(column.header or ""))) or "column"
        while name in names or name == "column":
            name = f"{name}_{column.index + 1}"
        names[name] = None
    return list(names)
