"""import-linter checks the engine, but cannot see a package in CKAN's `ckanext` namespace."""

import ast
import re
import sys
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions, requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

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
    providers = packages_distributions()
    used = {canonicalize_name(each) for top in tops - sys.stdlib_module_names for each in providers.get(top, ())}
    wanted = (Requirement(each) for each in requires("ckanext-autotag") if "extra ==" not in each)
    assert {canonicalize_name(each.name) for each in wanted} <= used
