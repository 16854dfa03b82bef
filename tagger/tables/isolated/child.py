"""The child process: converts one file for each line of its input, and ends when that closes."""

import json
import os
import resource
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout, suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from tagger.errors import FileError
from tagger.messages import packed
from tagger.tables.budget import Budget
from tagger.tables.limits import Limits
from tagger.tables.scratch import no_room


def serve(converter: str, seconds: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.alarm(seconds)
    convert = import_module(f"tagger.tables.isolated.{converter}").convert
    for line in sys.stdin:
        path, output, limits, options = json.loads(line)
        budget = Budget(Limits(**limits), ExitStack())
        # A lower limit may be in force already.
        with suppress(ValueError):
            _, most = resource.getrlimit(resource.RLIMIT_DATA)
            resource.setrlimit(resource.RLIMIT_DATA, (budget.limits.memory_bytes, most))
        # With no handler, the alarm ends the process even in the middle of native code.
        signal.alarm(budget.limits.seconds)
        with redirect_stdout(sys.stderr):
            answer = _answer(partial(convert, Path(path), Path(output), budget, **options))
        signal.alarm(0)
        print(json.dumps(answer), flush=True)


def _answer(convert: Callable[[], object]) -> tuple[object, object]:
    try:
        return None, convert()
    except FileError as error:
        return packed(error.args), None
    except MemoryError:
        # As native code does. Status 1 is left to mean a fault of the tagger's own.
        os.abort()
    except OSError as error:
        return packed(no_room(error).args), None
