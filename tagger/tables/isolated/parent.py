"""Hands a file to a child process to convert. The child is kept for the next file, which saves starting it."""

import atexit
import json
import math
import os
import signal
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tagger.errors import FileError
from tagger.messages import Message, unpacked
from tagger.tables.budget import size_in_words
from tagger.tables.limits import MEGABYTE
from tagger.tables.source import Source

# The children that wait for a file, by their converter.
_idle: defaultdict[str, list["subprocess.Popen[str]"]] = defaultdict(list)
os.register_at_fork(after_in_child=_idle.clear)


def convert(converter: str, source: Source, **options: Any) -> tuple[Path, Any]:
    """Runs `convert` in that module of this package. Gives the file that it wrote, and what it returned."""
    budget, output = source.budget, source.budget.scratch_file()
    limits = asdict(budget.limits) | {"seconds": math.ceil(budget.seconds_left())}
    limits["unpacked_bytes"] -= budget.unpacked
    child, answer = _child(converter, limits["seconds"]), ""
    assert child.stdin and child.stdout
    try:
        with suppress(BrokenPipeError):
            print(json.dumps([str(source.path.absolute()), str(output), limits, options]), file=child.stdin, flush=True)
        answer = child.stdout.readline()
    finally:
        # Memory that a large file needed is given back only when the process ends.
        if answer and source.size < MEGABYTE and output.stat().st_size < 16 * MEGABYTE:
            _idle[converter].append(child)
        else:
            _stop(child)
    if not answer:
        if child.returncode == -signal.SIGALRM:
            raise budget.too_slow()
        if child.returncode == 1:
            raise FileError("unexpected", Message("The tagger's reader for this kind of file failed to run."), 3600)
        memory = size_in_words(budget.limits.memory_bytes)
        raise FileError(
            "too-large",
            Message("This file is damaged, or needs more than the limit of {size} of memory to open.", size=memory),
        )
    failure, result = json.loads(answer)
    if failure:
        raise FileError(*unpacked(failure))
    budget.unpack(output.stat().st_size)
    return output, result


def _child(converter: str, seconds: int) -> "subprocess.Popen[str]":
    with suppress(IndexError):
        while (child := _idle[converter].pop()).poll() is not None:
            _stop(child)
        return child
    # -S starts sooner. This process's paths go after the standard library, which CKAN's own folder would shadow.
    start = "import sys; sys.path += sys.argv[1:]; from tagger.tables.isolated.child import serve"
    start += f"; serve({converter!r}, {seconds})"
    return subprocess.Popen(
        [sys.executable, "-S", "-I", "-c", start, str(Path(__file__).parents[3]), *filter(None, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "RUST_BACKTRACE": "0"},
        text=True,
    )


def _stop(child: "subprocess.Popen[str]") -> None:
    child.kill()
    child.communicate()


@atexit.register
def _stop_idle() -> None:
    for children in _idle.values():
        while children:
            _stop(children.pop())
