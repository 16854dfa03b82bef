"""How the world writes dates, money, postcodes and phone numbers, as compiled by `tagger.training.reference`."""

from dataclasses import dataclass

import msgspec

from tagger.shipped import GRAPHS

REFERENCE = GRAPHS / "reference"


@dataclass(frozen=True)
class Conventions:
    # Lower-case names and abbreviations, with and without accents.
    months: dict[str, int]
    currencies: list[str]
    # Regular expressions, by ISO country code.
    postcodes: dict[str, str]
    phones: dict[str, str]
    vat_prefixes: list[str]
    # What people type where they have no value, in lower case.
    placeholders: list[str]


CONVENTIONS = msgspec.json.decode((REFERENCE / "conventions.json").read_bytes(), type=Conventions)
