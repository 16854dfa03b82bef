"""What every figure shares: its look, and saving it the same way each time."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from tagger.errors import AutotagError

INK = "#1f5a96"
FORMATS = ("svg", "png")


def new_figure(width: float, height: float) -> Figure:
    return Figure((width, height), layout="constrained", facecolor="white")


def save_figure(figure: Figure, path: Path) -> None:
    # No date and no random ids, so that the same figure gives the same file.
    with matplotlib.rc_context({"svg.hashsalt": "autotag", "svg.fonttype": "none"}):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            figure.savefig(path, dpi=130, metadata={"Date": None})
        except OSError as error:
            raise AutotagError(f"Cannot write {path}: {error.strerror}.") from error
