"""The table in a Parquet file, or in a folder of its parts."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd
import pyarrow
import pyarrow.compute as pc
from pyarrow.parquet import FileMetaData, ParquetFile, read_metadata

from helpers._core.checks import listing
from helpers._core.language import refusal
from helpers.auditing.tables.from_arrow import as_frame, date_columns
from helpers.auditing.tables.limits import refuse_beyond
from helpers.auditing.tables.parquet_parts import Part, find_parts

_ROWS_AT_ONCE = 4096
# What a value takes in memory. Each text has a position of four bytes, besides its letters.
_LEAST_BYTES = {"BOOLEAN": 0, "INT64": 8, "INT96": 8, "DOUBLE": 8, "FLOAT": 4, "BYTE_ARRAY": 4}


def parquet_table(source: Path | bytes, keep: Callable[[str], bool]) -> pd.DataFrame:
    """Every row, numbered from 1. Columns that fail `keep` are not read, and come back empty."""
    parts = find_parts(source)
    try:
        n_rows = sum(read_metadata(part.source).num_rows for part in parts)
        refuse_beyond(n_rows=n_rows)
        if not n_rows:
            raise refusal("It has no rows.")
        names = _column_names(parts)
        _refuse_too_large(parts, keep)
        tables = [_read(part, keep) for part in parts]
        table = tables[0]
        if len(tables) > 1:
            table = pyarrow.concat_tables(tables, promote_options="permissive")
        dated = date_columns(_schema(parts[-1]))
    except pyarrow.ArrowException as error:
        raise refusal("It is not a readable Parquet table ({error}).", error=error) from None
    if not table.num_columns:  # it would lose its length
        table = pyarrow.table({names[0]: pyarrow.nulls(n_rows)})
    return as_frame(table, [name.strip() for name in names], dated, keep)


def _schema(part: Part) -> pyarrow.Schema:
    return read_metadata(part.source).schema.to_arrow_schema()


def _column_names(parts: list[Part]) -> list[str]:
    """The names of the columns, which every part must share."""
    first, *others = ([*_schema(part).names, *part.keys] for part in parts)
    refuse_beyond(n_columns=len(first))
    for names in others:
        if differing := sorted(set(first) ^ set(names)):
            raise refusal(
                "Only some of its parts have these columns: {differing}.",
                differing=listing(differing),
            )
    return first


def _read(part: Part, keep: Callable[[str], bool]) -> pyarrow.Table:
    """One part's columns that pass `keep`, and those that its folders give it."""
    # Spark's times would overflow as nanoseconds: the year 9999 would come out as 1816.
    with ParquetFile(part.source, coerce_int96_timestamp_unit="us") as file:
        wanted = [name for name in file.schema_arrow.names if keep(name.strip())]
        table = file.read(list(dict.fromkeys(wanted)))
    for name, value in part.keys.items():
        if name not in wanted:
            values = pyarrow.repeat(pyarrow.scalar(value, pyarrow.string()), len(table))
            table = table.append_column(name, values)
    return table


def _refuse_too_large(parts: list[Part], keep: Callable[[str], bool]) -> None:
    """Check first the sizes that the parts state, which costs nothing, then the true ones."""
    refuse_beyond(n_bytes=sum(_stated_size(read_metadata(part.source), keep) for part in parts))
    n_bytes = 0
    for part in parts:
        for size in _true_sizes(part, keep):
            n_bytes += size
            refuse_beyond(n_bytes=n_bytes)


def _stated_size(metadata: FileMetaData, keep: Callable[[str], bool]) -> int:
    """The least memory that the kept columns will take."""
    size = 0
    for i in range(metadata.num_columns):
        path = metadata.schema.column(i).path  # such as "tags.list.element" within a list
        if keep(path.partition(".")[0].strip()):
            for group in range(metadata.num_row_groups):
                piece = metadata.row_group(group).column(i)
                values = piece.num_values * _LEAST_BYTES.get(piece.physical_type, 1)
                size += max(values, piece.total_uncompressed_size)
    return size


def _true_sizes(part: Part, keep: Callable[[str], bool]) -> Iterator[int]:
    """The memory that the kept columns will take, piece by piece, without taking it.

    A file stores a repeated text only once, but in the table it fills each of its cells.
    """
    metadata = read_metadata(part.source)
    varying = []
    for field in _schema(part):
        if keep(field.name.strip()):
            if pyarrow.types.is_primitive(field.type) and field.type != pyarrow.null():
                yield metadata.num_rows * field.type.bit_width // 8
            else:
                varying.append(field.name)
    if not varying:
        return
    groups = [metadata.row_group(i) for i in range(metadata.num_row_groups)]
    # Arrow can leave a text column as a dictionary, unless it is stored as differences.
    packed = [
        i
        for i in range(metadata.num_columns)
        if not any("DELTA" in name for group in groups for name in group.column(i).encodings)
    ]
    with ParquetFile(part.source, read_dictionary=packed) as file:
        for group in range(len(groups)):
            for batch in file.iter_batches(_ROWS_AT_ONCE, row_groups=[group], columns=varying):
                yield sum(map(_expanded_size, batch.columns))


def _expanded_size(values: pyarrow.Array) -> int:
    """The bytes that an array takes once each of its cells has its own copy of its text."""
    if isinstance(values, pyarrow.DictionaryArray):
        lengths = pc.binary_length(values.dictionary).take(values.indices)
        return values.indices.nbytes + (lengths.sum().as_py() or 0)
    if isinstance(values, pyarrow.StructArray):
        return sum(map(_expanded_size, values.flatten()))
    if pyarrow.types.is_nested(values.type):
        return _expanded_size(values.values)
    return values.nbytes
