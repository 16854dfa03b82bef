"""Runs generated PyMC source, quietly and without a C compiler."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, reduce
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any


@contextmanager
def pymc_session() -> Iterator[Any]:
    """PyMC, set to run its graphs on NumPy. They are a few large array operations, so compiling would only add time."""
    for noisy in ("pytensor.configdefaults", "pytensor.tensor.blas", "pymc.sampling.mcmc", "pymc.stats.convergence"):
        logging.getLogger(noisy).setLevel(logging.CRITICAL)
    _provide_cache_folder()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import pymc
        import pytensor

        with pytensor.config.change_flags(cxx="", mode=_numpy_mode()):
            yield pymc


@cache
def _provide_cache_folder() -> TemporaryDirectory | None:
    """PyTensor and ArviZ write under the home folder as they are imported, and a service's user may have none."""
    if os.access(os.path.expanduser("~"), os.W_OK):  # noqa: PTH111
        return None
    folder = TemporaryDirectory(prefix="autotag-cache-")
    for name in ("XDG_CACHE_HOME", "MPLCONFIGDIR"):
        os.environ.setdefault(name, folder.name)
    # Of two settings the later counts, so an administrator's own is kept.
    os.environ["PYTENSOR_FLAGS"] = f"base_compiledir={folder.name},{os.environ.get('PYTENSOR_FLAGS', '')}"
    return folder


@cache
def _numpy_mode() -> Any:
    from pytensor.compile.mode import FAST_COMPILE
    from pytensor.graph.rewriting.basic import in2out, node_rewriter
    from pytensor.tensor import add, mul

    @node_rewriter([add, mul])
    def in_pairs(graph: Any, node: Any) -> Any:
        """NumPy adds and multiplies two arrays at a time. Given more, PyTensor loops over their cells in Python."""
        return [reduce(node.op, node.inputs)] if len(node.inputs) > 2 else None

    # Working out shapes beforehand takes longer than running a graph.
    return FAST_COMPILE.excluding("ShapeOpt").register((in2out(in_pairs), 99))


def load_source(source: str) -> Any:
    module = ModuleType("generated")
    exec(compile(source, "<generated model>", "exec"), vars(module))
    return module
