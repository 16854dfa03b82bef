"""Workbooks and Parquet files, which are converted in another process and then read as text."""

from tagger.tables.delimited.dialect import Dialect
from tagger.tables.formats.delimited import read_delimited
from tagger.tables.isolated.parent import convert
from tagger.tables.source import Source
from tagger.tables.spool import spooled_table
from tagger.tables.table import Table


def read_workbook(source: Source) -> list[Table]:
    path, sheets = convert("workbooks", source)
    parts = (source.part(source.name_of(name), path, start, end) for name, start, end in sheets)
    return [table for part in parts for table in read_delimited(part, Dialect())]


def read_parquet(source: Source) -> list[Table]:
    path, (headers, rows) = convert("parquet", source)
    return [spooled_table(source.name, headers, rows, path, source.budget)] if headers else []
