"""Versioned TOML files that people read and edit."""

import tomllib
from typing import TypeVar

import msgspec
import tomli_w

from tagger.errors import AutotagError

Settings = TypeVar("Settings")


def parse_settings(text: str, source: str, kind: type[Settings], version: int) -> Settings:
    try:
        content = tomllib.loads(text.removeprefix("\ufeff"))
        written = content.pop("version", None)
        if not isinstance(written, int):
            raise AutotagError(f"{source} needs the line `version = {version}` at its top.")
        if written > version:
            raise AutotagError(f"{source} has format version {written}, newer than this release reads ({version}).")
        return msgspec.convert(content, kind)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise AutotagError(f"{source}: {error}") from error


def settings_text(settings: object, version: int) -> str:
    return tomli_w.dumps({"version": version, **msgspec.to_builtins(settings)})
