"""However a harvest is disturbed, it ends with what an undisturbed one writes."""

import random
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from scripts.stack.example_portal import FOLDER
from tests.sources.web import running_web

pytestmark = pytest.mark.slow

MOMENT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.+Z]+")


def start(web, out):
    command = [Path(sys.executable).with_name("autotag"), "harvest", web.url, "--out", out]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def published(out):
    paths = [out / "catalog.ttl", out / "links.csv", *out.glob("datasets/*")]
    return {path.name: MOMENT.sub("", path.read_text(encoding="utf-8")) for path in paths}


@pytest.fixture(scope="module")
def web():
    with running_web() as server:
        for copy in range(6):
            for path in (FOLDER / "files").glob("*.csv"):
                lines = path.read_bytes().splitlines(keepends=True)
                server.files[f"/{path.stem}-{copy}/{path.name}"] = b"".join(lines[: max(len(lines) - copy, 2)])
        yield server


@pytest.fixture(scope="module")
def clean(web, tmp_path_factory):
    """The files of an undisturbed run, and its seconds."""
    out, began = tmp_path_factory.mktemp("clean"), time.monotonic()
    with start(web, out) as process:
        assert process.wait() == 0
    return published(out), time.monotonic() - began


def test_a_harvest_that_is_stopped_at_random_points(web, clean, tmp_path):
    expected, seconds = clean
    rng = random.Random(0)
    for how in [signal.SIGKILL, signal.SIGINT, signal.SIGTERM] * 2:
        with start(web, tmp_path) as process:
            with suppress(subprocess.TimeoutExpired):
                process.wait(rng.uniform(0.3, 0.8) * seconds)
            process.send_signal(how)
    with start(web, tmp_path) as process:
        assert process.wait() == 0, process.stderr.read()
    assert published(tmp_path) == expected


def test_two_harvests_into_one_folder(web, clean, tmp_path):
    with start(web, tmp_path) as first, start(web, tmp_path) as second:
        ends = sorted((process.wait(), process.stderr.read()) for process in (first, second))
    assert ends[0][0] == 0
    assert ends[1][0] == 0 or "Another harvest is writing" in ends[1][1]
    assert published(tmp_path) == clean[0]
