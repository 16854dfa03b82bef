"""How far one column reaches. Apart from the accumulators, so that a web process can read it without pyarrow."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Extent:
    """Each reading that the values allow. The column's tag decides later which of them counts."""

    # As dates, periods or years: the first and last day, in ISO form.
    days: tuple[str, str] | None = None
    # As latitudes or longitudes: the least and the greatest.
    degrees: tuple[float, float] | None = None
    # As points or shapes: west, south, east and north.
    bbox: tuple[float, float, float, float] | None = None
