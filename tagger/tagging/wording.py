"""Labels, dates, types and causes in a reader's language, for CKAN's pages and the report alike."""

from datetime import date

from babel import Locale, dates, numbers
from babel.support import Translations

from tagger.messages import Message
from tagger.tagging.results import Coverage
from tagger.tagging.vocabulary import Vocabulary
from tagger.translation import TAG, LocalWording

_SUREST = 0.99


class ResultWording(LocalWording):
    def __init__(self, locale: Locale, catalogue: Translations | None = None) -> None:
        super().__init__(locale, catalogue)
        self.gettext, self.pgettext = self.catalogue.ugettext, self.catalogue.upgettext

    def label(self, identifier: str, vocabulary: Vocabulary) -> str:
        named = vocabulary.label(identifier, str(self.locale))
        # The language folders name subjects and topics. Without a context, "Date" would get CKAN's own translation.
        return self.pgettext(TAG, named) if named == vocabulary.label(identifier) else named

    def link_reason(self, reason: Message, subject: str | None, vocabulary: Vocabulary) -> str:
        """The subject that two datasets share is stored with its English label."""
        if subject and vocabulary.concept(subject):
            reason = Message(reason.template, subject=self.label(subject, vocabulary))
        return self(reason)

    def percent(self, probability: float) -> str:
        """Never "100%": rounding must not turn a model's claim into a certainty."""
        return numbers.format_percent(min(probability, _SUREST), locale=self.locale)

    def day(self, iso: str) -> str:
        """A bare year stays as it is."""
        return dates.format_date(date.fromisoformat(iso), "long", self.locale) if iso.count("-") == 2 else iso

    def period(self, coverage: Coverage) -> str | None:
        if not (coverage.start and coverage.end):
            return None
        if len(runs := coverage.year_runs()) > 1:
            return ", ".join(runs)
        start, end = self.isolated(self.day(coverage.start)), self.isolated(self.day(coverage.end))
        return start if start == end else self.pgettext("period", "{start} to {end}").format(start=start, end=end)

    def link_kinds(self) -> dict[str, str]:
        return {
            "duplicate": self.pgettext("link", "Duplicate"),
            "series": self.pgettext("link", "Same series"),
            "joinable": self.pgettext("link", "Can be joined"),
            "related": self.pgettext("link", "Related"),
        }

    def contents(self, primitive: str) -> str:
        """A primitive type, as a member of the public would call it."""
        names = {
            "integer": self.pgettext("type", "Whole numbers"),
            "float": self.pgettext("type", "Numbers"),
            "currency": self.pgettext("type", "Amounts"),
            "percentage": self.pgettext("type", "Percentages"),
            "boolean": self.pgettext("type", "Yes or no"),
            "date": self.pgettext("type", "Dates"),
            "datetime": self.pgettext("type", "Dates and times"),
            "time": self.pgettext("type", "Times of day"),
            "email": self.pgettext("type", "E-mail addresses"),
            "url": self.pgettext("type", "Web addresses"),
            "geometry": self.pgettext("type", "Points or shapes"),
            **dict.fromkeys(("postcode", "iban", "vat-number", "isbn", "ip-address"), self.pgettext("type", "Codes")),
        }
        return names.get(primitive) or self.pgettext("type", "Text")

    def cause(self, kind: str) -> str:
        """A kind of failure, in a few words."""
        names = {
            "not-found": self.pgettext("cause", "Broken link"),
            "bad-url": self.pgettext("cause", "Not a valid address"),
            "private-address": self.pgettext("cause", "Not a public address"),
            "forbidden": self.pgettext("cause", "Not open to the public"),
            "web-page": self.pgettext("cause", "A web page, not a file"),
            "unreachable": self.pgettext("cause", "Server not reached"),
            "certificate": self.pgettext("cause", "Certificate not valid"),
            "timeout": self.pgettext("cause", "Server too slow"),
            "connection": self.pgettext("cause", "Download cut off"),
            "server-error": self.pgettext("cause", "Server error"),
            "http-error": self.pgettext("cause", "Refused by the server"),
            "busy": self.pgettext("cause", "Server busy"),
            "host-busy": self.pgettext("cause", "Waiting for a busy server"),
            "not-ready": self.pgettext("cause", "File not ready"),
            "too-large": self.pgettext("cause", "Too large"),
            "empty": self.pgettext("cause", "Empty file"),
            "damaged": self.pgettext("cause", "Damaged file"),
            "encrypted": self.pgettext("cause", "Protected by a password"),
            "unreadable": self.pgettext("cause", "Unreadable file"),
            "entities": self.pgettext("cause", "XML with entities"),
            "message": self.pgettext("cause", "A message, not a file"),
            "no-space": self.pgettext("cause", "No room on the disk"),
            "storage": self.pgettext("cause", "File storage not reached"),
            "document": self.pgettext("cause", "Document"),
            "map-service": self.pgettext("cause", "Map service"),
            "not-a-table": self.pgettext("cause", "Not a table"),
            "hidden": self.pgettext("cause", "Hidden sheet"),
            **dict.fromkeys(("suspected", "unexpected"), self.pgettext("cause", "Fault in the tagger")),
            "crashed": self.pgettext("cause", "Stopped the tagger"),
            "delayed": self.pgettext("cause", "Tagging held up"),
        }
        return names.get(kind) or kind.replace("-", " ").capitalize()
