"""Where the networks, vocabulary and model that come with the package are."""

from importlib import import_module
from pathlib import Path

GRAPHS = Path(import_module("tagger.graphs").__path__[0])
MODEL = GRAPHS / "model"
