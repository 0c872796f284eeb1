"""Parquet: a table with named columns, read by PyArrow."""

from collections.abc import Iterator
from pathlib import Path

from ..files import library, open_binary
from ..tables.cells import as_cell
from ..types import Options, Record

_CELLS = 2**23  # converted at once


def parquet_records(path: Path, options: Options) -> Iterator[Record]:
    """Yield the columns' names as line 1, then the rows. An index from pandas comes first."""
    parquet = library("pyarrow.parquet", "parquet", path)
    with open_binary(path, "a Parquet file") as file:
        table = parquet.ParquetFile(file)
        names = table.schema_arrow.names
        index = (table.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        first = [name for name in index if name in names]
        order = sorted(range(len(names)), key=lambda i: names[i] not in first)
        yield 1, ["" if names[i].startswith("__index_level_") else names[i] for i in order]
        number = 2
        for batch in table.iter_batches(min(2**12, 1 + _CELLS // len(names))):
            for row in zip(*(batch[i].to_pylist() for i in order), strict=True):
                yield number, [*map(as_cell, row)]
                number += 1
