"""Sample, shuffle and mix the rows of the user's own table, with no change to its types.

A model's steps may rely on those types, such as the order of a polars `Enum`, or the difference
between a null and a NaN. So a polars table stays in polars, and a pandas table in pandas.
"""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike
from scipy import sparse

from helpers._core.adapter import frames
from helpers._core.dtypes import is_nullable, is_polars, numpy_backed

Rows = Any  # a pandas or polars DataFrame


def rows_of(X: Any, name: str = "X") -> Rows:
    """A table that the functions below take. pandas holds Arrow's columns as they are."""
    if frames.is_arrow(X):
        return X.to_pandas(types_mapper=pd.ArrowDtype)
    if isinstance(X, pd.DataFrame) or (is_polars(X) and frames.is_table(X)):
        return X
    return frames.as_frame(X, name)


def in_container_of(original: Any, rows: Rows) -> Any:
    """The reverse of `rows_of`, for an Arrow table or a sparse matrix."""
    if frames.is_arrow(original):
        return pa.Table.from_pandas(rows, preserve_index=False).replace_schema_metadata()
    return frames.as_sparse(rows) if sparse.issparse(original) else rows


def take(rows: Rows, positions: ArrayLike | slice) -> Rows:
    """The rows at these positions."""
    return rows[positions] if is_polars(rows) else rows.iloc[positions]


def select(rows: Rows, positions: list[int]) -> Rows:
    """The columns at these positions."""
    return rows[:, positions] if is_polars(rows) else rows.iloc[:, positions]


def renamed(rows: Rows, names: Any) -> Rows:
    """The same columns under other names."""
    if is_polars(rows):
        return rows.rename(dict(zip(rows.columns, map(str, names), strict=True)))
    return rows.set_axis(names, axis="columns")


def shuffled(rows: Rows, columns: Sequence[int], order: ArrayLike) -> Rows:
    """The table, in which the columns at these positions have their cells in another order."""
    if is_polars(rows):
        return rows.with_columns(rows.to_series(j).gather(order) for j in columns)
    table = rows.copy(deep=False)
    for j in columns:
        table.isetitem(j, rows.iloc[:, j].take(order).set_axis(rows.index))
    return table


def recombined(rows: Rows, sources: Sequence[ArrayLike]) -> Rows:
    """New rows, whose column j holds the cells of the rows at the positions `sources[j]`."""
    if is_polars(rows):
        return type(rows)([rows.to_series(j).gather(source) for j, source in enumerate(sources)])
    cells = {
        j: pd.Series(column.array.take(sources[j]), dtype=column.dtype, copy=False)
        for j, (_name, column) in enumerate(rows.items())
    }
    return pd.DataFrame(cells).set_axis(rows.columns, axis="columns")


def cast_like(template: Rows, other: Rows) -> Rows:
    """Other rows in the template's library, with its names, and with its types where they fit."""
    if is_polars(template):
        import polars

        other = renamed(other, template.columns)
        table = other if is_polars(other) else polars.from_pandas(other)
        pairs = zip(table, template.dtypes, strict=True)
        return table.with_columns(_polars_cast(column, dtype) for column, dtype in pairs)
    table = frames.as_frame(other) if is_polars(other) else other
    table = table.set_axis(template.columns, axis="columns")
    for j, (wanted, present) in enumerate(zip(template.dtypes, table.dtypes, strict=True)):
        if wanted != present:
            table.isetitem(j, _pandas_cast(table.iloc[:, j], wanted))
    return table


def stacked(first: Rows, second: Rows) -> Rows:
    """The rows of both tables. Where their types differ, a column takes one that holds both."""
    second = cast_like(first, second)
    if is_polars(first):
        import polars

        return polars.concat([cast_like(second, first), second], how="vertical_relaxed")
    categories = [j for j, dtype in enumerate(first.dtypes) if dtype == "category"]
    both = pd.concat([cast_like(second, first), second], ignore_index=True)
    for j in categories:  # concat gives up the type when neither list of categories holds the other
        both.isetitem(j, both.iloc[:, j].astype("category"))
    return both


def _polars_cast(column: Any, dtype: Any) -> Any:
    """The column in this type, or as it is if that would change a value."""
    import polars

    try:
        cast = column.cast(dtype)
        return cast if cast.cast(column.dtype).equals(column) else column
    except polars.exceptions.PolarsError:
        return column


def _pandas_cast(column: pd.Series, dtype: Any) -> pd.Series:
    """The same for pandas. Between NumPy's own types, `concat` finds the one that holds both."""
    plain = numpy_backed(column)
    if isinstance(dtype, pd.CategoricalDtype):
        return plain.astype(dtype) if plain.dropna().isin(dtype.categories).all() else plain
    if not is_nullable(dtype):
        return plain
    try:
        cast = plain.astype(dtype)
    except (TypeError, ValueError, NotImplementedError):
        return plain
    unchanged = numpy_backed(cast).astype(object).equals(plain.astype(object))
    return cast if unchanged else plain
