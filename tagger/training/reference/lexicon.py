"""Compiles each language's headers.toml into one lexicon that loads in a few milliseconds."""

from collections import defaultdict
from functools import cache

import msgspec

from tagger import text
from tagger.evidence.lexicon import ASPECTS, LEXICON, SHORTEST_STEM, Grammar, Lexicon, stems
from tagger.languages import ENGLISH, language_codes, language_file
from tagger.training.reference import libraries

# A narrow sense brings the wider one that the network has many examples of.
_IMPLIED = {"birth": "event", "built": "event", "updated": "event", "expiry": "event", "remarks": "text"}
_IMPLIED |= {"week": "period", "quarter": "period", "altitude": "measure"}
_WITH_ASPECTS = frozenset(("date", "year", "address", "phone", "email"))
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"))
_SHORTEST_ENDS = {"street": 3, "body": 4, "role": 4, "venue": 4, "money-word": 5}
_LISTED_AS = {"given": "given-name", "surname": "family-name"}
_LONGEST_FORM = 4
# How accented letters are typed where a system allows none.
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_SINGLE_LETTERS = str.maketrans({"æ": "a"})


def header_languages() -> list[str]:
    return [code for code in language_codes() if language_file(code, "headers")]


@cache
def words_by_sense(language: str) -> dict[str, list[str]]:
    return {sense: words.split() for sense, words in language_file(language, "headers").items() if sense != "grammar"}


def listed_words(language: str, kind: str) -> list[str]:
    """A language's words of a kind that is looked for in cells. Those of a kind such as "money-word" are a sense's."""
    if not kind.endswith("-word"):
        return libraries.value_words(language)[_LISTED_AS.get(kind, kind)]
    words = (word.rstrip("*") for word in words_by_sense(language).get(kind.removesuffix("-word"), ()))
    return [word for word in words if len(word) > 2]


def write_lexicon() -> None:
    LEXICON.write_bytes(msgspec.json.encode(compile_lexicon(), order="deterministic") + b"\n")


def compile_lexicon() -> Lexicon:
    grammars = {code: _grammar(code) for code in header_languages()}
    entries: dict[str, list[str]] = defaultdict(list)
    for code, grammar in grammars.items():
        for word, senses in _senses(code, grammar).items():
            entries[word].append(f"{code}:{' '.join(senses)}")
    joined = {word: "|".join(entries[word]) for word in sorted(entries)}
    places = {entry: place for place, entry in enumerate(sorted(set(joined.values())))}
    unnamed = frozenset(word for code in grammars for word in _grammar_words(code, "unnamed"))
    return Lexicon(
        grammars, _legal_forms(), unnamed, list(places), {word: places[entry] for word, entry in joined.items()}
    )


def _grammar_words(language: str, key: str) -> list[str]:
    return text.fold(language_file(language, "headers").get("grammar", {}).get(key, "")).split()


def _grammar(language: str) -> Grammar:
    starred = (word for words in words_by_sense(language).values() for word in words if word.endswith("*"))
    return Grammar(
        head_first=_grammar_words(language, "head") == ["first"],
        links=frozenset(_grammar_words(language, "links")),
        endings=tuple(sorted(_grammar_words(language, "endings"), key=len, reverse=True)),
        short_parts=frozenset(map(_key, starred)),
        layouts=language_file(language, "values").get("layouts", {}),
        compound_ends=_compound_ends(language) if language_file(language, "language").get("compounds") else {},
    )


def _compound_ends(language: str) -> dict[str, tuple[str, ...]]:
    return {
        kind: tuple(
            sorted({_key(word) for word in listed_words(language, kind) if word.isalpha() and len(word) >= shortest})
        )
        for kind, shortest in _SHORTEST_ENDS.items()
    }


def _legal_forms() -> str:
    """The short ones, which are too like other words unless they come last: "Nord AS", "Ruiz, S.L."."""
    listed = (form for code in header_languages() for form in libraries.value_words(code)["legal-form"])
    short = {letters for form in listed if len(letters := _key(form)) <= _LONGEST_FORM}
    dotted = "|".join(sorted("[./ ]{1,2}".join(letters) for letters in short))
    plain = "|".join(sorted(spelt for letters in short for spelt in (letters.upper(), letters.title())))
    return rf".*[a-zA-Z]{{3}}.*[ ,](?:(?i:{dotted}|sp\. ?z ?o\.? ?o)\.?)|.*[a-zA-Z]{{3}}[^,]* (?:{plain})"


def _senses(language: str, grammar: Grammar) -> dict[str, list[str]]:
    """By spelling. Everyday words are listed without a sense, so that no other language's is taken for them."""
    senses: dict[str, list[str]] = defaultdict(list)
    for sense, words in words_by_sense(language).items():
        for spelling in (spelling for word in words for spelling in _spellings(word)):
            senses[spelling] += [sense, _IMPLIED.get(sense, sense)]
    if language != ENGLISH:
        # Without its accent "lön" is also the English "lon", and only the values can tell them apart.
        accented = {_key(word) for words in words_by_sense(language).values() for word in words if not word.isascii()}
        for sense, words in words_by_sense(ENGLISH).items():
            for word in accented.intersection(map(_key, words)):
                senses[word].append(sense)
    senses |= {word: _with_parts(word, senses) for word in senses}
    if grammar.endings:
        # Of the words that share a stem, the shortest is the least inflected.
        for word in sorted(senses, key=len):
            for stem in stems(word, grammar.endings):
                senses.setdefault(f"{stem}-", senses[word])
    everyday = text.words(language_file(language, "language").get("stop_words", ""))
    everyday += _grammar_words(language, "links")
    if language == ENGLISH:
        common = [word for word in libraries.english_words() if not _is_plural(word, senses)]
        everyday += [*common, "data"]
    return {word: [] for word in everyday} | {word: list(dict.fromkeys(found)) for word, found in senses.items()}


def _with_parts(word: str, senses: dict[str, list[str]]) -> list[str]:
    """A compound that is listed whole keeps what its halves add: "birthdate" is a date, and "homephone" a home's."""
    own = senses[word]
    cuts = range(SHORTEST_STEM - 1, len(word) - SHORTEST_STEM + 1)
    halves = [sense for cut in cuts for half in (word[:cut], word[cut:]) for sense in senses.get(half, ())]
    if ASPECTS.union(("event",)).issuperset(own):
        return own + [sense for sense in halves if sense in _WITH_ASPECTS]
    return own + [sense for sense in halves if sense in ASPECTS and not _WITH_ASPECTS.isdisjoint(own)]


def _is_plural(word: str, known: dict[str, list[str]]) -> bool:
    return any(word.endswith(plural) and word.removesuffix(plural) + singular in known for plural, singular in _PLURALS)


def _spellings(word: str) -> list[str]:
    word = word.lower()
    # Some portals drop accented letters from column names, so that "año" arrives as "a_o".
    dropped = word.encode("ascii", "ignore").decode()
    written = [word, word.translate(_DIGRAPHS), word.translate(_SINGLE_LETTERS)]
    if len(dropped) > 3 or (len(dropped) == 2 and len(word) == 3 and word[0] + word[2] == dropped):
        written.append(dropped)
    return [key for key in dict.fromkeys(map(_key, written)) if key]


def _key(word: str) -> str:
    return "".join(text.words(word))
