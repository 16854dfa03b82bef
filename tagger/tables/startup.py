"""Keeps pyarrow from importing pandas, which would take longer than tagging a small file."""

import sys

import pyarrow as pa


class _NoPandas:
    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def skip_pandas() -> None:
    """For a command that owns its process and never hands pandas objects to pyarrow.

    pyarrow looks for pandas once, when it first converts a Python value, and remembers the answer.
    """
    finder = _NoPandas()
    sys.meta_path.insert(0, finder)
    try:
        pa.array([0])
    finally:
        sys.meta_path.remove(finder)
