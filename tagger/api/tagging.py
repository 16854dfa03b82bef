"""Tagging one's own files, web addresses and data frames. Nothing is held back, and nothing is stored."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from tagger.api.tagged_file import TaggedFile
from tagger.coverage.places.clues import Setting
from tagger.coverage.places.gazetteer import country_code
from tagger.errors import FileError
from tagger.languages import language_code
from tagger.tables.frames import table_from_frame
from tagger.tables.limits import DEFAULT_LIMITS, Limits
from tagger.tagging.dataset_text import dataset_text
from tagger.tagging.description import completed, dated_by_file, describe_table, summarise
from tagger.tagging.disclosure import is_open
from tagger.tagging.inference import Indexer
from tagger.tagging.inspection import GROUP_FILES, Inspected, Inspector, LocalFile
from tagger.tagging.model import Model
from tagger.tagging.records import Dataset

if TYPE_CHECKING:
    import pandas as pd

Source = str | os.PathLike[str]

# A file's name would sway its subjects, so that two copies disagreed.
_UNTITLED = Dataset(id="", name="")


class Tagger:
    """Holds a loaded model, for tagging many things."""

    def __init__(
        self,
        model: Source | None = None,
        *,
        engine: str = "exact",
        explain: bool = True,
        seed: int = 0,
        limits: Limits = DEFAULT_LIMITS,
        datatypes: bool = False,
        country: str | None = None,
        language: str = "en",
    ) -> None:
        """`country` says where the files are likely to be from. `language` is that of subjects' and places' names."""
        self.language = language_code(language)
        if not self.language:
            raise ValueError(f"A language is given by its code, such as de, not {language!r}.")
        self._setting = Setting(country_code(country) if country else None)
        if engine not in ("exact", "pymc"):
            raise ValueError(f"The engine is 'exact' or 'pymc', not {engine!r}.")
        self.model = Model.load(None if model is None else Path(model))
        self._indexer = Indexer(self.model, language=self.language)
        self._inspector = Inspector(self.model, limits, engine, explain, seed, datatypes=datatypes)

    def tag(self, source: "Source | pd.DataFrame") -> TaggedFile:
        """Raises FileError, with the reason, for a file that cannot be fetched or read."""
        if not isinstance(source, str | os.PathLike):
            if not hasattr(source, "iloc") or source.ndim != 2:
                raise TypeError(f"Expected a path, a web address or a pandas DataFrame, not {type(source).__name__}.")
            return self._describe([("DataFrame", self._inspector.tables([table_from_frame(source, "DataFrame")]))])[0]
        outcome = next(self.tag_all([source]))
        if isinstance(outcome, FileError):
            raise outcome
        return outcome

    def tag_all(self, sources: Iterable[Source]) -> Iterator[TaggedFile | FileError]:
        """One result or error for each source, in order. This is much quicker than tagging them one by one."""
        names = (os.fspath(each) for each in ([sources] if isinstance(sources, str | os.PathLike) else sources))
        while group := list(islice(names, GROUP_FILES)):
            with ExitStack() as stack:
                fetched = self._download([name for name in group if is_web_address(name)], stack)
                files = [fetched.get(name) or LocalFile(local_path(name), Path(name).name) for name in group]
                read = self._inspector.files(file for file in files if isinstance(file, LocalFile))
                outcomes = [next(read) if isinstance(file, LocalFile) else file for file in files]
            pairs = zip(group, outcomes, strict=True)
            described = iter(self._describe([(name, each) for name, each in pairs if isinstance(each, Inspected)]))
            yield from (next(described) if isinstance(each, Inspected) else each for each in outcomes)

    def _download(self, urls: Sequence[str], stack: ExitStack) -> dict[str, LocalFile | FileError]:
        if not urls:
            return {}
        from tagger.download.downloader import Downloaded, Downloader, Request
        from tagger.download.settings import DownloadSettings, typed_hosts

        downloader = Downloader(
            DownloadSettings(typed_hosts(urls), limits=self._inspector.limits, proxy_variables=True)
        )
        fetched: dict[str, LocalFile | FileError] = {}
        for request, outcome in downloader.fetch_all(map(Request, dict.fromkeys(urls))):
            if isinstance(outcome, Downloaded):
                stack.enter_context(outcome)
                fetched[request.url] = LocalFile(outcome.path, outcome.name, outcome.truncated)
            elif isinstance(outcome, FileError):
                fetched[request.url] = outcome
        return fetched

    def _describe(self, files: Sequence[tuple[str, Inspected]]) -> list[TaggedFile]:
        vocabulary = self.model.vocabulary
        describe = partial(describe_table, setting=self._setting)
        tables = [dated_by_file(list(map(describe, file.observed, file.tagged)), source) for source, file in files]
        summaries = [summarise(each, vocabulary) for each in tables]
        evidence = [
            dataset_text(
                _UNTITLED,
                summary if all(map(is_open, own)) else summarise(list(filter(is_open, own)), vocabulary),
                zip(file.observed, own, strict=True),
            )
            for (_, file), own, summary in zip(files, tables, summaries, strict=True)
        ]
        inferred = self._indexer.claims(evidence)
        results = []
        for (source, file), own, summary, claims in zip(files, tables, summaries, inferred, strict=True):
            whole = completed(summary, claims, vocabulary)
            labels = {claim.id: vocabulary.label(claim.id, self.language) for claim in whole.subjects}
            found = whole.tags, whole.topics, whole.coverage
            results.append(
                TaggedFile(
                    source,
                    own,
                    *found,
                    skipped=file.skipped,
                    subjects=whole.subjects,
                    labels=labels,
                    language=self.language,
                )
            )
        return results


def tag(source: "Source | pd.DataFrame", *, country: str | None = None, language: str = "en") -> TaggedFile:
    """Tag a file, a web address or a pandas DataFrame with the shipped model."""
    return Tagger(country=country, language=language).tag(source)


def is_web_address(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def local_path(source: str) -> Path:
    if source == "-":
        return Path("/dev/stdin")
    return Path(source).expanduser() if source.startswith("~/") else Path(source)
