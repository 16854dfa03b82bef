"""Finds the mistakes in an administrator's subjects, each of which would otherwise do nothing, silently."""

import tomli

from tagger.errors import AutotagError
from tagger.languages import language_code
from tagger.tagging.vocabulary import KEYWORD, Vocabulary, parse_vocabulary

_FIELDS = ("label", "definition", "topic", "theme", "uri", "labels", "terms", "hints", "off")


def check_subjects(text: str, source: str, known: Vocabulary) -> None:
    """`known` is all that the portal has without this file."""
    own = parse_vocabulary(text, source)
    written = tomli.loads(text).get("subjects", {})
    whole = known | own
    for key, subject in own.subjects.items():
        where = f"{source}, subject {key!r}"
        if unknown := sorted(written[key].keys() - set(_FIELDS)):
            raise AutotagError(f"{where}: {unknown[0]!r} is not a field. They are: {', '.join(_FIELDS)}.")
        if key in whole.tags or key in whole.topics or not key.strip():
            raise AutotagError(f"{where}: that name is taken by a tag or topic.")
        if not (subject.label or known.subject(key)):
            raise AutotagError(f"{where}: there is no such subject. To add it, give it a label.")
        if key.startswith(KEYWORD) and written[key] != {"off": True}:
            raise AutotagError(f"{where}: a keyword can only be switched off.")
        if subject.topic and subject.topic not in whole.topics:
            raise AutotagError(f"{where}: {subject.topic!r} is not a topic. They are: {', '.join(whole.topics)}.")
        for code in (*subject.labels, *subject.terms, *subject.hints):
            if language_code(code) != code:
                raise AutotagError(f"{where}: give a language as two letters, such as de or no, not {code!r}.")
