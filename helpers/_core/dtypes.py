"""A column of any library as a pandas Series with NumPy's types, and with no value changed."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

LARGEST_EXACT_IN_A_FLOAT = 2**53


def is_polars(data: Any) -> bool:
    """Whether a table or a column comes from polars. It does not import polars."""
    return any(kind.__module__.startswith("polars.") for kind in type(data).__mro__)


def is_nullable(dtype: Any) -> bool:
    """Whether a pandas type marks a blank with `pd.NA`, as those of Arrow and `Int64` do."""
    return getattr(dtype, "na_value", None) is pd.NA


def numpy_backed(values: Any) -> pd.Series:
    """The values with the types that `pandas.read_csv` gives, in which a blank is NaN.

    Whole numbers with a blank among them become floats, unless a float would round them, as it
    would long identifiers. Those get pandas' `Int64`.

    >>> numpy_backed(pa.array([1, None])).tolist()
    [1.0, nan]
    >>> numpy_backed(pa.array([2**60 + 1, None])).tolist()
    [1152921504606846977, <NA>]
    """
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return _from_arrow(values)
    if is_polars(values):
        column = values.to_pandas()
        if values.dtype.is_integer():
            column = _from_arrow(values.to_arrow())
        return column.rename(values.name)
    column = pd.Series(values)
    if is_nullable(column.dtype):
        return _from_arrow(pa.array(column)).set_axis(column.index).rename(column.name)
    return column


def _from_arrow(cells: pa.Array | pa.ChunkedArray) -> pd.Series:
    column = cells.to_pandas()
    if pa.types.is_integer(cells.type) and cells.null_count:
        if column.abs().max() >= LARGEST_EXACT_IN_A_FLOAT:
            exact = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
            return cells.to_pandas(types_mapper=exact.get)
    elif column.dtype == object and cells.null_count:
        return column.mask(column.isna(), np.nan)  # Arrow leaves None
    return column
