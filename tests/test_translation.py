import pytest
from babel import Locale

from tagger import translation
from tagger.messages import Message, PeriodCode, Quote, packed, unpacked
from tagger.translation import LocalWording, catalogue_path, translations

HEADER = 'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=utf-8\\n"\n'
HEADER += '"Plural-Forms: nplurals=2; plural={};\\n"\n\n'


@pytest.fixture
def catalogue(tmp_path, monkeypatch):
    monkeypatch.setattr(translation, "FOLDER", tmp_path)

    def load(text, name="de", locale="de_AT"):
        catalogue_path(name).parent.mkdir(parents=True)
        catalogue_path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return translations.__wrapped__(locale)

    return load


def test_a_stored_reason_is_worded_for_its_reader():
    german = LocalWording(Locale("de"))
    share = Message("{share:.0%} of values are {things}", share=0.98, things=Message("dates"))
    assert german(unpacked(packed(share))) == "98\N{NO-BREAK SPACE}% der Werte sind Datumsangaben"
    assert german(Message("the header says {header}", header=Quote("dates"))) == "die Überschrift lautet „dates“"
    assert german(Message("it follows from the narrower tag {tag}", tag=Message("Money"))).endswith("Geldbetrag")
    assert german(Message("This JSON is not valid at line {line:,}.", line=12345)).count("12.345") == 1
    assert german("dates") == "dates"
    assert german(unpacked(share.stored())) == german(share)
    assert unpacked(share.stored()).stored() == share.stored()


@pytest.mark.parametrize(
    ("code", "german"),
    [("2024-03", "März 2024"), ("2024-03-01–2024-03-09", "01.03.2024 – 09.03.2024"), ("2011–2012", "2011–2012")],
)
def test_a_stored_period_is_written_as_its_reader_would(code, german):
    reason = unpacked(packed(Message("A later edition: {period}", period=PeriodCode(code))))
    assert (reason, LocalWording(Locale("de"))(reason)) == (
        f"A later edition: {code}",
        f"Eine spätere Ausgabe: {german}",
    )


def test_a_quotation_that_runs_the_other_way_is_isolated():
    reason = Message("the header says {header}", header=Quote("سعر"))
    assert LocalWording(Locale("en"))(reason) == "the header says “\u2068سعر\u2069”"


def test_a_regional_catalogue_is_preferred(catalogue):
    catalogue('msgid "File"\nmsgstr "Arquivo"\n', "pt", "pt")
    assert catalogue('msgid "File"\nmsgstr "Ficheiro"\n', "pt_PT", "pt_PT").gettext("File") == "Ficheiro"
    assert translations.__wrapped__("pt_BR").gettext("File") == "Arquivo"


@pytest.mark.parametrize(
    "bad",
    ["{Anzahl}", "{count", "{count:%} Zeilen", "{count.real}", "Zeilen", "{count} %s", "<b>{count}", r"\"{count}"],
)
def test_a_bad_translation_is_left_out_and_the_rest_are_kept(catalogue, bad):
    found = catalogue(f'msgid "{{count}} rows"\nmsgstr "{bad}"\n\nmsgid "File"\nmsgstr "Datei"\n')
    assert (found.gettext("{count} rows"), found.gettext("File")) == ("{count} rows", "Datei")


@pytest.mark.parametrize(
    "text",
    [
        b"\xff\xfe not a catalogue",
        'msgid "row"\nnonsense\n',
        HEADER.format("(n is 1)") + 'msgid "row"\nmsgid_plural "rows"\nmsgstr[0] "Zeile"\nmsgstr[1] "Zeilen"\n',
        HEADER.format("(n != 1)") + 'msgid "row"\nmsgid_plural "rows"\nmsgstr[0] "Zeile"\n',
        HEADER.format("(n != 1)").replace("utf-8", "CHARSET") + 'msgid "row"\nmsgstr "Zeile"\n',
    ],
)
def test_a_broken_catalogue_gives_english(catalogue, text):
    assert catalogue(text).ngettext("row", "rows", 2) == "rows"
