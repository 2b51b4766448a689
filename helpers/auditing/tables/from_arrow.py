"""A table whose file gives each column a type, as Parquet and JSON Lines do, in pandas' types."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.compute as pc

from helpers._core.checks import listing
from helpers._core.language import refusal

LARGEST_EXACT_FLOAT = 2**53  # past this, floats skip whole numbers


def as_frame(
    table: pyarrow.Table, names: list[str], dated: list[str], keep: Callable[[str], bool]
) -> pd.DataFrame:
    """The rows, numbered from 1, with a column for each name. Those that fail `keep` are empty.

    `dated` names the columns of dates, and goes to the result's `attrs`.
    """
    try:
        frame = table.to_pandas()
    except TypeError:  # pandas cannot read its own description of a column of Arrow lists
        frame = table.to_pandas(ignore_metadata=True)
    frame = frame.reset_index(drop=not any(frame.index.names))
    frame.columns = [str(name).strip() for name in frame.columns]
    if len(repeated := frame.columns[frame.columns.duplicated()]):
        raise refusal("It repeats {columns}.", columns=listing(repeated))
    for name, column in zip(table.column_names, table.columns, strict=True):
        if _loses_digits(column):
            frame[name.strip()] = pd.array(column.to_pylist())
    frame.index += 1

    # A named index comes first. pandas may have stored it last, or not as a column at all.
    stored = (table.schema.pandas_metadata or {}).get("index_columns", [])
    index = [name for name in frame if name in stored or name not in names]
    order = [*index, *(name for name in names if not name.startswith("__index_level_"))]
    columns = {name: _plain(frame[name]) if keep(name) else np.nan for name in order}
    result = pd.DataFrame(columns, index=frame.index)
    result.attrs["dated"] = dated
    return result


def date_columns(schema: pyarrow.Schema) -> list[str]:
    """The names of the columns whose type is a date, with or without a time."""
    return [
        field.name.strip()
        for field in schema
        if pyarrow.types.is_date(field.type) or pyarrow.types.is_timestamp(field.type)
    ]


def _loses_digits(column: pyarrow.ChunkedArray) -> bool:
    """Whether it holds long ids and a gap, for which pandas would turn them all into floats."""
    if not pyarrow.types.is_integer(column.type) or not column.null_count:
        return False
    bounds = pc.min_max(column).as_py()
    return any(abs(bound or 0) > LARGEST_EXACT_FLOAT for bound in bounds.values())


def _plain(column: pd.Series) -> pd.Series:
    """A column as numbers, booleans, times without a zone, or text."""
    if isinstance(column.dtype, pd.ArrowDtype) and column.dtype.kind == "M":
        column = pyarrow.array(column).to_pandas().set_axis(column.index).rename(column.name)
    if column.dtype == np.float16:  # which pandas hardly supports
        return column.astype(np.float32)
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        return column.dt.tz_convert(None)
    if pd.api.types.infer_dtype(column) == "decimal":  # as databases export amounts
        return column.astype(float)
    if not (column.dtype == "category" or pd.api.types.is_string_dtype(column.dtype)):
        return column
    try:
        return column.astype("str").where(column.notna())
    except UnicodeDecodeError:
        raise refusal(
            "Column {name!r} holds binary data, which cannot be read. Remove it.", name=column.name
        ) from None
