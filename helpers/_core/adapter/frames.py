"""Any table as a pandas DataFrame, and back."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from helpers._core.language import refusal

_MOST_SPARSE_CELLS = 100_000_000


def as_frame(X: Any, name: str = "X") -> pd.DataFrame:
    """A pandas, polars or Arrow table, an array or a sparse matrix, as a DataFrame."""
    if sparse.issparse(X) and X.ndim == 2:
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
    if has_names(X) and not isinstance(X, pd.DataFrame):
        X = X.to_pandas()
    if not isinstance(X, pd.DataFrame) and np.ndim(X) != 2:
        raise refusal(
            "{name} must be a table of rows and columns. For one row, use {name}.iloc[[0]].",
            name=name,
        )
    return X if isinstance(X, pd.DataFrame) else pd.DataFrame(X)


def as_text(column: pd.Series) -> pd.Series:
    """Each cell as text. A missing cell stays missing, where pandas 2 alone would write "nan"."""
    return column.astype("str").where(column.notna())


def has_names(X: Any) -> bool:
    """Whether a table's columns have names, and not only positions."""
    return isinstance(X, pd.DataFrame) or hasattr(X, "to_pandas")


def like(original: Any, table: pd.DataFrame) -> Any:
    """The table in the user's own kind of container, on which a model's steps may rely."""
    if sparse.issparse(original):
        cells = table.to_numpy()
        rows, columns = np.nonzero((cells != 0) | np.signbit(cells))
        where = rows.astype(np.int32), columns.astype(np.int32)
        return sparse.csr_matrix((cells[rows, columns], where), cells.shape)
    if type(original).__module__.startswith("polars."):
        import polars

        return polars.from_pandas(table)
    return table
