"""Splits cases into folds that share no group."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tagger.bayes.cases import Case, plate_lengths


def assign_folds(cases: Sequence[Case], count: int, rng: np.random.Generator) -> np.ndarray:
    """Each case's fold. If one group holds every label, whole plates take the place of groups."""
    units: Sequence[object] = [case.group for case in cases]
    if len({case.group for case in cases if case.label is not None}) < 2:
        lengths = plate_lengths(cases)
        units = np.repeat(np.arange(len(lengths)), lengths).tolist()
    sizes = Counter(unit for unit, case in zip(units, cases, strict=True) if case.label is not None)
    # Large groups go first so that the folds come out even. The noise lets the seed vary them.
    keys = {unit: size * rng.uniform(0.7, 1.3) for unit, size in sizes.items()}
    filled = [0] * count
    fold_of = {}
    for unit in sorted(keys, key=keys.__getitem__, reverse=True):
        fold_of[unit] = fold = filled.index(min(filled))
        filled[fold] += sizes[unit]
    return np.array([fold_of.get(unit, 0) for unit in units], np.intp)
