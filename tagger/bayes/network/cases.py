"""What networks learn from."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

# A categorical node's state, a continuous node's value, or a bag of words.
Value = str | float | tuple[str, ...]
Evidence = Mapping[str, Value]


@dataclass(frozen=True)
class Case:
    evidence: Evidence
    # The target's state. A case without one teaches a classifier nothing, but is still its neighbours' context.
    label: str | None = None
    # Who published it. Folds never split a group.
    group: str = ""
    # Consecutive cases in the same plate are neighbours.
    plate: Hashable | None = None
    weight: float = 1.0
    # Made up to teach something. It is counted in every fold, but never held out, so calibration rests on real cases.
    invented: bool = False


def plate_lengths(cases: Sequence[Case]) -> list[int]:
    lengths: list[int] = []
    previous = None
    for case in cases:
        if case.plate is not None and case.plate == previous:
            lengths[-1] += 1
        else:
            lengths.append(1)
        previous = case.plate
    return lengths
