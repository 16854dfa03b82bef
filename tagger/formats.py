"""What every stored file shares: a format version, and being written whole or not at all."""

import filecmp
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO, TypeVar

import msgspec
import tomli
import tomli_w

from tagger.errors import AutotagError

Settings = TypeVar("Settings")


def check_version(source: object, written: int, supported: int) -> None:
    if written > supported:
        raise AutotagError(f"{source} has format version {written}, newer than this release reads ({supported}).")


def parse_settings(text: str, source: str, kind: type[Settings], version: int) -> Settings:
    """A versioned TOML file that people read and edit."""
    try:
        content = tomli.loads(text.removeprefix("\ufeff"))
        written = content.pop("version", None)
        if not isinstance(written, int):
            raise AutotagError(f"{source} needs the line `version = {version}` at its top.")
        check_version(source, written, version)
        return msgspec.convert(content, kind)
    except (tomli.TOMLDecodeError, msgspec.ValidationError) as error:
        raise AutotagError(f"{source}: {error}") from error


def settings_text(settings: object, version: int) -> str:
    return tomli_w.dumps({"version": version, **msgspec.to_builtins(settings)})


@contextmanager
def replacing(path: Path | str, *, locked: bool = False) -> Iterator[TextIO]:
    """A UTF-8 file that takes the place of the old one once it is complete, and only if it differs.

    In a `locked` folder the draft's name is fixed, so that the next run overwrites one that a killed run left.
    """
    path = Path(path)
    in_place = not locked and (path.is_symlink() or (path.exists() and not path.is_file()))
    with _drafting(path, locked) as draft:
        path.parent.mkdir(parents=True, exist_ok=True)
        with (path if in_place else draft).open("w", encoding="utf-8", newline="") as file:
            yield file
        filecmp.clear_cache()
        if in_place:
            return
        if path.exists() and filecmp.cmp(draft, path, shallow=False):
            draft.unlink()
        else:
            draft.replace(path)


def update_file(path: Path, content: bytes) -> None:
    """`replacing`, for content that is at hand and a folder that exists and is locked."""
    if not path.exists() or path.read_bytes() != content:
        with _drafting(path, locked=True) as draft:
            draft.write_bytes(content)
            draft.replace(path)


@contextmanager
def _drafting(path: Path, locked: bool) -> Iterator[Path]:
    """A name to write under, which no failure leaves behind."""
    draft = path.with_name(f".{path.name}.{'part' if locked else os.getpid()}")
    try:
        yield draft
    except BaseException as error:
        with suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError):
            raise AutotagError(f"{path} cannot be written: {error.strerror}.") from error
        raise
