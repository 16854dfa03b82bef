"""The primitive types. Each is declared here once; its examples are its tests."""

import ipaddress
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from tagger.primitives import dates, degrees, numbers
from tagger.primitives.conventions import CONVENTIONS
from tagger.primitives.texts import Pattern


@dataclass(frozen=True)
class Primitive:
    name: str
    # Completes "98% of values are ...".
    plural: str
    parents: tuple[str, ...]
    pattern: Pattern
    examples: tuple[str, ...]
    counterexamples: tuple[str, ...] = ()
    # A mark that writers often leave off: "£5" among plain numbers still makes a column of currency.
    mark: bool = False


def _valid(number_kind: str) -> Callable[[str], bool]:
    """python-stdnum is imported only when a cell looks like one of its numbers."""
    return lambda text: import_module(f"stdnum.{number_kind}").is_valid(text)


def _is_ip_address(text: str) -> bool:
    try:
        ipaddress.ip_interface(text)
    except ValueError:
        return False
    return True


_POSTCODES = "|".join(CONVENTIONS.postcodes[country] for country in ("GB", "CA", "NL", "PT"))
_FLAGS = "yes|no|s[ií]|oui|non|ja|nee|nein|true|false|verdadero|falso|vrai|faux|waar|onwaar|wahr|falsch"
_DEGREES = r"-?\d{1,3}\.\d{3,}"
_MAILBOX = r"[^\s@,;<>]+@[^\s@,;<>]+\.[A-Za-z]{2,}"
_TEXT = ("string",)
_NUMBER_OR_TEXT = ("float", "integer", "string")

# fmt: off
_DECLARED = (
    Primitive("string", "text", (), Pattern("(?s:.*)", needs=(), longest=2**31 - 1), ("Town hall", "B2")),
    Primitive("float", "numbers", _TEXT, numbers.DECIMAL,
              ("3.14", "-0,5", "1.200,50", "1,200.50", "(350.00)", "1 200,5", "6.02e23", "7.25-", "−3.5"),
              ("1.2.3", "12a", "1-2")),
    Primitive("integer", "whole numbers", ("float",), numbers.WHOLE,
              ("42", "-7", "1,200", "1.200.000", "12 000", "(35)"), ("4.5", "1,20")),
    Primitive("currency", "amounts with a currency sign", _NUMBER_OR_TEXT, numbers.PRICED,
              ("£1,200", "1.200,50 €", "-$3.50", "($350.00)", "$ -4", "EUR 12", "R$ 9,90", "€ 15,-"),
              ("1200", "£", "ABC 12"), mark=True),
    Primitive("percentage", "numbers with a per cent sign", _NUMBER_OR_TEXT, numbers.PER_CENT,
              ("12%", "-0.5%", "33,3 %", "<1%"), ("12", "% of total"), mark=True),
    Primitive("boolean", "words for yes and no", _TEXT,
              Pattern(f"(?i:{_FLAGS}|[yntf])", needs=("Aa",), without="9 ", longest=9),
              ("yes", "N", "TRUE", "Sí", "non", "nee", "Nein"), ("maybe", "2", "M")),
    Primitive("date", "dates", _TEXT, dates.DATE,
              ("2024-02-29", "31/01/2011", "1/31/11", "3 March 2020", "04-Jan-11", "March 3rd, 2020", "1. März 2021",
               "5 de enero de 2019", "1er août 2018", "maandag 3 mei 2021", "3. 4. 2021", "7 września 2020 r."),
              ("2024-13-01", "2024", "32/01/2011", "3 Markets 2020")),
    Primitive("datetime", "dates with a time", ("date",), dates.DATE_AND_TIME,
              ("2024-02-29T13:05:00.000", "1/31/2011 4:05 PM", "2020-01-01 00:00:00+01:00"), ("2024-02-29", "13:05"),
              mark=True),
    Primitive("time", "clock times", _TEXT, Pattern(rf"{dates.CLOCK}(?:Z|\+\d\d:\d\d)?", needs=("9", ":Aa")),
              ("13:05", "9:30 am", "23:59:59", "14h30", "10.30pm", "7 PM"), ("25:00", "09:00-17:00", "12:75", "10.30")),
    Primitive("email", "e-mail addresses", _TEXT,
              Pattern(rf"(?:mailto:)?{_MAILBOX}(?:[\s,;/-]+{_MAILBOX})*[.,;]?", needs=("@",), longest=400),
              ("clerk@example.org", "a@example.org; b@example.org"), ("@handle", "3 @ 4.50")),
    Primitive("url", "web addresses", _TEXT,
              Pattern(r"(?i:(?:https?|ftps?)://|www\.)[^\s]+(?: [^\s]+){0,4}", ("Aa", "./"), longest=4000),
              ("https://example.org/a?b=1", "www.example.org"), ("example", "see https://example.org")),
    Primitive("postcode", "postcodes", _TEXT,
              Pattern(rf"(?i:{_POSTCODES})|\d{{5}}-\d{{4}}", ("9", "Aa-"), without="./:", shortest=5, longest=10),
              ("SW1A 1AA", "m41 9ap", "K1A 0B1", "1012 AB", "20500-0003"), ("12345", "ZZ1 1ZZ")),
    Primitive("geometry", "points or shapes", _TEXT,
              Pattern(rf"(?s:(?:SRID=\d+;)?(?i:(?:multi)?(?:point|linestring|polygon)|geometrycollection)[ ZM]*\(.*"
                      rf"|\{{.*[\"'](?:coordinates|latitude)[\"'].*)|[(\[]? ?{_DEGREES}°?[,; ]\s*{_DEGREES}°? ?[)\]]?"
                      rf"|{degrees.MARKED_PAIR}|{degrees.HEX_WKB}",
                      needs=("9", "(, :Aaé"), shortest=10, longest=2**31 - 1),
              ("POINT (4.9 52.4)", "(51.5072, -0.1276)", '{"type": "Point", "coordinates": [4.9, 52.4]}',
               "52°22′N 4°54′E", "S 22.7165 W 46.1022", "01010000009a999999999913403333333333334a40"),
              ("Point Reyes 1", "1.5, 2.5")),
    Primitive("iban", "IBANs with valid check digits", _TEXT,
              Pattern(r"[A-Z]{2}\d\d(?: ?[A-Z\d]){11,30}", ("9", "A"), "a.-", 15, 42, check=_valid("iban")),
              ("GB82 WEST 1234 5698 7654 32", "NL91ABNA0417164300"), ("NL92ABNA0417164300",)),
    Primitive("vat-number", "VAT numbers with valid check digits", _TEXT,
              Pattern(rf"(?:{'|'.join(CONVENTIONS.vat_prefixes)}) ?[A-Z\d]{{2}}[\d .]{{5,12}}[A-Z\d]{{1,3}}",
                      ("9", "A"), "a", 10, 18, check=_valid("vatin")),
              ("DE136695976", "GB 980 7806 84", "NL004495445B01"), ("DE136695977",)),
    Primitive("isbn", "ISBNs with a valid check digit", ("integer", "string"),
              Pattern(r"97[89](?:[- ]?\d){10}|\d{1,5}-\d{1,7}-\d{1,7}-[\dX]|\d{9}X", without="a./:", shortest=10,
                      longest=17, check=_valid("isbn")),
              ("978-0-306-40615-7", "9780306406157", "0-306-40615-2"), ("978-0-306-40615-8",)),
    Primitive("ip-address", "IP addresses", _TEXT,
              Pattern(r"(?:\d{1,3}(?:\.\d{1,3}){3}|(?i:[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}))(?:/\d+)?",
                      ("9", ".:"), " -", 3, 49, check=_is_ip_address),
              ("192.0.2.17", "2001:db8::1"), ("192.0.2.317", "12:30:45")),
)
# fmt: on


def _depth(name: str) -> int:
    parents = next(primitive.parents for primitive in _DECLARED if primitive.name == name)
    return 1 + max(map(_depth, parents), default=0)


# Most specific first: every type comes before all of its parents, and otherwise later declarations win.
PRIMITIVES = {each.name: each for each in sorted(_DECLARED, key=lambda each: _depth(each.name))[::-1]}
