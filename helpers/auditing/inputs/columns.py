"""What kind each column is, and its values in a form that can be compared."""

from typing import Any

import numpy as np
import pandas as pd

from helpers._core.adapter.frames import as_text

MOST_ROWS = 5_000  # for each costly look at the columns
MOST_COLUMNS = 100  # for the reference model, and for comparing text columns pair by pair
LEAST_ROWS_TO_NAME = 20  # with fewer, any column may have no repeated value

E_MAIL_ADDRESS = r"\s*\S+@\S+\.\w+\s*"
# Free text has over so many distinct cells, of so many words or more.
_MOST_LABELS = 50
_LEAST_WORDS = 4


def plain(X: pd.DataFrame) -> pd.DataFrame:
    """A table that can be counted and compared: dense, with lists and the like as their text."""
    return pd.DataFrame({name: _plain_column(X[name]) for name in X}, index=X.index)


def _plain_column(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.SparseDtype):
        return column.sparse.to_dense()
    if column.dtype.kind != "O" or is_quantity(column):
        return column
    if not isinstance(column.dtype, pd.StringDtype):
        column = as_text(column.astype(object).map(str, na_action="ignore"))
    return column.where(column.str.strip() != "")


def is_date(column: pd.Series) -> bool:
    """Whether a column holds dates, as pandas' or as Python's."""
    return column.dtype.kind == "M" or _kind_of_objects(column) in ("date", "datetime")


def is_quantity(column: pd.Series) -> bool:
    """Whether a column's values have an order and a distance."""
    numbers = ("integer", "floating", "mixed-integer-float", "decimal")
    return column.dtype.kind in "biufm" or is_date(column) or _kind_of_objects(column) in numbers


def _kind_of_objects(column: pd.Series) -> str | None:
    return pd.api.types.infer_dtype(column) if column.dtype == object else None


def as_numbers(column: pd.Series) -> pd.Series:
    """A quantity as floats, with dates in days; anything else as codes, the commonest first."""
    if is_date(column):
        column = pd.to_datetime(column, utc=True)
    if column.dtype.kind in "Mm":
        return (column - column.min()) / pd.Timedelta(days=1)
    if is_quantity(column):
        return pd.to_numeric(column).astype(float).replace([np.inf, -np.inf], np.nan)
    labels = as_text(column)
    codes = {label: code for code, label in enumerate(labels.value_counts().index)}
    return labels.map(codes).astype(float)


def per_class(y: pd.Series, n_rows: int) -> pd.Index:
    """At most n_rows rows, drawn so that rare classes keep all theirs."""
    if len(y) <= n_rows:
        return y.index
    shuffled = y.sample(frac=1, random_state=0)
    place_in_class = shuffled.groupby(shuffled).cumcount()
    return place_in_class.sort_values(kind="stable").index[:n_rows].sort_values()


def free_text(X: pd.DataFrame) -> list[Any]:
    """Columns of sentences, which hardly repeat and yet are no identifiers."""

    def holds_sentences(column: pd.Series) -> bool:
        cells = column.head(MOST_ROWS).dropna().astype("str")
        varied = cells.nunique() > max(_MOST_LABELS, len(cells) / 2)
        return varied and cells.str.count(r"\S+").median() >= _LEAST_WORDS

    return [name for name in X if not is_quantity(X[name]) and holds_sentences(X[name])]
