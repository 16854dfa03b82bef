"""What is known of each language: a folder of plain data under graphs/languages."""

from functools import cache
from typing import Any

import tomli

from tagger.shipped import GRAPHS

FOLDER = GRAPHS / "languages"


@cache
def language_codes() -> tuple[str, ...]:
    return tuple(sorted(path.name for path in FOLDER.iterdir() if path.is_dir()))


@cache
def language_file(code: str, name: str) -> dict[str, Any]:
    """The content of a folder's `name`.toml, which is empty where the language has no such file."""
    path = FOLDER / code / f"{name}.toml"
    return tomli.loads(path.read_text(encoding="utf-8")) if code in language_codes() and path.is_file() else {}
