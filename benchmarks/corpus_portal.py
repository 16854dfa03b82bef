"""The corpus's real datasets, served as a CKAN portal by the program that comes beside it."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scripts.stack.daemons import LOOPBACK, free_port, listens, wait_for


@contextmanager
def serve_corpus(corpus: Path, port: int, copies: int, delay: float = 0) -> Iterator[str]:
    program = corpus.resolve().with_name("serve-portal")
    options = f"--port {port} --copies {copies} --delay {delay}".split()
    with subprocess.Popen([sys.executable, program, *options], stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(lambda: listens(port), "serve-portal")
            yield f"http://{LOOPBACK}:{port}"
        finally:
            server.kill()


def harvest_corpus(corpus: Path, folder: Path, copies: int = 1) -> Path:
    with serve_corpus(corpus, free_port(), copies) as url:
        subprocess.run(["autotag", "harvest", url, "--out", folder], check=True)
    return folder
