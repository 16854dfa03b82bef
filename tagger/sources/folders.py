"""A folder of files as a dataset, on the web or on disk."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from tagger.sources.listing import Counter, Gap, Listing, clean_text
from tagger.tagging.records import Dataset, Resource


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
    """Each folder under `root` is a dataset. So is each loose file at the top, with those that share its stem."""
    root = root.resolve()
    datasets, gaps = [], []
    paths: dict[str, Path] = {}

    def unreadable(error: OSError) -> None:
        gaps.append(Gap(f"{Path(error.filename).as_uri()}/", clean_text(f"{error.filename}: {error.strerror}.")))

    for place, inner, names in os.walk(root, onerror=unreadable):
        folder = Path(place)
        inner[:] = [name for name in inner if not is_clutter(name) and folder / name != skipped]
        try:
            own = [folder / name for name in names if not is_clutter(name) and _within(folder / name, root)]
            files = list(map(_local, own))
        except OSError as error:
            unreadable(OSError(error.errno, error.strerror, place))
            continue
        paths |= {file.id: path for file, path in zip(files, own, strict=True)}
        if folder == root:
            by_stem = defaultdict(list)
            for file in files:
                if (stem := PurePosixPath(file.name).stem).lower() not in ("readme", "license", "licence"):
                    by_stem[stem].append(file)
            datasets += [folder_dataset((root / stem).as_uri(), [stem], each) for stem, each in by_stem.items()]
        elif files:
            datasets.append(folder_dataset(f"{folder.as_uri()}/", folder.relative_to(root).parts, files))
        count(len(datasets))
    return Listing("folder", clean_text(root.name or root), datasets, gaps, paths=paths)


def _within(path: Path, root: Path) -> bool:
    # A folder from someone else may hold a link to any file on this machine.
    return path.is_file() and (not path.is_symlink() or path.resolve().is_relative_to(root))


def _local(path: Path) -> Resource:
    state = path.stat()
    return file_resource(path.as_uri(), path.name, f"{state.st_size} {state.st_mtime_ns} {state.st_ctime_ns}")
