"""Writes the files of graphs/reference."""

import json

import i18naddress
import phonenumbers
from stdnum.eu.vat import MEMBER_STATES

from tagger.languages import language_codes
from tagger.shipped import GRAPHS
from tagger.text import fold
from tagger.training.reference import libraries
from tagger.training.reference.lexicon import write_lexicon


def conventions() -> dict[str, object]:
    months = {
        spelling: number
        for language in (*language_codes(), "en_GB", "es_CO", "de_AT", "nn", "ca")
        for number, name in libraries.calendar_names(language, "months")
        for spelling in (name.lower(), fold(name))
        if spelling.isalpha()
    }
    postal = {code: i18naddress.load_validation_data(code.lower())[code]["zip"] for code in ("CA", "GB", "NL", "PT")}
    missing = [word.rstrip(".") for code in language_codes() for word in libraries.value_words(code)["missing"]]
    return {
        "months": dict(sorted(months.items())),
        "currencies": libraries.currency_codes(),
        "postcodes": postal,
        "phones": {country: _dialled(country) for country in ("AU", "CO", "DE", "ES", "FR", "GB", "NL", "US")},
        "placeholders": sorted({each for word in missing for each in (word, fold(word))}),
        "vat_prefixes": sorted({*(code.upper() for code in MEMBER_STATES), "EL", "GB", "NO"}),
    }


def _dialled(country: str) -> str:
    """A country's numbers as bare digits, from home or from abroad."""
    plan = phonenumbers.PhoneMetadata.metadata_for_region(country)
    assert plan and plan.general_desc
    # Britain, Germany and their neighbours write the trunk prefix; the Americas leave it off.
    trunk = "0" if plan.national_prefix == "0" and country != "CO" else ""
    return f"(?:(?:00)?{plan.country_code}0?|{trunk})(?:{plan.general_desc.national_number_pattern})"


if __name__ == "__main__":
    (GRAPHS / "reference" / "conventions.json").write_text(json.dumps(conventions(), indent=1) + "\n", encoding="utf-8")
    # The observer reads the conventions as it is imported.
    from tagger.training.reference.gazetteers import write_gazetteers

    write_gazetteers()
    write_lexicon()
