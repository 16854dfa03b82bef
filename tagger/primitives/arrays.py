"""Arrow arrays from Python's and NumPy's values, and back.

pyarrow's own conversions import pandas, which takes half as long as tagging a small file. They are `pa.array`,
`to_numpy`, and any plain value given to `take`, `filter` or a compute function. Code that every CSV runs uses these.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import accumulate

import numpy as np
import pyarrow as pa


def strings(texts: Iterable[str]) -> pa.StringArray:
    texts = texts if isinstance(texts, list) else list(texts)
    joined = "".join(texts)
    sizes = map(len, texts if joined.isascii() else map(str.encode, texts))
    offsets = np.fromiter(accumulate(sizes, initial=0), np.int32, len(texts) + 1)
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(joined.encode()))


@lru_cache(maxsize=256)
def literal(text: str) -> pa.StringScalar:
    return strings([text])[0]


def to_arrow(values: np.ndarray) -> pa.Array:
    """For numbers or flags."""
    data = np.packbits(values, bitorder="little") if values.dtype == bool else np.ascontiguousarray(values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(data)])


def to_numpy(array: pa.Array) -> np.ndarray:
    """For numbers, where a null becomes NaN, or flags, where it becomes False. Numbers may be read-only."""
    validity, data = array.buffers()
    if array.type == pa.bool_():
        return _bits(data, array) & _bits(validity, array) if array.null_count else _bits(data, array)
    kind = _numpy_type(array.type)
    values = np.frombuffer(data or b"", kind, len(array), array.offset * kind.itemsize if len(array) else 0)
    return np.where(_bits(validity, array), values, np.nan) if array.null_count else values


def median(values: np.ndarray) -> float:
    """NumPy's own, like its `unique` and `quantile`, first imports masked arrays, which takes longer than a file."""
    ordered = np.sort(values)
    return float(ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def _bits(buffer: pa.Buffer | None, array: pa.Array) -> np.ndarray:
    packed = np.frombuffer(buffer or b"", np.uint8)[array.offset // 8 :]
    return np.unpackbits(packed, count=array.offset % 8 + len(array), bitorder="little")[array.offset % 8 :].view(bool)


@cache
def _numpy_type(kind: pa.DataType) -> np.dtype:
    letter = "f" if pa.types.is_floating(kind) else "u" if pa.types.is_unsigned_integer(kind) else "i"
    return np.dtype(f"{letter}{kind.byte_width}")
