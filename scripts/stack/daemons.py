"""Programs that outlive the command that started them."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Daemon:
    folder: Path
    name: str

    @property
    def log(self) -> Path:
        return self.folder / f"{self.name}.log"

    @property
    def process(self) -> psutil.Process | None:
        """The running program. Process ids are reused, so ours is known by its time of birth too."""
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            pid, birth = self._record.read_text().split()
            process = psutil.Process(int(pid))
            if birth == _birth(process.pid) and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None

    def start(self, command: Sequence[str | Path], **popen: Any) -> None:
        with self.log.open("ab") as log:
            child = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True, **popen
            )
        self._record.write_text(f"{child.pid} {_birth(child.pid)}")

    def wait_until(self, ready: Callable[[], object]) -> None:
        def settled() -> bool:
            return not self.process or bool(ready())

        wait_for(settled, f"{self.name} to start; see {self.log}")
        if not self.process:
            raise RuntimeError(f"{self.name} stopped. The end of {self.log}:\n{self.log.read_text()[-3000:]}")

    def stop(self, how: signal.Signals = signal.SIGINT) -> None:
        if not (process := self.process):
            return
        family = [process, *process.children(recursive=True)]
        process.send_signal(how)
        with suppress(TimeoutError):
            wait_for(lambda: not self.process, f"{self.name} to stop", seconds=20)
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        with suppress(ChildProcessError):
            os.waitpid(process.pid, 0)
        self._record.unlink()

    @property
    def _record(self) -> Path:
        return self.folder / f"{self.name}.pid"


def _birth(pid: int) -> str:
    """The boot and the clock tick in which a process began. Unlike a date, it holds when the clock is set."""
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return f"{boot}/{Path(f'/proc/{pid}/stat').read_text().rpartition(')')[2].split()[19]}"


def daemons_in(folder: Path) -> list[Daemon]:
    return [Daemon(folder, record.stem) for record in sorted(folder.glob("*.pid"))]


def wait_for(condition: Callable[[], object], what: str, seconds: float = 180, every: float = 0.1) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds:.0f} s for {what}")
        time.sleep(every)


def free_port(preferred: int = 0) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, preferred))
        except OSError:
            probe.bind((LOOPBACK, 0))
        return probe.getsockname()[1]


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
