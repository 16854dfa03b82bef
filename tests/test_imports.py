"""import-linter checks the engine, but cannot see a package in CKAN's `ckanext` namespace."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.metadata import files, requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement

CHECKOUT = Path(__file__).resolve().parents[1]


def imports(package):
    """The names that each module imports, at any depth."""
    found = {}
    for path in (CHECKOUT / package).rglob("*.py"):
        module = re.sub(r"(\.__init__)?\.py$", "", ".".join(path.relative_to(CHECKOUT).parts))
        found[module] = names = set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                names.update(f"{node.module}.{alias.name}" for alias in node.names)
    return found


def provided(distribution):
    """Its top-level modules, from its files: on Python 3.10 `packages_distributions` misses many."""
    return {path.parts[0].partition(".")[0] for path in files(distribution) if path.suffix in {".py", ".so"}}


def test_the_plugins_imports_form_no_circle():
    found = imports("ckanext/autotag")
    graph = {
        module: {name if name in found else name.rpartition(".")[0] for name in names} & found.keys()
        for module, names in found.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) == len(found)


@pytest.mark.slow
def test_every_dependency_is_imported():
    tops = {
        name.partition(".")[0] for part in ("tagger", "ckanext") for names in imports(part).values() for name in names
    }
    wanted = (Requirement(each).name for each in requires("ckanext-autotag") if "extra ==" not in each)
    assert [name for name in wanted if not tops & provided(name)] == []
