"""A portal's own rules, one a line: `money and organisation and "supplier" -> spending (0.93)`."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from tagger.errors import AutotagError
from tagger.formats import check_version
from tagger.messages import Message
from tagger.tagging.results import Claim
from tagger.text import split_words

VERSION = 1
# The confidence of a rule that gives no precision, until it is measured.
UNMEASURED = 0.5

_HEADING = """\
# If a dataset has all of these column tags and "words" -> it gets this topic, group or tag (precision).
# Words are looked for in the title, description and column names, whatever their case.
"""
_NAME = r"\w(?:[\w.]|-(?!>))*"
_QUOTED = r""""(?:[^"]|"")*"|'[^']*'|“[^”]*”|‘[^’]*’"""
_TERM = rf"(?:{_NAME}|{_QUOTED})"
_RULE = re.compile(
    rf"(?P<terms>{_TERM}(?:\s+and\s+{_TERM})*)\s*(?:->|→)\s*(?P<target>{_TERM})"
    r"\s*(?:\(\s*(?P<precision>\d*[.,]?\d+)\s*\)\s*)?(?:#.*)?",
    re.IGNORECASE,
)
_VERSION = re.compile(r"version\s*=?\s*(\d{1,9})\s*(?:#.*)?", re.IGNORECASE)
MAX_LINE = 1000


@dataclass(frozen=True)
class Rule:
    tags: frozenset[str]
    words: frozenset[str]
    target: str
    precision: float | None = None

    def __str__(self) -> str:
        terms = [*sorted(self.tags), *map(_quoted, sorted(self.words))]
        return f"{' and '.join(terms)} -> {self.target if re.fullmatch(_NAME, self.target) else _quoted(self.target)}"

    def holds(self, tags: Collection[str], words: Collection[str]) -> bool:
        return self.words.issubset(words) and self.tags.issubset(tags)


def rule_words(texts: Iterable[str]) -> frozenset[str]:
    """The words that rules can test, from a dataset's title, description and column names."""
    return frozenset(map(str.casefold, split_words(" ".join(texts), keep_digits=True)))


def apply_rules(rules: Sequence[Rule], tags: Collection[str], texts: Iterable[str]) -> tuple[Claim, ...]:
    """A claim for each target, as sure as the most precise rule that holds, and with those rules as its reasons."""
    words, present = rule_words(texts if rules else ()), frozenset(tags)
    by_target: dict[str, list[Rule]] = {}
    for rule in sorted((rule for rule in rules if rule.holds(present, words)), key=lambda rule: -_confidence(rule)):
        by_target.setdefault(rule.target, []).append(rule)
    return tuple(
        Claim(target, _confidence(held[0]), reasons=tuple(Message(str(rule)) for rule in held[:3]), origin="rule")
        for target, held in by_target.items()
    )


def parse_rules(text: str, source: str, known_tags: Collection[str] | None = None) -> tuple[Rule, ...]:
    """With `known_tags`, a column tag that could never hold is an error."""
    lines = [(number, line.strip()) for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1)]
    statements = [(number, line) for number, line in lines if line and not line.startswith("#")]
    version = _VERSION.fullmatch(statements[0][1]) if statements else None
    if not version:
        raise AutotagError(f"{source} needs the line `version {VERSION}` before its rules.")
    check_version(source, int(version[1]), VERSION)
    rules: dict[str, Rule] = {}
    for number, line in statements[1:]:
        try:
            rule = _parse_rule(line, known_tags)
        except ValueError as error:
            raise AutotagError(f"{source}, line {number}: {error}") from error
        rules.setdefault(str(rule), rule)
    return tuple(rules.values())


def rules_text(rules: Iterable[Rule]) -> str:
    lines = [f"{rule}" if rule.precision is None else f"{rule} ({rule.precision:g})" for rule in rules]
    return "\n".join([f"{_HEADING}version {VERSION}", "", *lines, ""])


def _parse_rule(line: str, known_tags: Collection[str] | None) -> Rule:
    if len(line) > MAX_LINE:
        raise ValueError(f"a rule may have at most {MAX_LINE} characters.")
    if not (parts := _RULE.fullmatch(line)):
        raise ValueError('a rule looks like: money and "supplier" -> spending (0.9)')
    terms = re.findall(_TERM, parts["terms"])[::2]
    tags = frozenset(term.casefold() for term in terms if re.fullmatch(_NAME, term))
    phrases = [rule_words([term]) for term in terms if not re.fullmatch(_NAME, term)]
    target = _unquoted(parts["target"]).strip()
    precision = float(parts["precision"].replace(",", ".")) if parts["precision"] else None
    if not all(phrases) or not target:
        raise ValueError("there is no word between the quotes.")
    if known_tags is not None and (unknown := sorted(tags.difference(known_tags))):
        raise ValueError(f"no column tag is called {unknown[0]}. If it is a word, put it in quotes.")
    if precision is not None and precision > 1:
        raise ValueError("a precision is between 0 and 1.")
    return Rule(tags, frozenset().union(*phrases), target, precision)


def _confidence(rule: Rule) -> float:
    return UNMEASURED if rule.precision is None else rule.precision


def _quoted(text: str) -> str:
    return '"' + " ".join(text.splitlines()).replace('"', '""') + '"'


def _unquoted(term: str) -> str:
    if re.fullmatch(_NAME, term):
        return term
    return term[1:-1].replace('""', '"') if term.startswith('"') else term[1:-1]
