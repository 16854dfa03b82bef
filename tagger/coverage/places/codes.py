"""The places that postcodes and official area codes stand for."""

import re
from collections.abc import Sequence

from tagger.coverage.places.gazetteer import Kind, Match, kind, matches, settings
from tagger.text import words

Matches = tuple[tuple[int, int], ...]

# The gazetteer has only the first so many characters of these countries' postcodes.
POSTCODE_STARTS = {
    "AU": 4,
    "BR": 3,
    "CA": 1,
    "IN": 3,
    "JP": 3,
    "MX": 2,
    "MY": 2,
    "NL": 4,
    "PT": 4,
    "RO": 4,
    "IE": 3,
    "US": 5,
}
# A spreadsheet drops their leading zeros.
_DIGITS = {"AU": 4, "BR": 8, "DK": 4, "NO": 4, "RO": 6, **dict.fromkeys(("DE", "ES", "FI", "FR", "IT", "MX", "US"), 5)}
# Postcodes that show their country by their form.
POSTCODE_FORMS = {
    "GB": re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}\b"),
    "CA": re.compile(r"\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b"),
    "NL": re.compile(r"\b[1-9]\d{3} ?[A-Z]{2}\b"),
    "BR": re.compile(r"\b\d{5}-\d{3}\b"),
    "PT": re.compile(r"\b\d{4}-\d{3}\b"),
    "PL": re.compile(r"(?<![\d-])\d\d-\d{3}(?![\d-])"),
    "US": re.compile(r"\b\d{5}-\d{4}\b|(?<=\b[A-Z]{2} )\d{5}\b"),
}
_BRITISH_DISTRICT = re.compile(r"([A-Z]{1,2})(\d\d?)[A-Z]?(?:\d[A-Z]{2})?$")
_BRITISH_AREA = re.compile(r"[EWSNK][0-69]\d{7}$")
_DUTCH_AREA = re.compile(r"(?:GM\d{4}|WK\d{4}\w\w|BU\d{4}\w{4})$")
_NUTS_3 = re.compile(r"[A-Z]{2}\w\d\w$")
_LETTERED = re.compile(r"[A-Z]{2}(?:-[A-Z\d]{1,3}|[A-Z\d]{1,3})$")
# The humanitarian agencies' codes: a country's letters and then digits.
_P_CODE = re.compile(r"([A-Z]{2,3})\d{2,12}$")


def postcode_key(country: str, postcode: str) -> str:
    plain = re.sub(r"^[A-Z]{1,2}-(?=\d{4})|\.0$|[\s.-]", "", postcode.upper())
    if plain.isdigit() and len(plain) + 1 == _DIGITS.get(country):
        plain = f"0{plain}"
    return f"post:{country}:{plain[: POSTCODE_STARTS.get(country)]}"


def postcode_matches(country: str, postcode: str) -> Matches:
    if country != "GB":
        return matches(postcode_key(country, postcode)) if len(postcode) > 2 else ()
    district = _BRITISH_DISTRICT.match(postcode.upper().replace(" ", ""))
    return (matches(f"post:GB:{district[1]}{district[2]}") or matches(f"post:GB:{district[1]}")) if district else ()


def postcode_country(header: str, values: Sequence[str]) -> tuple[str | None, bool]:
    """The country that a column's form or header points to, and whether it leaves no doubt."""
    for country, form in POSTCODE_FORMS.items():
        if 2 * sum(bool(form.search(value.upper())) for value in values[:8]) > len(values[:8]):
            return country, True
    said = words(header)
    for country, listed in settings()["postcode_headers"].items():
        # "PLZ" heads Austria's four digits too, which would pass for Germany's without their zero.
        if _names_one_of(said, listed) and 2 * sum(len(value) >= 5 for value in values) > len(values):
            return country, False
    return None, False


def _names_one_of(said: list[str], listed: str) -> bool:
    joined = "".join(said)
    return any(word in joined and (len(word) > 4 or word in said) for word in listed.split())


def area_matches(header: str, codes: Sequence[str]) -> list[Matches]:
    """For each code, the places that it may stand for. A bare number counts only if the header names its scheme."""
    said = words(header)
    for scheme in settings()["schemes"]:
        if _names_one_of(said, scheme["headers"]):
            return [_numbered(scheme["country"], scheme["widths"], code) for code in codes]
    if _names_one_of(said, "pcode"):
        found = (_P_CODE.match(code.upper()) for code in codes)
        return [_countries(each[1]) if each else () for each in found]
    return [_lettered(code.upper()) for code in codes]


def _lettered(code: str) -> Matches:
    if _BRITISH_AREA.match(code):
        return matches(f"area:GB:{code[0]}")
    if _DUTCH_AREA.match(code):
        return _countries("NL")
    if not _LETTERED.match(code):
        return ()
    found = matches(f"code:{code}")
    if found or not _NUTS_3.match(code):
        return found
    # NUTS regions are renumbered every few years, mostly inside the same wider one.
    return tuple((node, Match.PART) for node, _ in matches(f"code:{code[:4]}") or matches(f"code:{code[:3]}"))


def _countries(letters: str) -> Matches:
    return tuple((node, Match.PART) for node, _ in matches(letters.lower()) if kind(node) == Kind.COUNTRY)


def _numbered(country: str, widths: Sequence[int], code: str) -> Matches:
    code = code.removesuffix(".0")
    if len(code) not in widths and len(code) + 1 in widths:
        code = f"0{code}"
    return matches(f"area:{country}:{code[:2]}") if len(code) in widths else ()
