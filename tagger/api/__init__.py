"""The Python API: `from tagger.api import tag`."""

from tagger.api.tagged_file import TaggedFile
from tagger.api.tagging import Tagger, tag

__all__ = ["TaggedFile", "Tagger", "tag"]
