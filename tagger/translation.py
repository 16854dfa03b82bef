"""The message catalogues, which serve the portal's pages and the HTML report.

They are read from their .po files when first needed, so there is no compiled copy to go stale.
"""

import logging
import re
import unicodedata
from datetime import date
from functools import cache
from io import BytesIO
from pathlib import Path
from string import Formatter

from babel import Locale, dates, numbers
from babel.messages import catalog, mofile, pofile
from babel.support import Translations

from tagger.languages import language_code
from tagger.messages import Message, Wording

log = logging.getLogger(__name__)

# Where CKAN's translators look. It is installed with this package, and reading it needs no CKAN.
FOLDER = Path(__file__).parent.parent / "ckanext" / "autotag" / "i18n"
DOMAIN = "ckanext-autotag"
# The contexts of a `Message`'s template, and of the label of a column's tag.
MESSAGE, TAG = "message", "tag"

# Jinja trusts a translation as HTML, and fills it in with the % operator.
_SPECIAL = '<>"%'
_MONTH_OR_DAY = re.compile(r"\d{4}-\d\d(-\d\d)?")


def catalogue_path(name: str) -> Path:
    return FOLDER / name / "LC_MESSAGES" / f"{DOMAIN}.po"


@cache
def translations(locale: str) -> Translations:
    """For a locale such as "de", "pt_BR" or "nb_NO": its own catalogue, or else its language's, or else none."""
    paths = (catalogue_path(name) for name in (locale, language_code(locale)) if name.isidentifier())
    path = next(filter(Path.is_file, paths), None)
    try:
        return _compiled(path) if path else Translations()
    except (ValueError, LookupError, pofile.PoFileError) as error:
        log.warning("%s cannot be read, so English is shown: %s", path, error)
        return Translations()


def _compiled(path: Path) -> Translations:
    with path.open("rb") as file:
        entries = pofile.read_po(file, abort_invalid=True)
    for entry in list(entries):
        if entry.id and not is_usable(entry):
            entries.delete(entry.id, entry.context)
    compiled = BytesIO()
    mofile.write_mo(compiled, entries)
    compiled.seek(0)
    return Translations(compiled)


def is_usable(entry: catalog.Message) -> bool:
    """Whether every form is translated, with the placeholders of the English and no markup of its own."""
    english = entry.id if isinstance(entry.id, str) else entry.id[-1]
    forms = [entry.string or ""] if isinstance(entry.string, str | None) else entry.string
    try:
        return not entry.fuzzy and all(form and _skeleton(form) == _skeleton(english) for form in forms)
    except ValueError:
        return False


def _skeleton(template: str) -> tuple[set[tuple], list[str]]:
    parts = list(Formatter().parse(template))
    special = sorted(letter for part in parts for letter in part[0] if letter in _SPECIAL)
    return {part[1:] for part in parts if part[1] is not None}, special


def period_label(code: str, locale: Locale | str) -> str:
    """Months and days as the language writes them. Other periods keep their codes."""
    ends = code.split("–")
    if not _MONTH_OR_DAY.fullmatch(ends[0]):
        return code
    form = "medium" if ends[0].count("-") == 2 else "LLLL y"
    return " – ".join(dates.format_date(date.fromisoformat(f"{end}-01"[:10]), form, locale) for end in ends)


class LocalWording(Wording):
    """Words messages with a locale's translations, quotation marks and numbers."""

    def __init__(self, locale: Locale, catalogue: Translations | None = None) -> None:
        self.locale = locale
        self.catalogue = catalogue or translations(str(locale))
        super().__init__(self._translated)

    def __call__(self, text: str) -> str:
        try:
            return super().__call__(text)
        except (LookupError, ValueError, AttributeError, TypeError):
            # A portal may lay a catalogue of its own over ours, and that one is not checked.
            return str(text)

    def _translated(self, template: str) -> str:
        found = self.catalogue.upgettext(MESSAGE, template)
        return found if found != template else self.catalogue.upgettext(TAG, template)

    def isolated(self, text: str) -> str:
        """What `bdi` does in a page, for text that is also sent through the API."""
        mixed = any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)
        if mixed or self.locale.text_direction == "rtl":
            return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
        return str(text)

    def quoted(self, text: str) -> str:
        return self(Message("“{text}”", text=self.isolated(text)))

    def period_code(self, code: str) -> str:
        return self.isolated(period_label(code, self.locale))

    def number(self, value: float, format_spec: str) -> str:
        if format_spec.endswith("%"):
            return numbers.format_percent(value, locale=self.locale)
        # Years and status codes are not grouped.
        digits = format(value, format_spec.replace(",", ""))
        grouped = "," in format_spec
        return numbers.format_decimal(digits, locale=self.locale, group_separator=grouped, decimal_quantization=False)
