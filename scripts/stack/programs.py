"""Where the servers' programs are kept, and their installation from conda-forge."""

import asyncio
import fcntl
import os
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes.util import find_library
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
IS_ROOT = os.geteuid() == 0
# Outside the checkout, because under root the servers run as `nobody`, who may not be able to read it.
CACHE = Path("/var/cache") if IS_ROOT else Path.home() / ".cache"
HOME = Path(os.environ.get("AUTOTAG_STACK", CACHE / "ckanext-autotag")).absolute()
PROGRAMS = HOME / "programs"
PACKAGES = ("apache-solr=9", "postgresql=18", "redis-server", "libmagic")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The kernel drops this lock with its holder, so a file left behind means nothing."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def install_programs() -> None:
    os.umask(0o022)
    with locked(HOME / "install.lock"):
        if not (PROGRAMS / "installed").exists():
            print(f"Installing PostgreSQL, Redis and Solr in {PROGRAMS}", file=sys.stderr)
            asyncio.run(_install_from_conda_forge(PACKAGES, PROGRAMS))
            (PROGRAMS / "installed").touch()
    provide_libmagic(Path(sysconfig.get_path("purelib")))


def install_python(release: str) -> Path:
    folder = HOME / f"python-{release}"
    with locked(HOME / "install.lock"):
        if not (folder / "installed").exists():
            asyncio.run(_install_from_conda_forge([f"python={release}", "pip"], folder))
            (folder / "installed").touch()
    return folder / "bin/python"


def provide_libmagic(site_packages: Path) -> None:
    if not find_library("magic"):
        # CKAN asks for libmagic by name, which the loader also matches against what is already loaded.
        preload = f"import ctypes; ctypes.CDLL({str(PROGRAMS / 'lib/libmagic.so.1')!r})\n"
        (site_packages / "libmagic.pth").write_text(preload)


async def _install_from_conda_forge(packages: Sequence[str], folder: Path) -> None:
    import rattler

    gateway = rattler.Gateway(cache_dir=HOME / "cache/repodata")
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], packages, gateway=gateway, virtual_packages=machine)
    await rattler.install(records, folder, cache_dir=HOME / "cache/packages", show_progress=sys.stderr.isatty())
