"""Installs the project outside the checkout, as an administrator would."""

import subprocess
import sys
from importlib.metadata import version

from scripts.stack.programs import provide_libmagic


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def uv(*arguments, cwd):
    return run(sys.executable, "-m", "uv", *arguments, cwd=cwd)


def install_alone(source, folder):
    """Gives the Python of a new virtual environment."""
    python = folder / "venv/bin/python"
    uv("venv", "--python", sys.executable, "venv", cwd=folder)
    uv("pip", "install", "--python", python, f"ckanext-autotag @ {source}", cwd=folder)
    return python


def add_ckan(source, folder):
    (folder / "overrides.txt").write_text('psycopg2; sys_platform == "never"')
    wanted = (f"ckanext-autotag[ckan] @ {source}", f"ckan=={version('ckan')}", "psycopg2-binary")
    uv("pip", "install", "--python", folder / "venv/bin/python", "--overrides", "overrides.txt", *wanted, cwd=folder)
    provide_libmagic(next(folder.glob("venv/lib/*/site-packages")))
