"""Which official numbering schemes a column's values belong to. python-stdnum checks the digits."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import import_module
from math import comb
from typing import Literal

from tagger.languages import ENGLISH

Holder = Literal["person", "organisation"]

_NUMBER = re.compile(r"(?!\d+\.\d+$)(?=(?:\D*\d){6})[A-Z\d][A-Z\d ./+-]{6,23}|\d{7,}\.0", re.IGNORECASE | re.ASCII)
_SEPARATORS = str.maketrans("", "", " ./-")
# Of the values that are laid out as a scheme's, the share that must pass; and of all values, the share so laid out.
_PASSING, _FITTING = 0.75, 0.25
# The most that luck may explain, as a probability.
_LUCK = 2e-4


@dataclass(frozen=True, eq=False)
class Scheme:
    # Its module in python-stdnum, or none if the layout is all that there is to check.
    module: str | None
    holder: Holder
    # The languages of the tables that it is expected in, which settle a number that two schemes share.
    languages: str
    # Of a value in capitals, without its separators unless `as_written`.
    layout: str
    # How often a value so laid out passes by luck.
    luck: float = 0.1
    # Its digits, where spreadsheets drop the leading zeros.
    width: int = 0
    as_written: bool = False

    def fits(self, value: str) -> bool:
        return bool(_compiled(self.layout).fullmatch(value))

    def passes(self, value: str) -> bool:
        return not self.module or _validator(self.module)(value.zfill(self.width))


_DAY_FIRST = r"[0-7]\d[0-5]\d{3}"
SCHEMES = (
    # Payment cards, and further down Canada's social insurance numbers.
    Scheme("luhn", "person", "", r"(?:4\d|5[1-5]|2[2-7]|6[025])\d{14}|3[47]\d{13}"),
    Scheme("us.ssn", "person", "en", r"\d{3}-\d\d-\d{4}", as_written=True),
    Scheme(None, "person", "en", r"[A-Z]{2}\d{6}[A-D]"),
    Scheme("gb.nhs", "person", "en", r"[4-79]\d{9}"),
    Scheme("ie.pps", "person", "en", r"\d{7}[A-W][A-IW]?"),
    Scheme("luhn", "person", "en", r"\d{9}"),
    Scheme("au.tfn", "person", "en", r"\d{9}"),
    Scheme("de.idnr", "person", "de", r"[1-9]\d{10}", luck=0.01),
    Scheme("at.vnr", "person", "de", rf"\d{{4}}{_DAY_FIRST}"),
    Scheme("ch.ssn", "person", "de fr it", r"756\d{10}"),
    Scheme("fr.nir", "person", "fr", r"[1-478]\d{5}[\dAB]\d{8}", luck=0.01),
    Scheme("be.nn", "person", "fr nl", r"\d\d[01]\d[0-3]\d{6}", luck=0.02),
    Scheme("nl.bsn", "person", "nl", r"\d{8,9}", width=9),
    Scheme("es.dni", "person", "es", r"\d{7,8}[A-Z]", luck=0.05, width=9),
    Scheme("es.nie", "person", "es", r"[XYZ]\d{7}[A-Z]", luck=0.02),
    Scheme("mx.curp", "person", "es", r"[A-Z]{4}\d{6}[A-Z]{6}[A-Z\d]\d", luck=0.001),
    Scheme("mx.rfc", "person", "es", r"[A-Z]{4}\d{6}[A-Z\d]{3}", luck=0.05),
    Scheme("ar.cuit", "person", "es", r"2[0347]\d{9}"),
    Scheme("cl.rut", "person", "es", r"[12]?\d\.?\d{3}\.?\d{3}-[\dK]", as_written=True),
    Scheme("it.codicefiscale", "person", "it", r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z][A-Z\d]{3}[A-Z]", luck=0.001),
    Scheme("br.cpf", "person", "pt", r"\d{9,11}", luck=0.01, width=11),
    Scheme("pt.nif", "person", "pt", r"[123]\d{8}"),
    Scheme("pl.pesel", "person", "pl", r"\d\d[0-3]\d[0-3]\d{6}"),
    Scheme("cz.rc", "person", "cs", r"\d\d[0-8]\d[0-3]\d{5}"),
    Scheme("se.personnummer", "person", "sv", r"(?:19|20)?\d\d[01]\d{3}\+?\d{4}"),
    Scheme("dk.cpr", "person", "da", rf"{_DAY_FIRST}-\d{{4}}", luck=0.2, as_written=True),
    Scheme("no.fodselsnummer", "person", "no", rf"{_DAY_FIRST}\d{{5}}", luck=0.01),
    Scheme("fi.hetu", "person", "fi sv", rf"{_DAY_FIRST}[-+A-FU-Y]\d{{3}}[\dA-Y]", luck=0.03, as_written=True),
    Scheme("lei", "organisation", "", r"[A-Z\d]{18}\d\d", luck=0.01),
    Scheme("au.abn", "organisation", "en", r"\d{11}", luck=0.012),
    Scheme("au.acn", "organisation", "en", r"\d{9}"),
    Scheme("at.businessid", "organisation", "de", r"FN\d{5,6}[A-Z]"),
    Scheme("ch.uid", "organisation", "de fr it", r"CHE\d{9}", luck=0.001),
    Scheme("fr.siren", "organisation", "fr", r"\d{9}"),
    Scheme("fr.siret", "organisation", "fr", r"\d{14}", luck=0.01),
    Scheme("be.vat", "organisation", "fr nl", r"[01]?\d{9}", luck=0.01, width=10),
    Scheme("es.cif", "organisation", "es", r"[A-HJNP-SUVW]\d{7}[\dA-J]"),
    Scheme("ar.cuit", "organisation", "es", r"3[034]\d{9}"),
    Scheme("cl.rut", "organisation", "es", r"[5-9]\d\.?\d{3}\.?\d{3}-[\dK]", as_written=True),
    Scheme("co.nit", "organisation", "es", r"[89]\d{9}"),
    Scheme("pe.ruc", "organisation", "es", r"20\d{9}"),
    Scheme("it.iva", "organisation", "it", r"\d{9,11}", luck=0.02, width=11),
    Scheme("br.cnpj", "organisation", "pt", r"\d{12,14}", luck=0.01, width=14),
    Scheme("pt.nif", "organisation", "pt", r"[5-9]\d{8}"),
    Scheme("pl.nip", "organisation", "pl", r"\d{10}"),
    Scheme("pl.regon", "organisation", "pl", r"\d{9}|\d{14}"),
    Scheme("cz.dic", "organisation", "cs", r"\d{5,8}", width=8),
    Scheme("se.orgnr", "organisation", "sv", r"\d\d[2-9]\d{7}"),
    Scheme("dk.cvr", "organisation", "da", r"[1-9]\d{7}"),
    Scheme("no.orgnr", "organisation", "no", r"[89]\d{8}"),
    Scheme("fi.ytunnus", "organisation", "fi sv", r"\d{7}-\d", as_written=True),
)


def number_holder(values: tuple[str, ...], language: str) -> Holder | Literal["either"] | None:
    """Whose numbers some distinct values are. A column with people's among organisations' is of people."""
    passed = _passed_schemes(values) if any(map(_NUMBER.fullmatch, values[:4])) else {}
    if not passed:
        return None
    # English headers are written everywhere, so they rule out no country.
    local = {s: found for s, found in passed.items() if language != ENGLISH and language in s.languages} or passed
    people, bodies = (
        frozenset().union(*(found for scheme, found in local.items() if scheme.holder == holder))
        for holder in ("person", "organisation")
    )
    if people and people <= bodies:
        return "either"
    return "person" if people else "organisation"


@lru_cache(maxsize=4096)
def _passed_schemes(values: tuple[str, ...]) -> dict[Scheme, frozenset[int]]:
    """The schemes that more values pass than luck explains, each with the places of those values."""
    written = [value.upper().removesuffix(".0") for value in values]
    bare = [value.translate(_SEPARATORS) if _NUMBER.fullmatch(value) else "" for value in written]
    passed = {}
    for scheme in _laid_out_as(written[:4], bare[:4]):
        fitting = {at: text for at, text in enumerate(written if scheme.as_written else bare) if scheme.fits(text)}
        if len(fitting) >= _FITTING * len(values) and (found := _passing(scheme, fitting)):
            passed[scheme] = found
    return passed


def _laid_out_as(written: list[str], bare: list[str]) -> list[Scheme]:
    return [
        scheme
        for scheme in SCHEMES
        if any(map(_compiled(scheme.layout).fullmatch, written if scheme.as_written else bare))
    ]


def _passing(scheme: Scheme, fitting: dict[int, str]) -> frozenset[int]:
    too_few = scheme.luck ** len(fitting) > _LUCK
    if too_few or (scheme.width and not any(len(text) >= scheme.width - 1 for text in fitting.values())):
        return frozenset()
    passing, failures = [], 0
    for place, text in fitting.items():
        if scheme.passes(text):
            passing.append(place)
        elif (failures := failures + 1) > min((1 - _PASSING) * len(fitting), 1 + 2 * len(passing)):
            return frozenset()
    lucky = comb(len(fitting), failures) * scheme.luck ** len(passing)
    return frozenset(passing if lucky <= _LUCK else ())


@cache
def _validator(module: str) -> Callable[[str], bool]:
    return import_module(f"stdnum.{module}").is_valid


_compiled = cache(re.compile)
