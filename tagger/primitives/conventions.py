"""How the world writes dates, money, postcodes and phone numbers, as compiled by `tagger.training.world`."""

from dataclasses import dataclass

import msgspec

from tagger.shipped import GRAPHS

WORLD = GRAPHS / "world"


@dataclass(frozen=True)
class Conventions:
    # Lower-case names and abbreviations, with and without accents.
    months: dict[str, int]
    currencies: list[str]
    # Regular expressions, by ISO country code.
    postcodes: dict[str, str]
    phones: dict[str, str]
    vat_prefixes: list[str]


CONVENTIONS = msgspec.json.decode((WORLD / "conventions.json").read_bytes(), type=Conventions)
