"""What people type where they have no value."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.primitives.arrays import strings
from tagger.primitives.conventions import CONVENTIONS
from tagger.primitives.texts import flags

_PLACEHOLDERS = frozenset(["", *CONVENTIONS.placeholders])
# Dashes, dots and stars stand for nothing when alone, and brackets change nothing: "--", "[redacted]".
_ORNAMENTS = " \t\r\n\u00a0-–—_.…*?!:/()[]<>"
_TRIM, _LOOK_UP = pc.TrimOptions(_ORNAMENTS), pc.SetLookupOptions(strings(_PLACEHOLDERS))


def is_placeholder(cell: str) -> bool:
    """Whether a cell is empty or stands in for a value."""
    return cell.strip(_ORNAMENTS).lower() in _PLACEHOLDERS


def are_placeholders(cells: pa.StringArray) -> np.ndarray:
    bare = pc.utf8_lower(pc.call_function("utf8_trim", [cells], _TRIM))
    return flags(pc.call_function("is_in", [bare], _LOOK_UP))
