"""What is known of each language: a folder of plain data under graphs/languages."""

import re
from functools import cache
from typing import Any

import tomli

from tagger.shipped import GRAPHS

FOLDER = GRAPHS / "languages"
ENGLISH = "en"

# Norwegian's two written standards share a folder.
_OTHER_CODES = {"nb": "no", "nn": "no"}


def language_code(stated: str) -> str:
    """Gives "de" for "de-CH", "ger", "German" or the EU's IRI that ends in "/DEU". Empty if it names no language."""
    name = re.split(r"[-_@]", stated.strip().rstrip("/").rpartition("/")[2])[0].lower()
    if len(name) > 2:
        name = _longer_names().get(name, "")
    return _OTHER_CODES.get(name, name) if name.isalpha() and len(name) == 2 else ""


@cache
def _longer_names() -> dict[str, str]:
    from babel import Locale
    from babel.core import get_global

    names = {name.lower(): code for code, name in Locale(ENGLISH).languages.items()}
    own = {language_file(code, "language").get("name", "").lower(): code for code in language_codes()}
    return {**names, **own, **get_global("language_aliases")}


@cache
def language_codes() -> tuple[str, ...]:
    return tuple(sorted(path.name for path in FOLDER.iterdir() if path.is_dir()))


@cache
def language_file(code: str, name: str) -> dict[str, Any]:
    """The content of a folder's `name`.toml, which is empty where the language has no such file."""
    path = FOLDER / code / f"{name}.toml"
    return tomli.loads(path.read_text(encoding="utf-8")) if code in language_codes() and path.is_file() else {}
