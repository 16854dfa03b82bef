"""When one of these fails, run `make messages` and translate what it lists."""

import gettext
from importlib.resources import files

import pytest
from babel import Locale
from babel.messages import pofile

from scripts import messages
from tagger.translation import is_usable

pytestmark = pytest.mark.slow


def keys(catalogue):
    return {(entry.context, entry.id) for entry in catalogue if entry.id}


def read(path):
    with path.open("rb") as file:
        return pofile.read_po(file)


@pytest.fixture(scope="module")
def source():
    return keys(messages.extracted())


@pytest.fixture(scope="module")
def catalogues():
    return messages.catalogues()


def test_the_template_and_catalogues_are_in_step_with_the_source(source, catalogues):
    assert {"de", "fr", "es", "it", "pt", "nl", "pl", "cs", "sv", "da", "no", "fi"} <= set(catalogues)
    assert {("tag", "Money"), ("message", "This file is empty."), ("dataset", "Holds"), ("report", "Series")} <= source
    for catalogue in (read(messages.TEMPLATE), *catalogues.values()):
        assert keys(catalogue) == source


def test_every_string_is_translated_with_its_placeholders(catalogues):
    unusable = [
        (name, each.id) for name, found in catalogues.items() for each in found if each.id and not is_usable(each)
    ]
    assert unusable == []


def test_plural_forms_are_the_languages_own(catalogues):
    for name, catalogue in catalogues.items():
        form = gettext.c2py(catalogue.plural_expr)
        pairs = {(form(number), Locale.parse(name).plural_form(number)) for number in range(1, 200)}
        assert sorted(index for index, _ in pairs) == list(range(catalogue.num_plurals)), name
        assert len({category for _, category in pairs}) == catalogue.num_plurals, name


def test_no_string_shares_a_translation_with_ckan_by_accident(source):
    ckans = keys(read(files("ckan") / "i18n" / "ckan.pot"))
    assert source & ckans == set()
    assert {(None, text) for text in messages.CKANS_OWN} <= ckans
    assert [text for context, text in source if not context and isinstance(text, str) and text.isalpha()] == []
