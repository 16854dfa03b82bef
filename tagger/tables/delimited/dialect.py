"""Works out how the cells of a text file are separated and quoted."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from tagger.messages import Message
from tagger.tables.kinds import not_a_table

# In order of trust: a tab is seldom part of a cell, and a comma often is.
USUAL = "\t;|,"
UNUSUAL = "^~:\x1f"
FIRST_BYTES, MOST_BYTES = 4096, 131_072

_QUOTED = re.compile(r'"(?<![^\s,;|^~:]")[^"]*(?:""[^"]*)*(?:"|\Z)')
_SINGLY_QUOTED = re.compile(r"'(?<![^\s,;|]')(?:[^'\r\n]|'')*'(?![^\s,;|])")
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)
_COMMA_IN_CELL = re.compile(r", |\d,\d")
_THOUSANDS = re.compile(r"(?<=\d),\d{3}\b")
_PARAGRAPHS = re.compile(r"\S[ \r]*\n[ \r]*\n\s*\S")
_NUMBER = re.compile(r"[-+]?[\d.]+(?:e[-+]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    # A space stands for any run of spaces.
    delimiter: str = ","
    quote: str = '"'


def find_dialect(start: Callable[[int], str]) -> Dialect:
    """`start` gives about so many bytes of the start of the file. A few lines are enough unless there is doubt."""
    for size in (FIRST_BYTES, MOST_BYTES):
        head = start(size)
        if declared := _DECLARATION.match(head):
            return Dialect(declared[1] if declared[1].isascii() and declared[1] not in '"\r\0' else ",")
        quote = _quote(head)
        lines = _lines((_SINGLY_QUOTED if quote == "'" else _QUOTED).sub("q", head))[: size // 200]
        scores = _scores(lines)
        best = max(scores, key=lambda delimiter: scores[delimiter], default=",")
        if scores.get(best, 0) > 0.95 and len(lines) > 2:
            break
    if scores.get(best, 0) < 0.8 and _is_prose(head, lines, best):
        raise not_a_table(Message("ordinary text"))
    return Dialect(best if scores.get(best) else _unusual_delimiter(lines), quote)


def _quote(head: str) -> str:
    singly = len(_SINGLY_QUOTED.findall(head)) if "'" in head else 0
    return "'" if singly >= max(2, head.count("\n"), head.count('"') / 2) else '"'


def _scores(lines: list[str]) -> dict[str, float]:
    text = "\n".join(lines)
    scores = {delimiter: _steadiness(lines, delimiter) for delimiter in USUAL if delimiter in text}
    if len(scores) > 1 and scores.get(",") and _rival(lines, scores):
        scores[","] *= 0.8 if 2 * len(_COMMA_IN_CELL.findall(text)) > text.count(",") else 1
    if "," in scores and _is_one_column(lines, text):
        del scores[","]
    return scores


def _is_one_column(lines: list[str], text: str) -> bool:
    """A name with no comma, over cells whose commas are all punctuation or decimal marks."""
    if "," in lines[0] or len(_COMMA_IN_CELL.findall(text)) < text.count(","):
        return False
    if len(_THOUSANDS.findall(text)) == text.count(","):
        return True
    if len(counts := {line.count(",") for line in lines[1:]}) > 1:
        return not re.search(r"\d,\d+,", text)
    return counts == {1} and ", " not in text and "." not in text


def _lines(text: str) -> list[str]:
    return [line for line in text.replace("\r", "\n").split("\n") if line.strip(" \t\x1a")]


def _steadiness(lines: list[str], delimiter: str) -> float:
    """Near 1 where every line has the same number of cells, and 0 where this is no delimiter."""
    counts = Counter(line.count(delimiter) for line in lines)
    present = len(lines) - counts.pop(0, 0)
    [(usual, steady)] = counts.most_common(1)
    if present < len(lines) / 2 and delimiter not in lines[0] and (usual < 2 or steady < 3 or steady < present / 2):
        return 0
    # Between two that are equally steady, many cells are likelier than two.
    return (present + steady) / (2 * len(lines)) - (0.001 if usual == 1 else 0)


def _rival(lines: list[str], scores: dict[str, float]) -> bool:
    """Whether the first line leaves it open that commas are decimal marks or punctuation."""
    others = [delimiter for delimiter in scores if delimiter != "," and scores[delimiter]]
    return bool(others) and ("," not in lines[0] or any(delimiter in lines[0] for delimiter in others))


def _is_prose(head: str, lines: list[str], delimiter: str) -> bool:
    """Sentences in paragraphs. A column of descriptions has a name on top and no gaps."""
    if not lines or not (lines[0].count(" ") >= 5 or _PARAGRAPHS.search(head)):
        return False
    separated = sum(bool(re.search(rf"[{delimiter}](?! |$)", line)) for line in lines)
    return separated < 0.2 * len(lines) and sum(line.count(" ") >= 5 for line in lines) >= 0.4 * len(lines)


def _unusual_delimiter(lines: list[str]) -> str:
    if len(lines) > 1:
        for delimiter in UNUSUAL:
            counts = {line.count(delimiter) for line in lines}
            if len(counts) == 1 and 0 not in counts and not re.search(r"\d:\d\d|://", lines[0]):
                return delimiter
        rows = [line.split() for line in lines]
        [(width, steady)] = Counter(map(len, rows)).most_common(1)
        numbers = sum(any(map(_NUMBER.fullmatch, row)) for row in rows)
        named = len(rows[0]) == width or lines[0].startswith("#")
        if width > 1 and named and steady >= 0.9 * len(rows) and numbers >= 0.9 * (len(rows) - 1):
            return " "
    # One column, which a character that no file holds leaves whole.
    return "\x1e"
