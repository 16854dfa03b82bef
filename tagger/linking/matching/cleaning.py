"""Values with what does not matter taken out: case, accents, punctuation and HTML entities."""

import html
import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f'’]")
# A number keeps its separators, and its sign if it opens the value, so that it can still be read as one.
# Indic and Thai vowel signs are not letters to `\w`, but are part of the word.
_WORD = re.compile(r"(?:^-)?\d+(?:[.,]\d+)+|^-\d+|(?:[^\W_]|[\u0900-\u0eff])+")


def clean(value: str) -> str:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", html.unescape(value).casefold()))
    return " ".join(_WORD.findall(plain.strip()))
