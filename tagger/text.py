"""The one way in which text is split into words and made comparable."""

import re
import unicodedata

# XML cannot hold these even as references.
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters that Unicode does not take apart.
_PLAIN = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L"}
_UNSPLIT = re.compile(f"[{''.join(_PLAIN)}]")
# "wardCode" and "HTTPCode" are two words each, and "IDs" is one.
# It matches the capital that starts the second, since a pattern that starts with a letter is the quickest to seek.
_HUMP = re.compile(r"[A-Z](?:(?<=[a-z].)|(?<=[A-Z].)(?!s(?![a-z]))(?=[a-z]))")
# Indic and Thai vowel signs are not letters to `\w`, but are part of the word.
# These two are for callers that need to know where each word stands. They do not split "wardCode".
WORD = re.compile(r"\d+|(?:[^\W\d_]+|[\u0900-\u0eff])+")
WORD_WITH_DIGITS = re.compile(r"(?:[^\W_]+|[\u0900-\u0eff])+")


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return bare if bare.isascii() else _UNSPLIT.sub(lambda letter: _PLAIN[letter[0]], bare)


def fold(text: str) -> str:
    """Without case or accents."""
    return unaccented(text).casefold()


def split_words(text: str, *, keep_digits: bool = False) -> list[str]:
    """The words as they are written. "pm10" is two words, or one with `keep_digits`."""
    return _split(_spaced(text if text.isascii() else unicodedata.normalize("NFKC", text)), keep_digits)


def words(text: str, *, keep_digits: bool = False) -> list[str]:
    """The words without case or accents."""
    # Upper-case German keeps its "ß", which as "ss" would seem to end a word.
    plain = unaccented(text.replace("ß", "SS") if "ß" in text and text.replace("ß", "").isupper() else text)
    return _split(_spaced(plain).casefold(), keep_digits)


def _split(text: str, keep_digits: bool) -> list[str]:
    if text.replace(" ", "").isalpha():
        return text.split()
    return (WORD_WITH_DIGITS if keep_digits else WORD).findall(text)


def _spaced(text: str) -> str:
    if text.istitle() or text.islower() or text.isupper():
        return text
    return _HUMP.sub(lambda capital: f" {capital[0]}", text)
