"""Stored reasons, labels, numbers and dates in the visitor's language."""

from datetime import date, datetime, timezone
from threading import Lock
from weakref import WeakSet

from babel import Locale, dates, numbers
from ckan.plugins import toolkit as tk
from flask_babel import get_locale, get_translations, pgettext

from tagger.review.verdicts import NO_TAG
from tagger.tagging.vocabulary import Vocabulary
from tagger.translation import TAG, LocalWording, translations

_SUREST = 0.99
# Flask-Babel keeps one merged catalogue for each locale.
_extended: WeakSet = WeakSet()
_extending = Lock()


def locale() -> Locale:
    return get_locale() or Locale("en")


def add_translations(app: object) -> None:
    """Puts our catalogue behind those of CKAN and its plugins, so that it cannot change their pages."""
    theirs, ours = get_translations(), translations(str(locale()))
    with _extending:
        if theirs not in _extended:
            theirs.add_fallback(ours)
            _extended.add(theirs)


def worded(text: str) -> str:
    return LocalWording(locale(), get_translations())(text)


def label(identifier: str, vocabulary: Vocabulary) -> str:
    if identifier == NO_TAG:
        return tk._("None of the tags")
    named = vocabulary.label(identifier, str(locale()))
    # The language folders name subjects and topics. Without a context, "Date" would get CKAN's own translation.
    return pgettext(TAG, named) if named == vocabulary.label(identifier) else named


def percent(probability: float) -> str:
    """Never "100%": rounding must not turn a model's claim into a certainty."""
    return numbers.format_percent(min(probability, _SUREST), locale=locale())


def day(iso: str) -> str:
    """A bare year stays as it is."""
    return dates.format_date(date.fromisoformat(iso), "long", locale()) if iso.count("-") == 2 else iso


def timestamp(seconds: float) -> str:
    """In UTC and with no zone, as CKAN writes its own."""
    return datetime.fromtimestamp(seconds, timezone.utc).replace(tzinfo=None).isoformat(timespec="seconds")


def contents(primitive: str) -> str:
    """A primitive type, as a member of the public would call it."""
    names = {
        "integer": pgettext("type", "Whole numbers"),
        "float": pgettext("type", "Numbers"),
        "currency": pgettext("type", "Amounts"),
        "percentage": pgettext("type", "Percentages"),
        "boolean": pgettext("type", "Yes or no"),
        "date": pgettext("type", "Dates"),
        "datetime": pgettext("type", "Dates and times"),
        "time": pgettext("type", "Times of day"),
        "email": pgettext("type", "E-mail addresses"),
        "url": pgettext("type", "Web addresses"),
        "geometry": pgettext("type", "Points or shapes"),
        **dict.fromkeys(("postcode", "iban", "vat-number", "isbn", "ip-address"), pgettext("type", "Codes")),
    }
    return names.get(primitive) or pgettext("type", "Text")


def cause(kind: str) -> str:
    """A kind of failure, in a few words."""
    names = {
        "not-found": pgettext("cause", "Broken link"),
        "bad-url": pgettext("cause", "Not a valid address"),
        "private-address": pgettext("cause", "Not a public address"),
        "forbidden": pgettext("cause", "Not open to the public"),
        "web-page": pgettext("cause", "A web page, not a file"),
        "unreachable": pgettext("cause", "Server not reached"),
        "certificate": pgettext("cause", "Certificate not valid"),
        "timeout": pgettext("cause", "Server too slow"),
        "connection": pgettext("cause", "Download cut off"),
        "server-error": pgettext("cause", "Server error"),
        "http-error": pgettext("cause", "Refused by the server"),
        "busy": pgettext("cause", "Server busy"),
        "host-busy": pgettext("cause", "Waiting for a busy server"),
        "not-ready": pgettext("cause", "File not ready"),
        "too-large": pgettext("cause", "Too large"),
        "empty": pgettext("cause", "Empty file"),
        "damaged": pgettext("cause", "Damaged file"),
        "encrypted": pgettext("cause", "Protected by a password"),
        "unreadable": pgettext("cause", "Unreadable file"),
        "crashed": pgettext("cause", "Stopped the tagger"),
        "delayed": pgettext("cause", "Tagging held up"),
    }
    return names.get(kind) or kind.replace("-", " ").capitalize()
