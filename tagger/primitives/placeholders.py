"""What people type where they have no value."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.primitives.arrays import strings
from tagger.primitives.texts import flags

_WRITTEN = """
n/a, n.a, #n/a, na, n/d, nan, nat, null, nil, none, undefined, blank, empty, missing, unknown, unk, tbc, tbd, tba,
not available, not applicable, not known, not provided, not specified, not stated, not reported, not recorded,
not disclosed, unavailable, unspecified, no data, data not available, redacted, name redacted, redacted personal data,
personal data redacted, withheld, name withheld, suppressed, confidential, xxx, xxxx, xxxxx,
#value, #ref, #div/0, #name, #num, #null,
n.d, s/d, s/i, no aplica, no registra, no reporta, no tiene, no disponible, no definido, sin dato, sin datos,
sin información, sin informacion, desconocido,
n/c, n.c, néant, inconnu, non renseigné, non renseigne, non disponible, non communiqué, sans objet,
nvt, n.v.t, n.b, onbekend, niet bekend, niet van toepassing, geen gegevens,
k.a, k. a, keine angabe, unbekannt, entfällt, nicht verfügbar
"""
_PLACEHOLDERS = strings(["", *(word.strip() for word in _WRITTEN.split(","))])
# Dashes, dots and stars stand for nothing when alone, and brackets change nothing: "--", "[redacted]".
_ORNAMENTS = " \t\r\n\u00a0-–—_.…*?!:/()[]<>"


def are_placeholders(cells: pa.StringArray) -> np.ndarray:
    """Which cells are empty or stand in for a value."""
    bare = pc.utf8_lower(pc.utf8_trim(cells, _ORNAMENTS))
    return flags(pc.is_in(bare, _PLACEHOLDERS))
