import pandas as pd

from tagger.evidence.observer import observe
from tagger.tables.frames import table_from_frame
from tagger.tagging.columns import tag_columns
from tagger.tagging.model import Model


def table(columns):
    """Shorter columns repeat to the length of the longest."""
    rows = max(map(len, columns.values()))
    cells = {header: [str(values[row % len(values)]) for row in range(rows)] for header, values in columns.items()}
    return table_from_frame(pd.DataFrame(cells))


def tagged(made, **options):
    return tag_columns(Model.load(), observe([made]), **options)[0]


def narrowest_tags(made):
    return [column.tags[0].id if column.tags else None for column in tagged(made)]
