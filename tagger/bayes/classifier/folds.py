"""Splits cases into folds that share no group."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from tagger.bayes.network.cases import Case, plate_lengths

# The fold of invented cases.
NEVER_HELD_OUT = -1


def assign_folds(cases: Sequence[Case], count: int, rng: np.random.Generator) -> np.ndarray:
    """Each case's fold. If one group holds every label, whole plates take the place of groups."""
    scored = [case.label is not None and not case.invented for case in cases]
    units: Sequence[object] = [case.group for case in cases]
    if len(set(compress(units, scored))) < 2:
        lengths = plate_lengths(cases)
        units = np.repeat(np.arange(len(lengths)), lengths).tolist()
    sizes = Counter(compress(units, scored))
    # Large groups go first so that the folds come out even. The noise lets the seed vary them.
    keys = {unit: size * rng.uniform(0.7, 1.3) for unit, size in sizes.items()}
    filled = [0] * count
    fold_of = {}
    for unit in sorted(keys, key=keys.__getitem__, reverse=True):
        fold_of[unit] = fold = filled.index(min(filled))
        filled[fold] += sizes[unit]
    return np.where([case.invented for case in cases], NEVER_HELD_OUT, [fold_of.get(unit, 0) for unit in units])


def held_out_masks(folds: np.ndarray) -> list[np.ndarray]:
    return [folds == fold for fold in np.unique(folds) if fold != NEVER_HELD_OUT]
