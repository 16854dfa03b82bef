import pytest
from bs4 import BeautifulSoup

from ckanext.autotag import wording
from tagger import translation


def text_of(app, path, selector="#autotag"):
    return " ".join(BeautifulSoup(app.get(path).body, "html.parser").select_one(selector).get_text().split())


def resource_path(dataset):
    return f"/dataset/{dataset['name']}/resource/{dataset['resources'][0]['id']}"


def test_a_german_visitor_gets_german_labels_reasons_and_file_errors(council, app):
    council.files.link("prices.csv", "Item,Price\n" + "".join(f"a{n},£{n}.50\n" for n in range(1200)))
    prices, allotments = council.publish("prices", "prices.csv"), council.publish("allotments", "allotments.csv")
    german = text_of(app, "/de" + resource_path(prices))
    for expected in ("1.200 Zeilen", "Geldbetrag", "die Überschrift lautet „Price“", "% der Werte sind"):
        assert expected in german
    assert "Dies ist eine Webseite, keine Tabelle." in text_of(app, "/de" + resource_path(allotments))
    assert "the header says “Price”" in text_of(app, resource_path(prices))


def test_catalogues_are_found_under_ckans_names_for_locales(months, app):
    expected = {"cs_CZ": "Částka", "da_DK": "Beløb", "pt_BR": "Valor monetário", "pt_PT": "Valor monetário"}
    expected |= {"nb_NO": "Beløp", "no": "Beløp", "es_AR": "Importe", "ja": "Money"}
    for locale, label in expected.items():
        assert label in text_of(app, f"/{locale}/dataset/january")


def test_a_bad_translation_is_shown_in_english(months, app, tmp_path, monkeypatch):
    monkeypatch.setattr(translation, "FOLDER", tmp_path)
    monkeypatch.setattr(wording, "translations", translation.translations.__wrapped__)
    path = translation.catalogue_path("sk")
    path.parent.mkdir(parents=True)
    entries = {"{percent} sure": "{percento}", "How this was worked out": "100% <b>", "What they mean": "Vysvetlivky"}
    path.write_text("".join(f'msgid "{english}"\nmsgstr "{own}"\n\n' for english, own in entries.items()))
    shown = text_of(app, "/sk/dataset/january")
    assert "Vysvetlivky" in shown
    assert "How this was worked out" in shown
    assert " sure" in shown


@pytest.mark.parametrize("locale", ["fi", "ar"])
def test_our_blocks_fit_a_phone(months, page, locale):
    page.set_viewport_size({"width": 360, "height": 700})
    for path in ("/dataset/january", resource_path(months.january), "/autotag/dataset/january/series"):
        page.goto(f"/{locale}{path}")
        boxes = page.locator(".autotag:not(.module-narrow) *").evaluate_all(
            "all => all.map(each => each.getBoundingClientRect())"
        )
        assert min(box["left"] for box in boxes) >= 0
        assert max(box["right"] for box in boxes) <= 360


def test_an_english_sentence_keeps_its_order_on_a_right_to_left_page(months, page):
    page.goto("/ar" + resource_path(months.january))
    # The heading is "12 rows", which would otherwise be shown as "rows 12".
    first, last = page.locator("#autotag h3").first.evaluate(
        """heading => {
          const text = [...heading.childNodes].find(node => node.data?.includes("rows"));
          return [text.data.search(/\\d/), text.data.indexOf("rows")].map(place => {
            const range = new Range();
            range.setStart(text, place);
            range.setEnd(text, place + 1);
            return range.getBoundingClientRect().left;
          });
        }"""
    )
    assert first < last
