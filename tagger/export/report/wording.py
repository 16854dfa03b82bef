"""The report's own sentences. Those that CKAN's pages also have are spelt as there, and translated once."""

from babel import Locale, localedata

from tagger.coverage.extent import Box
from tagger.errors import is_not_a_table
from tagger.languages import ENGLISH
from tagger.messages import Message
from tagger.tagging.results import Coverage
from tagger.tagging.wording import ResultWording

_REMEDIES = {
    ("not-found", "bad-url"): Message("Correct the link, or put the file back where it points."),
    ("private-address",): Message("Publish the file at a public address, or trust its host with --allow-host."),
    ("forbidden", "http-error"): Message("Let anyone download the file without signing in, or correct the link."),
    ("web-page",): Message("Link to the file itself, and not to the page that offers it."),
    ("message",): Message("Open the link to see what the server says, and link to the file itself."),
    ("unreachable", "timeout", "connection", "server-error"): Message(
        "Harvest again later. If it still fails, check the link and tell whoever runs the server."
    ),
    ("busy", "host-busy", "not-ready"): Message("Harvest again later."),
    ("certificate",): Message("Ask whoever runs the server to renew or correct its certificate."),
    ("too-large",): Message("Split the file into smaller ones, or save it as CSV."),
    ("empty",): Message("Replace the file with one that has rows, or remove it."),
    ("damaged", "unreadable"): Message("Save the file again from the program that made it, and replace this copy."),
    ("encrypted",): Message("Save a copy without the password."),
    ("entities",): Message("Save the XML without its DOCTYPE declaration."),
    ("no-space",): Message("Make room in the temporary folder, and harvest again."),
}
_RETRY = Message("Harvest again with --retry. If it still fails, report the file to the makers of ckanext-autotag.")


class ReportWording(ResultWording):
    def __init__(self, language: str) -> None:
        super().__init__(Locale(language if localedata.exists(language) else ENGLISH))
        # Without a catalogue, only dates, numbers and names follow the language that was asked for.
        self.page_locale = self.locale if self.catalogue.info() else Locale(ENGLISH)

    def plural_samples(self) -> dict[str, int]:
        """A number for each of the language's plural forms, by the name that a browser knows the form by."""
        return {self.page_locale.plural_form(number): number for number in (1_000_000, *range(110, -1, -1))}

    def remedy(self, kind: str) -> str:
        if is_not_a_table(kind):
            return ""
        return self(next((remedy for kinds, remedy in _REMEDIES.items() if kind in kinds), _RETRY))

    def sureness(self, probability: float, confirmed: bool) -> str:
        if confirmed:
            return self.gettext("Confirmed by an editor")
        return self.gettext("{percent} sure").format(percent=self.percent(probability))

    def untagged(self, primitive: str) -> str:
        return self.gettext("{type}, with no tag").format(type=self.contents(primitive))

    def unnamed_column(self, index: int) -> str:
        return self.gettext("Column {number}").format(number=index + 1)

    def time(self, coverage: Coverage) -> str | None:
        period = self.period(coverage)
        if period and coverage.time_source:
            return period + " " + self.gettext("(from {source})").format(source=self(coverage.time_source))
        return period

    def box(self, bbox: Box) -> str:
        # The mark keeps a minus sign on the left of its number in a right-to-left sentence.
        mark = "\N{LEFT-TO-RIGHT MARK}" * (self.page_locale.text_direction == "rtl")
        west, south, east, north = (f"{mark}{self.number(degrees, '.3f')}°" for degrees in bbox)
        edges = {"west": west, "south": south, "east": east, "north": north}
        return self.gettext("Latitude {south} to {north}, longitude {west} to {east}").format(**edges)

    def outdated(self, day: str | None) -> str:
        if not day:
            return self.gettext("This describes an earlier copy of the file. The last try to fetch it failed.")
        said = self.gettext("This describes the file as it was on {time}. The last try to fetch it failed.")
        return said.format(time=self.day(day))
