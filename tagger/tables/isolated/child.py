"""The child process: converts one file for each line of its input, and ends when that closes."""

import json
import os
import resource
import signal
import sys
from contextlib import ExitStack, redirect_stdout, suppress
from importlib import import_module
from pathlib import Path

from tagger.errors import FileError
from tagger.tables.budget import Budget
from tagger.tables.limits import Limits
from tagger.tables.scratch import no_room


def serve() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for line in sys.stdin:
        converter, path, output, limits = json.loads(line)
        budget = Budget(Limits(**limits), ExitStack())
        # A lower limit may be in force already.
        with suppress(ValueError):
            _, most = resource.getrlimit(resource.RLIMIT_DATA)
            resource.setrlimit(resource.RLIMIT_DATA, (budget.limits.memory_bytes, most))
        # With no handler, the alarm ends the process even in the middle of native code.
        signal.alarm(budget.limits.seconds)
        with redirect_stdout(sys.stderr):
            answer = _answer(converter, Path(path), Path(output), budget)
        signal.alarm(0)
        print(json.dumps(answer), flush=True)


def _answer(converter: str, path: Path, output: Path, budget: Budget) -> tuple[object, object]:
    try:
        return None, import_module(f"tagger.tables.isolated.{converter}").convert(path, output, budget)
    except FileError as error:
        return error.args, None
    except MemoryError:
        # As native code does. Status 1 is left to mean a fault of the tagger's own.
        os.abort()
    except OSError as error:
        return no_room(error).args, None
