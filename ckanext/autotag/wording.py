"""Stored reasons, labels, numbers and dates in the visitor's language."""

from collections.abc import Iterable
from datetime import datetime, timezone
from functools import lru_cache
from threading import Lock
from weakref import WeakSet

from babel import Locale
from babel.support import Translations
from ckan.plugins import toolkit as tk
from flask import Flask
from flask_babel import get_locale, get_translations

from tagger.review.verdicts import NO_TAG
from tagger.tagging.vocabulary import Vocabulary, shipped_vocabulary
from tagger.tagging.wording import ResultWording
from tagger.translation import translations

# Flask-Babel keeps one merged catalogue for each locale.
_extended: WeakSet = WeakSet()
_extending = Lock()


def locale() -> Locale:
    return get_locale() or Locale("en")


def add_translations(app: Flask) -> None:
    """Puts our catalogue behind those of CKAN and its plugins, so that it cannot change their pages."""
    # The signal also comes from any other Flask application in the process.
    if "babel" not in app.extensions:
        return
    theirs, ours = get_translations(), translations(str(locale()))
    with _extending:
        if theirs not in _extended:
            theirs.add_fallback(ours)
            _extended.add(theirs)


def visitors() -> ResultWording:
    return ResultWording(locale(), get_translations())


def worded(text: str) -> str:
    return visitors()(text)


def label(identifier: str, vocabulary: Vocabulary) -> str:
    return tk._("None of the tags") if identifier == NO_TAG else visitors().label(identifier, vocabulary)


def labels(identifiers: Iterable[str], vocabulary: Vocabulary) -> list[str]:
    """For the hundred or so that a search page shows."""
    wording = visitors()
    shipped = _shipped_labels(wording.locale, wording.catalogue) if vocabulary is shipped_vocabulary() else {}
    return [shipped.get(each) or wording.label(each, vocabulary) for each in identifiers]


@lru_cache(maxsize=128)
def _shipped_labels(language: Locale, catalogue: Translations) -> dict[str, str]:
    wording, shipped = ResultWording(language, catalogue), shipped_vocabulary()
    return {each: wording.label(each, shipped) for each in (*shipped.tags, *shipped.topics, *shipped.subjects)}


def percent(probability: float) -> str:
    return visitors().percent(probability)


def contents(primitive: str) -> str:
    return visitors().contents(primitive)


def cause(kind: str) -> str:
    return visitors().cause(kind)


def timestamp(seconds: float) -> str:
    """In UTC and with no zone, as CKAN writes its own."""
    return datetime.fromtimestamp(seconds, timezone.utc).replace(tzinfo=None).isoformat(timespec="seconds")
