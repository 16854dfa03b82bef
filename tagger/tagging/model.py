"""A trained model: a folder of classifiers, with any tags of its own and what it has learnt of a portal."""

import hashlib
import logging
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import msgspec

from tagger import shipped
from tagger.bayes.classifier.inference import Classifier
from tagger.bayes.classifier.storage import load_classifier, save_classifier
from tagger.errors import AutotagError
from tagger.evidence.observation import FIRST_OBSERVER, OBSERVER_VERSION
from tagger.formats import check_version
from tagger.tagging.vocabulary import Vocabulary, parse_vocabulary, shipped_vocabulary

log = logging.getLogger(__name__)

VERSION = 1
MANIFEST, VOCABULARY = "model.json", "vocabulary.toml"
PORTAL_KEYWORDS, LEARNT_TERMS, BOILERPLATE = LESSONS = "portal-keywords.npz", "learnt-terms.toml", "boilerplate.txt"
PARTS = ("columns", "topics", "subjects", "keywords", "topic-choice")


@dataclass(frozen=True)
class _Manifest:
    version: int


@dataclass(frozen=True, eq=False)
class Model:
    """Each part is read when it is first needed. A part that the folder lacks is the shipped one."""

    folder: Path

    @classmethod
    def load(cls, folder: Path | str | None = None) -> "Model":
        folder = Path(folder or shipped.MODEL)
        try:
            version = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=_Manifest).version
        except (OSError, msgspec.DecodeError) as error:
            raise AutotagError(f"{folder} is not a model folder: it has no readable {MANIFEST}.") from error
        check_version(folder, version, VERSION)
        return cls(folder)

    def part(self, name: str) -> Path:
        return self.folder / name if (self.folder / name).is_dir() else shipped.MODEL / name

    @cached_property
    def columns(self) -> Classifier:
        classifier = load_classifier(self.part("columns"))
        _check_observer(self.part("columns"), classifier)
        return classifier

    @cached_property
    def topics(self) -> Classifier:
        return load_classifier(self.part("topics"))

    @cached_property
    def subjects(self) -> Classifier:
        return load_classifier(self.part("subjects"))

    @cached_property
    def keywords(self) -> Classifier:
        return load_classifier(self.part("keywords"))

    @cached_property
    def topic_choice(self) -> Classifier:
        return load_classifier(self.part("topic-choice"))

    @property
    def portal_keywords(self) -> Path:
        return self.folder / PORTAL_KEYWORDS

    @cached_property
    def boilerplate(self) -> frozenset[str]:
        """Sentences that a portal's publishers repeat, whatever a dataset is about."""
        path = self.folder / BOILERPLATE
        return frozenset(path.read_text(encoding="utf-8", errors="replace").splitlines() if path.is_file() else ())

    @cached_property
    def vocabulary_text(self) -> str:
        """The model's own tags, as TOML."""
        path = self.folder / VOCABULARY
        return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""

    @cached_property
    def vocabulary(self) -> Vocabulary:
        known = shipped_vocabulary() | parse_vocabulary(self.vocabulary_text, str(self.folder / VOCABULARY))
        if (path := self.folder / LEARNT_TERMS).is_file():
            learnt = parse_vocabulary(path.read_text(encoding="utf-8-sig", errors="replace"), str(path)).subjects
            known |= Vocabulary(subjects={key: terms for key, terms in learnt.items() if key in known.subjects})
        return known

    @cached_property
    def id(self) -> str:
        """A digest of everything that decides the model's answers, wherever it is stored."""
        digest = hashlib.sha256(self.vocabulary_text.encode())
        files = [shipped.GRAPHS / VOCABULARY, *(path for name in PARTS for path in sorted(self.part(name).glob("*")))]
        files += [*(self.folder / name for name in LESSONS), *sorted(shipped.GRAPHS.glob("languages/*/*.toml"))]
        for path in filter(Path.is_file, files):
            digest.update(path.read_bytes())
        return digest.hexdigest()[:16]


def save_model(
    folder: Path,
    *,
    columns: Classifier | None = None,
    topics: Classifier | None = None,
    parts: Mapping[str, Classifier] | None = None,
    vocabulary_text: str = "",
    seed: int | None = None,
) -> None:
    """Write these parts, each whole or not at all. Any other part that the folder has stays."""
    check_destination(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / MANIFEST).write_bytes(msgspec.json.encode(_Manifest(VERSION)) + b"\n")
        if vocabulary_text:
            (folder / VOCABULARY).write_text(vocabulary_text, encoding="utf-8")
        for name, classifier in {"columns": columns, "topics": topics, **(parts or {})}.items():
            if classifier:
                with tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
                    save_classifier(_with_provenance(classifier, seed), Path(scratch, "new"))
                    if (folder / name).exists():
                        shutil.move(folder / name, Path(scratch, "old"))
                    shutil.move(Path(scratch, "new"), folder / name)
    except OSError as error:
        raise AutotagError(f"Cannot write the model to {folder}: {error.strerror}.") from error


def copy_learning(model: Model, folder: Path, names: Iterable[str] = (*PARTS[1:], *LESSONS)) -> None:
    """Give a model folder what another has of its own: by default, all but its column network and its tags."""
    if model.folder.resolve() in (shipped.MODEL.resolve(), folder.resolve()):
        return
    for name in names:
        if (path := model.folder / name).is_dir():
            shutil.copytree(path, folder / name, dirs_exist_ok=True)
        elif path.is_file():
            shutil.copy(path, folder / name)


def _with_provenance(classifier: Classifier, seed: int | None) -> Classifier:
    made = classifier.provenance
    if made is None or made.observer is not None:
        return classifier
    # Folders are left out, since a model may be passed on.
    command = shlex.join(Path(argument).name or argument for argument in sys.argv)
    return replace(classifier, provenance=replace(made, observer=OBSERVER_VERSION, seed=seed, command=command))


def _check_observer(folder: Path, classifier: Classifier) -> None:
    observer = (classifier.provenance and classifier.provenance.observer) or FIRST_OBSERVER
    if observer > OBSERVER_VERSION:
        raise AutotagError(f"{folder} was trained by a later release, which observes columns otherwise. Upgrade.")
    if observer < OBSERVER_VERSION and folder.parent != shipped.MODEL:
        log.warning("%s was trained by an earlier release, and misses newer evidence. Train it again.", folder)


def check_destination(folder: Path) -> None:
    """Refuse a folder in which saving would replace something that is not a model's."""
    if (folder / MANIFEST).exists():
        Model.load(folder)
    elif taken := [name for name in PARTS if (folder / name).exists()]:
        raise AutotagError(
            f"{folder} is not a model folder, and saving would replace its {taken[0]!r}. Choose another."
        )
