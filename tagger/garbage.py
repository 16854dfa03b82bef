"""Spares work that makes many objects, and few cycles, from most of Python's searches for garbage."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

# The objects that are made, and not freed, between two searches. With Python's own number, searching takes a fifth
# of a harvest's time.
_OBJECTS = 1_000_000


def collect_rarely_from_now() -> None:
    """For a command, which has the process to itself. The last search, as Python exits, is left out too."""
    gc.set_threshold(_OBJECTS)
    atexit.register(gc.freeze)


@contextmanager
def collecting_rarely() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS)
    try:
        yield
    finally:
        # Where threads overlap, only the first to begin knows the usual number.
        if usual[0] != _OBJECTS:
            gc.set_threshold(*usual)
