"""The one way in which text is split into words and made comparable."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters that Unicode does not take apart.
_PLAIN = str.maketrans({"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L"})
# "wardCode" and "HTTPCode" are two words each, and "IDs" is one.
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s(?![a-z]))[a-z])")
# Indic and Thai vowel signs are not letters to `\w`, but are part of the word.
_WORD = re.compile(r"\d+|(?:[^\W\d_]|[\u0900-\u0eff])+")
_WORD_WITH_DIGITS = re.compile(r"(?:[^\W_]|[\u0900-\u0eff])+")


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).translate(_PLAIN)


def fold(text: str) -> str:
    """Without case or accents."""
    return unaccented(text).casefold()


def split_words(text: str, *, keep_digits: bool = False) -> list[str]:
    """The words as they are written. "pm10" is two words, or one with `keep_digits`."""
    return (_WORD_WITH_DIGITS if keep_digits else _WORD).findall(_HUMP.sub(" ", unicodedata.normalize("NFKC", text)))


def words(text: str, *, keep_digits: bool = False) -> list[str]:
    """The words without case or accents."""
    return (_WORD_WITH_DIGITS if keep_digits else _WORD).findall(_HUMP.sub(" ", unaccented(text)).casefold())
