"""A folder of files as a dataset, on the web or on disk."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from tagger.messages import Message
from tagger.sources.listing import Counter, Gap, Listing, clean_text
from tagger.tagging.records import Dataset, Resource

_NOTICE = re.compile(r"(readme|licen[cs]e)(\.(md|txt|rst|pdf|html?|docx?))?", re.I)


def folder_dataset(identifier: str, parts: Sequence[str], files: Iterable[Resource], landing_page: str = "") -> Dataset:
    """`parts` has the names of the folders from the top one down."""
    words = [re.sub(r"[_\s]+|(?<=[^\W\d])-|-(?=[^\W\d])", " ", part).strip() or part for part in map(clean_text, parts)]
    return Dataset(
        id=identifier,
        name=clean_text("-".join(parts)),
        title=" / ".join(each[:1].upper() + each[1:] for each in words),
        resources=tuple(sorted(files, key=lambda each: each.url)),
        landing_page=landing_page,
    )


def file_resource(url: str, name: str, local_version: str | None = None) -> Resource:
    name = clean_text(name)
    return Resource(url, url, name, PurePosixPath(name).suffix[1:].upper(), local_version)


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in ("thumbs.db", "desktop.ini", "__macosx")


def list_folder(root: Path, count: Counter, skipped: Path | None = None) -> Listing:
    """Each folder under `root` is a dataset. So is each loose file at the top, with those that share its stem.

    Ids and addresses are published, so they hold paths from `root` only.
    """
    root = root.resolve()
    prefix = f"urn:autotag:folder:{_address(Path(root.name))}/"
    datasets, gaps = [], []
    paths: dict[str, Path] = {}

    def leave_out(path: Path, reason: str, *, failed: bool = False) -> None:
        inside = path.relative_to(root)
        below = f"{prefix}{_address(inside)}/" if inside.parts else prefix
        gaps.append(Gap(below, Message("{name}: {reason}", name=clean_text(root.name / inside), reason=reason), failed))

    def unreadable(error: OSError) -> None:
        leave_out(Path(error.filename), f"{error.strerror}.", failed=True)

    for place, inner, names in os.walk(root, onerror=unreadable):
        folder, files = Path(place), []
        inner[:] = [name for name in inner if not is_clutter(name) and folder / name != skipped]
        try:
            for path in (folder / name for name in names if not is_clutter(name)):
                if reason := _why_left_out(path, root):
                    leave_out(path, reason)
                else:
                    files.append(_local(path, root))
                    paths[files[-1].id] = path
        except OSError as error:
            unreadable(OSError(error.errno, error.strerror, place))
            continue
        if folder == root:
            by_stem = defaultdict(list)
            for file in files:
                by_stem[PurePosixPath(file.name).stem].append(file)
            datasets += [folder_dataset(prefix + quote(stem), [stem], each) for stem, each in by_stem.items()]
        elif files:
            inside = folder.relative_to(root)
            datasets.append(
                _with_publisher(folder_dataset(f"{prefix}{_address(inside)}/", inside.parts, files), inside)
            )
        count(len(datasets))
    return Listing("folder", clean_text(root.name or root), datasets, gaps, paths=paths)


def _why_left_out(path: Path, root: Path) -> str | None:
    # A folder from someone else may hold a link to any file on this machine.
    if path.is_symlink() and not path.resolve().is_relative_to(root):
        return Message("Left out, as a link that leads outside the folder.")
    if not path.is_file():
        return Message("Left out, as it is not a file.")
    if path.parent == root and _NOTICE.fullmatch(path.name):
        return Message("Left out, as a notice about the folder.")
    return None


def _with_publisher(dataset: Dataset, inside: Path) -> Dataset:
    """The top folder names the publisher, unless it is a year or the like."""
    title = dataset.title.partition(" / ")[0]
    if not any(map(str.isalpha, title)):
        return dataset
    # A folder with no datasets below it may as well be named after its subject, so RDF is not told of a publisher.
    return replace(
        dataset, publisher=clean_text(inside.parts[0]) if len(inside.parts) > 1 else "", publisher_title=title
    )


def _address(relative: Path) -> str:
    return quote(os.fsencode(relative.as_posix()))


def _local(path: Path, root: Path) -> Resource:
    state = path.stat()
    version = f"{state.st_size} {state.st_mtime_ns} {state.st_ctime_ns}"
    return file_resource(_address(path.relative_to(root)), path.name, version)
