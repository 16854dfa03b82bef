"""The cases that the column network learns from."""

from collections.abc import Sequence

import numpy as np

from tagger.bayes.cases import Case
from tagger.training.labelled import LabelledTable, observe_labelled


def column_cases(tables: Sequence[LabelledTable], rng: np.random.Generator) -> list[Case]:
    """One case for each column of the tables as they are, in order, followed by those of altered copies."""
    copies = [*tables, *(table.without_headers() for table in tables)]
    return [
        Case(column.evidence, label.tag if (label := table.labels.get(column.index)) else None, table.source, plate)
        for plate, (table, columns) in enumerate(zip(copies, observe_labelled(copies), strict=True))
        for column in columns
    ]
