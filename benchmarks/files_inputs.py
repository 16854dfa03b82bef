"""The made-up files that the file benchmark times."""

import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.csv

TOWNS = ["Leeds", "York", "Bath", "Derby", "Exeter", "Hull", "Luton", "Norwich", "Oxford", "Preston"]
TRADES = ["Building", "Catering", "Cleaning", "Consulting", "Haulage", "Printing", "Software"]
CHUNK_ROWS = 50_000


def payments(rows: int, first: int, random: np.random.Generator) -> pd.DataFrame:
    """Ten columns, seven of them with many distinct values; dates and points give coverage."""

    def pick(words: list[str]) -> pd.Series:
        return pd.Series(random.choice(words, rows))

    def digits(low: int, high: int) -> pd.Series:
        return pd.Series(random.integers(low, high, rows)).astype(str)

    letters = list("ABDEFGHJLNPQRSTUWXYZ")
    return pd.DataFrame(
        {
            "Reference": "PAY-" + pd.Series(np.arange(first, first + rows)).astype(str),
            "Payment date": (np.datetime64("2005-01-01") + random.integers(0, 7000, rows)).astype(str),
            "Supplier": pick(TOWNS) + " " + pick(TRADES) + " " + digits(1, 5000) + " Ltd",
            "Town": pick(TOWNS),
            "Postcode": "LS" + digits(1, 29) + " " + digits(1, 10) + pick(letters) + pick(letters),
            "Amount": random.lognormal(7, 2, rows).round(2),
            "Latitude": random.uniform(50, 56, rows).round(6),
            "Longitude": random.uniform(-5, 1.5, rows).round(6),
            "Email": "accounts" + digits(1, 10**6) + "@example.org",
            "Paid": pick(["yes", "no"]),
        }
    )


def write_large(path: Path, size: int) -> None:
    random, first = np.random.default_rng(0), 0
    with path.open("wb") as file:
        while file.tell() < size:
            options = pyarrow.csv.WriteOptions(include_header=not first, quoting_style="none")
            pyarrow.csv.write_csv(pa.table(payments(CHUNK_ROWS, first, random)), file, options)
            first += CHUNK_ROWS


def write_formats(folder: Path) -> None:
    """One table as table.csv, .json, .zip and .xlsx, and its cells again in 2,000 columns as wide.csv."""
    random = np.random.default_rng(0)
    table = payments(CHUNK_ROWS, 0, random)
    table.to_csv(folder / "table.csv", index=False)
    table.to_json(folder / "table.json", orient="records")
    with zipfile.ZipFile(folder / "table.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(folder / "table.csv", "table.csv")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [list(table), *table.itertuples(index=False)]:
        sheet.append(row)
    book.save(folder / "table.xlsx")
    parts = [table[start : start + 250].reset_index(drop=True) for start in range(0, CHUNK_ROWS, 250)]
    wide = pd.concat([part.add_suffix(f" {number}") for number, part in enumerate(parts)], axis=1)
    wide.to_csv(folder / "wide.csv", index=False)
