"""Layouts of a value that hint at its meaning without being a type of their own."""

from tagger.primitives import dates
from tagger.primitives.conventions import CONVENTIONS
from tagger.primitives.texts import Pattern
from tagger.primitives.types import PRIMITIVES

_YEAR = r"(?:1[89]|20)\d\d"
_MONTH = r"(?:0?[1-9]|1[0-2])"
_QUARTER = (
    r"(?i:(?:q|qtr|quarter|t|trim|trimestre|k[wv]?|kvartal|uke|vecka|uge|kwartaal|quartal|w|wk|week|s|h)[-. #]*\d\d?"
    r"|[1-4]\.?[º°]? ?(?:q|kv|trim|trimestre|quartal|kvartal)\.?)"
)
_NAME = r"[A-ZÀ-ÞĀ-ž][A-Za-zÀ-ÿĀ-ž'-]+"

FORMATS: dict[str, Pattern] = {
    **{name: each.pattern for name, each in PRIMITIVES.items() if each.parents},
    **{
        f"postcode-{country}": Pattern(f"(?i:{CONVENTIONS.postcodes[country]})", within=PRIMITIVES["postcode"].pattern)
        for country in ("GB", "CA", "NL")
    },
    "year": Pattern(rf"(?i:fy ?)?{_YEAR}(?:\.0+)?|FY ?\d\d", without="-/:", longest=8),
    "years": Pattern(rf"(?:[A-Za-z]+ ?)?{_YEAR} ?(?:[-/–_]|to|a|à) ?(?:{_YEAR}|\d\d)", shortest=7, longest=20),
    "year-month": Pattern(
        rf"{_YEAR}(?:[-/. ]|MM?){_MONTH}|{_YEAR}(?:0[1-9]|1[0-2])|{_MONTH}[-/]{_YEAR}"
        rf"|{dates.MONTH_NAME}[-/., ]*(?:de )?(?:{_YEAR}|\d\d)|(?:{_YEAR}|\d\d)[-/ ]{dates.MONTH_NAME}",
        without=":$%",
        shortest=5,
        longest=20,
    ),
    "quarter": Pattern(
        rf"(?:(?:FY ?)?\d{{2,4}}[-/ ]*)?{_QUARTER}(?:[-/ ]*(?:FY ?)?\d{{2,4}})?", ("9", "Aa"), longest=20
    ),
    "compact-date": dates.COMPACT_DATE,
    "midnight": Pattern(r".*[T ]0?0:00(?::00.*)?", (":",), within=dates.DATE),
    "no-day": Pattern(r"(?:1899-12-3[01]|19[07]0-01-01).*", (":",), within=dates.DATE),
    "four-digit-time": Pattern(r"(?:[01]?\d|2[0-3])[0-5]\d", without="Aa.", longest=4),
    "stopwatch": Pattern(r"\d+:\d\d:(?:\d[1-9]|[1-5]0)(?:\.\d+)?", (":",), "Aa-"),
    "past-24": Pattern(r"(?:2[5-9]|[3-9]\d|\d{3,}):\d\d(?::\d\d)?", (":",), "Aa-"),
    "hours": Pattern(r".*\d(?:[:h.]\d\d| ?[apAP])\D{0,5}(?:-|–|to|a|à|tot|bis) ?\d.*", ("9", "-aé")),
    "five-digits": Pattern(r"\d{5}(?:-?\d{4}|-|\.0)?", without="Aa", shortest=5, longest=10),
    "leading-zero": Pattern(r"0\d+", without="Aa.-"),
    "cents": Pattern(r"[^.]*\d\.\d\d\D*|[^,]*\d,\d\d\D*", ("9", ".,"), "a:/", longest=20),
    "grouped": Pattern(r"\D*\d{1,3}(?:,\d{3})+(?:\.\d+)?\D*", (",",), "a"),
    "outward-code": Pattern(r"[A-Z]{1,2}\d[A-Z\d]?(?: \d)?", ("9", "A"), longest=6),
    "official-code": Pattern(
        r"[EWSNK][0-49]\d{7}|(?:GM|WK|BU|PV)\d{2,8}|\d\d[A-Z]{2}(?:[A-Z]{2})?|\d{7}US\d+", ("9", "A"), " .,/:"
    ),
    "local-postcode": Pattern(r"\d\d-\d{3}|\d{3} \d\d|\d{5}-\d{3}", ("9", "- "), "Aa.", 6, 9),
    "nuts-code": Pattern(
        r"(?:AT|BE|BG|CH|CZ|DE|DK|EL|ES|FI|FR|HR|HU|IE|IT|NL|NO|PL|PT|RO|SE|SK|UK)(?:[A-M\d](?:\d[\dA-Z]{0,2}|[A-Z]\d)|-[A-Z\d]{1,3})",
        ("A",),
        "a .,/:",
        4,
        6,
    ),
    "binomial": Pattern(
        r"[A-Z][a-z]{2,}(?:us|um|a|is|er|x|o|es|on) (?:x )?[a-z]{2,}(?:us|um|a|is|ii|es|ens|ur|er|x)(?: .*)?",
        (" ", "a"),
        "9",
        9,
        80,
    ),
    "prefixed-number": Pattern(r"[A-Z]{2,3}\d{1,9}", ("9", "A"), " .,/:"),
    "phone-layout": Pattern(
        r"(?:(?:\+?1[-. ]?)?\(?\d{3}\)?[-. /]{1,2}\d{3}[-. ]+\d{4}|\(\d{2,5}\)[- ]?\d[\d -]{5,9}"
        r"|(?:\+ ?|00)[1-9][\d ().-]{7,18}|0\d{1,4}[-/ .]+\d{2,4}[ .-]?\d{2,4}(?:[ .-]?\d{2,3}){1,2}"
        r"|\d{3}[- ]\d{4}|[6-9]\d\d \d\d \d\d \d\d|[6-9]\d\d \d{3} \d{3})(?:[ ,;/xX].*)?",
        needs=("9", " -.+("),
        without=":",
        shortest=8,
    ),
    "dialable": Pattern("|".join(CONVENTIONS.phones.values()), without="Aa -./", shortest=9, longest=13),
    "domain": Pattern(r"(?i:[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|gov|edu|[a-z]{2})(?:/\S*)?)", (".",), " @", 6, 200),
    "holds-link": Pattern(r"(?s:.+https?://.*)", ("/",), shortest=12, longest=200),
    "ends-in-point": Pattern(r"(?s:.*\(-?\d+\.\d+°?,? +-?\d+\.\d+°?\))", ("(",), shortest=12, longest=200),
    "number-first": Pattern(r"(?s:\d+(?:-\d+)?[A-Za-z]?,? +\w+.*[A-Za-z].*)", ("9", "Aa"), longest=200),
    "number-last": Pattern(r"\D{5,} \d{1,4} ?[A-Za-z]?", ("9", "Aa"), longest=200),
    "street-ending": Pattern(
        r"(?i:.*\w(?:straat|laan|weg|plein|kade|dijk|gracht|singel|stra(?:ß|ss)e|str\.|gasse|platz|allee)\b.*)",
        ("Aa",),
        shortest=6,
        longest=80,
    ),
    "part-of-building": Pattern(
        r"(?i:(?:suite|ste|apt|unit|room|rm|floor|#)\.? ?#?\w{1,5}|\d+\w\w (?:floor|fl)\.?)", longest=14
    ),
    "percent-unit": Pattern(
        r"\D*(?:%|(?i:percent|prevalence|porcent|pourcent|pro[csz]ent))\D*", ("%Aa",), "9", longest=32
    ),
    "acronym": Pattern(r"[A-Z]{2,6}", ("A",), "9a .", longest=6),
    "title-case": Pattern(r"[A-Z]\S*(?: [^a-z\s]\S*)+", ("a",), longest=80),
    "with-state": Pattern(r"\D+, [A-Z]{2}", (",",), "9"),
    "band": Pattern(
        r"\D{0,12}\d\d? ?(?:[-–]|to|a|à|y|tot|t/m|bis|til|až|do) ?\d\d?\D{0,10}|\d\d ?\+\D*", needs=("9", "-+aAé")
    ),
    "surname-first": Pattern(rf"{_NAME}(?: {_NAME})?, ?{_NAME}(?: [A-Z]\.?| {_NAME})?", (",",), "9"),
    "with-initial": Pattern(rf"(?:{_NAME} )?(?:[A-Z]\.? ?){{1,2}} (?:van |de |der )*{_NAME}", (" ",), "9"),
}
