"""The graph language's grammar: from text to statements that know their lines."""

import json
import re
from collections.abc import Iterator
from functools import cache

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from tagger.bayes.language.writer import BARE_NAME, VERSION
from tagger.errors import AutotagError
from tagger.formats import check_version

GRAMMAR = rf"""
start: (_statement? _END)*
_statement: version | plate | _inner
_inner: node | edge | previous | softmax | target | row

version: "version" NAME
plate: "plate" _name "{{" (_inner? _END)* _inner? "}}"
node: "node" names ":" NAME arguments
edge: names ("->" names)+
previous: "previous" _name "->" _name
softmax: "softmax" _name "<-" (names | every) arguments
target: "target" _name arguments
row: (PROBABILITIES | COUNTS) _name given _CLOSE "=" names

every: "*"
given: ("|" setting (_COMMA setting)*)?
arguments: (_OPEN (_argument (_COMMA _argument)*)? _CLOSE)?
_argument: _name | setting
setting: _name "=" _name
names: _name (_COMMA _name)*
_name: NAME | QUOTED

PROBABILITIES.2: /P *\(/
COUNTS.2: /N *\(/
NAME: /{BARE_NAME}/
QUOTED: /"(?:[^"\\\n]|\\.)*"/
_COMMA: /,(?:\s|#[^\n]*)*/
_OPEN: /\((?:\s|#[^\n]*)*/
_CLOSE.2: /(?:\n\s*)?\)/
_END: /\n/
%ignore /[^\S\n]+/
%ignore /#[^\n]*/
"""

EXPECTED = {"NAME": "a name", "_END": "the end of the line", "_COMMA": "','", "_OPEN": "'('", "_CLOSE": "')'"}


class GraphError(AutotagError):
    def __init__(self, source: str, line: int | None, cause: str) -> None:
        super().__init__(f"{source}, line {line}: {cause}" if line else f"{source}: {cause}")


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", propagate_positions=True)


def statements(text: str, source: str) -> list[Tree]:
    # A newer file may use syntax that this grammar lacks, so its version is read first.
    stated = re.search(r"^[^\S\n]*version[^\S\n]+(\d{1,9})\b", text, re.MULTILINE)
    if stated:
        check_version(source, int(stated[1]), VERSION)
    try:
        return list(subtrees(_parser().parse(text + "\n")))
    except UnexpectedInput as error:
        raise GraphError(source, error.line, _complaint(error, text)) from None


def subtrees(tree: Tree) -> Iterator[Tree]:
    return (child for child in tree.children if isinstance(child, Tree))


def words(tree: Tree) -> list[str]:
    """The names directly under a tree, with their quotes removed."""
    return [_unquoted(child) for child in tree.children if isinstance(child, Token)]


def _unquoted(token: Token) -> str:
    try:
        return json.loads(token) if token.type == "QUOTED" else str(token)
    except json.JSONDecodeError:
        return token[1:-1]


def _complaint(error: UnexpectedInput, text: str) -> str:
    if not isinstance(error, UnexpectedToken):
        return f"{text[error.pos_in_stream or 0]!r} is out of place."
    found = {"_END": "the line ends", "$END": "the file ends"}.get(error.token.type, f"found {error.token[:40]!r}")
    wanted = {
        EXPECTED.get(name) or repr(_parser().get_terminal(name).pattern.value)
        for name in error.accepts or error.expected
        if name not in ("QUOTED", "$END", "PROBABILITIES", "COUNTS")
    }
    if "'node'" in wanted:
        wanted = {"a statement", *wanted & {"'}'"}}
    return f"expected {' or '.join(sorted(wanted))}, but {found}."
