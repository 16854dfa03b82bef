"""Writes each layer that GDAL finds in a file as batches of text, with its shapes as a last column."""

import errno
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.tables.budget import Budget
from tagger.tables.cells import column_as_text
from tagger.tables.geometry import shape_cells, wkb_cells
from tagger.tables.isolated.gdal import load_pyogrio
from tagger.tables.kinds import damaged
from tagger.tables.spool import append_rows

pyogrio = load_pyogrio()

BATCH_ROWS = 10_000
# What programs keep in a GeoPackage for their own use.
_HOUSEKEEPING = re.compile(r"t_ili2db_|t_key_object|layer_styles|qgis_|gpkg|rtree_|st_spatial_|gdb_", re.IGNORECASE)
# GPX has these fields whether or not a file uses them, and those that number the points are GDAL's own.
_GPX_NUMBERING = re.compile(r"(?:track|route)_(?:fid|seg_id|seg_point_id|point_id)")

# Its name, the header of each column by its place, its rows, and where it starts and ends in the output.
Layer = tuple[str, list[tuple[int, str | None]], int, int, int]


def convert(path: Path, output: Path, budget: Budget, format_name: str, encoding: str | None = None) -> list[Layer]:
    """`encoding` is for dBASE, the one format that does not settle it."""
    options: dict[str, Any] = {"encoding": "ISO-8859-1"} if encoding else {}
    if format_name == "GeoPackage":
        options["IMMUTABLE"] = "YES"
    try:
        names = [name for name, _ in pyogrio.list_layers(path) if not _HOUSEKEEPING.match(name)]
        budget.check_sheets(len(names))
        return [_write(path, name, options, encoding, output, budget) for name in names]
    # pyogrio raises UnboundLocalError for a coordinate system that is not text.
    except (RuntimeError, pa.ArrowException, OSError, ValueError, UnboundLocalError) as error:
        if isinstance(error, MemoryError) or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise damaged(format_name) from error


def _write(path: Path, name: str, options: dict[str, Any], encoding: str | None, output: Path, budget: Budget) -> Layer:
    start, rows, used = output.stat().st_size, 0, set[int]()
    bounds = cache(lambda: pyogrio.read_bounds(path, layer=name)[1].T)
    with pyogrio.open_arrow(path, layer=name, batch_size=BATCH_ROWS, use_pyarrow=True, **options) as (about, batches):
        shapes = [field.name for field in batches.schema if _holds_shapes(field)]
        fields = [place for place, field in enumerate(batches.schema) if not _holds_shapes(field)]
        budget.check_columns(len(fields))
        headers: list[str | None] = [_decoded(batches.schema.names[place], encoding) for place in fields]
        for batch in batches:
            columns = [_text(batch.column(place), encoding) for place in fields]
            if shapes:
                columns.append(_shapes(batch.column(shapes[0]), about["crs"], bounds, rows))
            filled = {place: cells for place, cells in enumerate(columns) if pc.any(pc.not_equal(cells, "")).as_py()}
            append_rows(output, len(batch), filled, budget)
            used |= filled.keys()
            rows += len(batch)
    kept = list(enumerate([*headers, None] if len(headers) in used else headers))
    if path.suffix == ".gpx":
        kept = [(place, header) for place, header in kept if place in used and not _GPX_NUMBERING.match(header or "")]
    return name, kept, rows, start, output.stat().st_size


def _holds_shapes(field: pa.Field) -> bool:
    kind = (
        getattr(field.type, "extension_name", "") or (field.metadata or {}).get(b"ARROW:extension:name", b"").decode()
    )
    return kind.endswith(".wkb")


def _decoded(text: str, encoding: str | None) -> str:
    return text.encode("latin-1", "replace").decode(encoding, "replace") if encoding else text


def _text(column: pa.Array, encoding: str | None) -> pa.StringArray:
    if pa.types.is_binary(column.type):
        return pa.repeat("", len(column))
    if pa.types.is_string(column.type) and not bytes(column.buffers()[2] or b"").isascii():
        # GDAL passes on whatever bytes a GeoPackage has.
        distinct = column.cast(pa.binary()).dictionary_encode()
        texts = [_decoded(text.decode(errors="replace"), encoding) for text in distinct.dictionary.to_pylist()]
        column = pa.array(texts, pa.string()).take(distinct.indices)
    return column_as_text(column)


def _shapes(shapes: pa.Array, system: str | None, bounds: Callable[[], np.ndarray], first: int) -> pa.StringArray:
    with suppress(NotImplementedError):
        cells = wkb_cells(shapes, system)
        if pc.equal(cells, "").true_count - shapes.null_count <= len(shapes) / 100:
            return cells
    # Only GDAL can measure curves and solids, and it reads the layer again to do so.
    corners = bounds()[first : first + len(shapes)]
    return shape_cells(corners.reshape(-1, 2), np.full(len(corners), 2), system)
