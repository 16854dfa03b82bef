"""Stored reasons, labels, numbers and dates in the visitor's language."""

from datetime import datetime, timezone
from threading import Lock
from weakref import WeakSet

from babel import Locale
from ckan.plugins import toolkit as tk
from flask import Flask
from flask_babel import get_locale, get_translations

from tagger.review.verdicts import NO_TAG
from tagger.tagging.vocabulary import Vocabulary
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


def percent(probability: float) -> str:
    return visitors().percent(probability)


def contents(primitive: str) -> str:
    return visitors().contents(primitive)


def cause(kind: str) -> str:
    return visitors().cause(kind)


def timestamp(seconds: float) -> str:
    """In UTC and with no zone, as CKAN writes its own."""
    return datetime.fromtimestamp(seconds, timezone.utc).replace(tzinfo=None).isoformat(timespec="seconds")
