"""Runs generated PyMC source, quietly and without a C compiler."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any


@contextmanager
def pymc_session() -> Iterator[Any]:
    """PyMC, set to run its graphs on NumPy. They are a few large array operations, so compiling would only add time."""
    for noisy in ("pytensor.configdefaults", "pytensor.tensor.blas", "pymc.sampling.mcmc", "pymc.stats.convergence"):
        logging.getLogger(noisy).setLevel(logging.CRITICAL)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import pymc
        import pytensor

        with pytensor.config.change_flags(cxx="", mode="FAST_COMPILE"):
            yield pymc


def load_source(source: str) -> Any:
    module = ModuleType("generated")
    exec(compile(source, "<generated model>", "exec"), vars(module))
    return module
