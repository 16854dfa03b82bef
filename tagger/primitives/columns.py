"""The primitive type of whole columns."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from tagger.primitives.arrays import to_arrow
from tagger.primitives.placeholders import are_placeholders
from tagger.primitives.texts import Texts, trimmed
from tagger.primitives.types import PRIMITIVES

# The share of cells that must fit a type, and that must carry a mark such as a currency sign.
_FITTING = 0.9
_MARKED = 0.2


def column_type(cells: pa.StringArray) -> str:
    """The most specific type that fits a column, leaving placeholders aside."""
    texts = trimmed(cells.filter(to_arrow(~are_placeholders(cells))))
    return column_types(texts, lambda found: np.array([found.sum() / max(len(found), 1)]))[0]


def column_types(texts: Texts, share: Callable[[np.ndarray], np.ndarray]) -> list[str]:
    """The types of many columns at once. `share` turns a flag for each text into a share of each column."""
    narrow = {name: primitive for name, primitive in PRIMITIVES.items() if primitive.parents}
    found = {name: texts.matching(primitive.pattern) for name, primitive in narrow.items()}
    fits = []
    for name, primitive in narrow.items():
        own = share(found[name])
        parents = [found[parent] for parent in primitive.parents if parent in narrow]
        with_parents = share(np.logical_or.reduce([found[name], *parents])) if parents else own
        fits.append((with_parents >= _FITTING) & (own >= (_MARKED if primitive.mark else with_parents)))
    return np.select(fits, list(narrow), "string").tolist()
