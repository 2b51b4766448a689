"""Any table as a pandas DataFrame with NumPy's types, for us to read.

A model gets the user's own table in its place: see `containers.py`.
"""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from helpers._core.dtypes import is_nullable, is_polars, numpy_backed
from helpers._core.language import refusal

_MOST_SPARSE_CELLS = 100_000_000


def as_frame(X: Any, name: str = "X") -> pd.DataFrame:
    """A pandas, polars or Arrow table, an array or a sparse matrix, as a DataFrame."""
    if sparse.issparse(X) and X.ndim == 2:
        return _from_sparse(X)
    if not is_table(X):
        raise refusal(
            "{name} must be a table of rows and columns. For one row, use {name}.iloc[[0]].",
            name=name,
        )
    if is_polars(X):
        return pd.DataFrame({column.name: numpy_backed(column) for column in X})
    if has_names(X) and not isinstance(X, pd.DataFrame):
        X = X.to_pandas(types_mapper=pd.ArrowDtype) if is_arrow(X) else X.to_pandas()
    table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X)
    nullable = [j for j, dtype in enumerate(table.dtypes) if is_nullable(dtype)]
    if nullable:
        table = table.copy(deep=False)
        for j in nullable:
            table.isetitem(j, numpy_backed(table.iloc[:, j]))
    return table


def as_text(column: pd.Series) -> pd.Series:
    """Each cell as text. A missing cell stays missing, where pandas 2 alone would write "nan"."""
    return column.astype("str").where(column.notna())


def is_table(X: Any) -> bool:
    """Whether X has rows and columns."""
    shape = X.shape if hasattr(X, "shape") else np.asarray(X, dtype=object).shape
    return len(shape) == 2


def is_arrow(X: Any) -> bool:
    """Whether X is one of pyarrow's tables."""
    return isinstance(X, pa.Table | pa.RecordBatch)


def has_names(X: Any) -> bool:
    """Whether X is a table whose columns have names, and not only positions."""
    return isinstance(X, pd.DataFrame) or (hasattr(X, "to_pandas") and is_table(X))


def flat_name(name: Any) -> Any:
    """A name of several levels as one text, such as "sales mean". Any other name stays as it is."""
    return " ".join(map(str, name)).strip() if isinstance(name, tuple) else name


def as_sparse(table: pd.DataFrame) -> sparse.csr_matrix:
    """The matrix that `as_frame` made these rows from."""
    cells = table.to_numpy()
    rows, columns = np.nonzero((cells != 0) | np.signbit(cells))  # -0.0 marks a stored zero
    indices = rows.astype(np.int32), columns.astype(np.int32)
    return sparse.csr_matrix((cells[rows, columns], indices), cells.shape)


def _from_sparse(X: Any) -> pd.DataFrame:
    if X.shape[0] * X.shape[1] > _MOST_SPARSE_CELLS:
        raise refusal(
            "The limit for a sparse matrix is {most:,} cells, zeros included. Use fewer rows.",
            most=_MOST_SPARSE_CELLS,
        )
    stored = sparse.coo_array(X, dtype=np.result_type(X.dtype, np.float32), copy=True)
    stored.sum_duplicates()
    cells = np.zeros(X.shape, stored.dtype)
    # xgboost takes an absent cell for missing and a stored 0 for 0: the sign keeps them apart.
    cells[stored.row, stored.col] = np.where(stored.data == 0, -0.0, stored.data)
    return pd.DataFrame(cells)
