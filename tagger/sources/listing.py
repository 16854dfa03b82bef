"""What a source says that it holds."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from pathlib import Path

from tagger.messages import Message
from tagger.tagging.records import Dataset

# Told how many datasets have been found so far.
Counter = Callable[[int], None]


@dataclass(frozen=True)
class Gap:
    """A part of the source that could not be listed. Datasets whose id starts with `prefix` may be in it."""

    prefix: str
    reason: str
    # False where nothing went wrong, as when the server does not want a folder crawled.
    failed: bool = True


def at_address(url: str, reason: Message) -> Message:
    return Message("{name}: {reason}", name=url, reason=reason)


def unconfirmed(prefix: str, url: str) -> Gap:
    reason = Message("The reply may have been cut short, so nothing that it lacks is removed.")
    return Gap(prefix, at_address(url, reason), failed=False)


@dataclass(frozen=True)
class Listing:
    """Datasets' names are only suggestions until they have been through `names.with_safe_names`."""

    kind: str
    title: str
    datasets: list[Dataset]
    gaps: list[Gap] = field(default_factory=list)
    description: str = ""
    homepage: str = ""
    # Of a local folder's files, by resource id. No other file is ever opened.
    paths: Mapping[str, Path] = field(default_factory=dict)
    # What the ids of an index's datasets start with.
    identifier: str = ""
    # The ids of datasets that may have more files than are listed.
    partial: Set[str] = frozenset()

    def completed(self, dataset: Dataset, before: Dataset | None) -> Dataset:
        """A dataset as listed, with the files that it had before where the list may be incomplete."""
        if not before or dataset.id not in self.partial:
            return dataset
        files = {each.url: each for each in (*before.resources, *dataset.resources)}
        return replace(dataset, resources=tuple(files[url] for url in sorted(files)))

    def removed(self, known: Iterable[str]) -> list[str]:
        """Those of the known ids that have surely left the source."""
        if not self.datasets:
            # More often a disk that is not mounted, or a search index being rebuilt.
            return []
        listed, hidden = {each.id for each in self.datasets}, tuple(gap.prefix for gap in self.gaps)
        return [each for each in known if each not in listed and not each.startswith(hidden)]


def clean_text(text: object) -> str:
    """Without what no database stores: NUL and halves of surrogate pairs."""
    return str(text).replace("\0", "").encode(errors="replace").decode().strip()
