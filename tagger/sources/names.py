"""Dataset names that are safe in a file name and a URL, unique, and the same from one run to the next."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

from slugify import slugify

from tagger.tagging.records import Dataset

_SAFE = re.compile(r"[a-z0-9_][a-z0-9_-]{0,99}")


def safe_name(text: str) -> str:
    name = text if _SAFE.fullmatch(text) else slugify(text, max_length=90, word_boundary=True)
    return f"{name}-data" if name and PureWindowsPath(name).is_reserved() else name or "dataset"


def with_safe_names(datasets: Sequence[Dataset], held: Mapping[str, str]) -> list[Dataset]:
    """`held` has the names in use, by id. Where two datasets want one name, the first to have it keeps it."""
    owners = {name: identifier for identifier, name in held.items()}
    named = []
    for dataset in sorted(datasets, key=lambda each: each.id):
        name = safe_name(dataset.name)
        marked = f"{name[:89]}-{hashlib.sha256(dataset.id.encode()).hexdigest()[:10]}"
        if held.get(dataset.id) == marked or owners.setdefault(name, dataset.id) != dataset.id:
            name = marked
        named.append(replace(dataset, name=name))
    return named
