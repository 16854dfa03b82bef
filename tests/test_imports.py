"""import-linter checks the engine, but cannot see a package in CKAN's `ckanext` namespace."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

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
