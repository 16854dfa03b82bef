"""What people type where they have no value."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.primitives.arrays import strings
from tagger.primitives.conventions import CONVENTIONS
from tagger.primitives.texts import flags

_PLACEHOLDERS = strings(["", *CONVENTIONS.placeholders])
# Dashes, dots and stars stand for nothing when alone, and brackets change nothing: "--", "[redacted]".
_ORNAMENTS = " \t\r\n\u00a0-–—_.…*?!:/()[]<>"


def are_placeholders(cells: pa.StringArray) -> np.ndarray:
    """Which cells are empty or stand in for a value."""
    bare = pc.utf8_lower(pc.utf8_trim(cells, _ORNAMENTS))
    return flags(pc.is_in(bare, _PLACEHOLDERS))
