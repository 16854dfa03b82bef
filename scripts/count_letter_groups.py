"""Writes the table that languages are detected by, from the words of their folders. Run it after adding a language."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tagger.languages import FOLDER, language_codes, language_file
from tagger.tagging.subjects.detection import BUCKETS, LETTER_GROUPS, UNITS_A_NAT, letter_groups
from tagger.text import split_words, unaccented


def texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for each in value.values():
            yield from texts(each)
    elif isinstance(value, str):
        yield value


def surprises(code: str) -> np.ndarray:
    files = [language_file(code, path.stem) for path in (FOLDER / code).glob("*.toml") if path.stem != "values"]
    written = [word.lower() for file in files for text in texts(file) for word in split_words(text)]
    # Column names often drop their accents.
    groups = [group for word in written for form in (word, unaccented(word)) for group in letter_groups(form)]
    shares = np.bincount(groups, minlength=BUCKETS) / len(groups)
    return np.round(-np.log(shares + 0.05 / BUCKETS) * UNITS_A_NAT).astype(np.uint8)


if __name__ == "__main__":
    np.save(
        LETTER_GROUPS, np.asarray(np.rec.fromarrays(list(map(surprises, language_codes())), names=language_codes()))
    )
