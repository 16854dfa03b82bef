"""Typed columns as the text that a CSV file would hold."""

import json

import pyarrow as pa
import pyarrow.compute as pc


def column_as_text(column: pa.Array | pa.ChunkedArray) -> pa.StringArray:
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_float16(column.type):
        # Arrow cannot work with these, and widening one would give it digits that it never had.
        column = pa.array(column.to_numpy(zero_copy_only=False).astype(str).astype(float))
    try:
        text = column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        text = pa.array([value_as_text(value) for value in column.to_pylist()], pa.string())
    if pa.types.is_timestamp(column.type):
        text = pc.replace_substring_regex(text, r"\.0+($|[Z+-])", r"\1")
        text = pc.replace_substring_regex(text, " 00:00:00$", "")
    elif pa.types.is_floating(column.type):
        # Arrow writes a long whole number, such as a phone number, with an exponent.
        whole = pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 1e15))
        text = pc.if_else(whole, column.cast(pa.int64(), safe=False).cast(pa.string()), text)
        text = pc.if_else(pc.is_nan(column), "", text)
    return text.fill_null("")


def value_as_text(value: object) -> str:
    if value is None or isinstance(value, bytes):
        return ""
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return ", ".join(map(value_as_text, value))
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
