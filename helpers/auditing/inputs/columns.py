"""What kind each column is, and which rows repeat."""

import re
from typing import Any

import numpy as np
import pandas as pd

from helpers._core.adapter.frames import as_text

MOST_ROWS = 5_000  # for each costly look at the columns
MOST_COLUMNS = 100  # for the reference model, and for comparing text columns pair by pair
LEAST_ROWS_TO_NAME = 20  # with fewer, any column may have no repeated value


def plain(X: pd.DataFrame) -> pd.DataFrame:
    """A table that can be counted and compared: dense, with lists and the like as their text."""

    def convert(column: pd.Series) -> pd.Series:
        if isinstance(column.dtype, pd.SparseDtype):
            return column.sparse.to_dense()
        if column.dtype.kind == "O" and not is_quantity(column):
            cells = (
                column
                if isinstance(column.dtype, pd.StringDtype)
                else as_text(column.astype(object).map(str, na_action="ignore"))
            )
            return cells.where(cells.str.strip() != "")
        return column

    return pd.DataFrame({name: convert(X[name]) for name in X}, index=X.index)


def is_date(column: pd.Series) -> bool:
    """Whether a column holds dates, as pandas' or as Python's."""
    return column.dtype.kind == "M" or _objects(column) in ("date", "datetime")


def is_quantity(column: pd.Series) -> bool:
    """Whether a column's values have an order and a distance."""
    numbers = ("integer", "floating", "mixed-integer-float", "decimal")
    return column.dtype.kind in "biufm" or is_date(column) or _objects(column) in numbers


def _objects(column: pd.Series) -> str | None:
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
    return labels.map(
        {label: code for code, label in enumerate(labels.value_counts().index)}
    ).astype(float)


def per_class(y: pd.Series, n_rows: int) -> pd.Index:
    """At most n_rows rows, drawn so that rare classes keep all theirs."""
    if len(y) <= n_rows:
        return y.index
    shuffled = y.sample(frac=1, random_state=0)
    turn = shuffled.groupby(shuffled).cumcount()
    return turn.sort_values(kind="stable").index[:n_rows].sort_values()


def free_text(X: pd.DataFrame) -> list[Any]:
    """Columns of sentences, which hardly repeat and yet are no identifiers."""

    def holds_sentences(column: pd.Series) -> bool:
        cells = column.head(MOST_ROWS).dropna().astype("str")
        varied = cells.nunique() > max(50, len(cells) / 2)
        return varied and cells.str.count(r"\S+").median() >= 4

    return [name for name in X if not is_quantity(X[name]) and holds_sentences(X[name])]


def identifiers(X: pd.DataFrame) -> list[Any]:
    """Columns that name rows: text that hardly repeats, or whole numbers that count them."""
    rows = X.head(10 * MOST_ROWS).drop_duplicates()

    def names_rows(name: Any) -> bool:
        column = rows[name].dropna()
        if len(column) < LEAST_ROWS_TO_NAME or column.nunique() < 0.9 * len(column):
            return False
        if not is_quantity(column):
            return True
        if column.dtype.kind not in "iuf" or (column % 1 != 0).any():
            return False
        named = re.search(r"(?i:(^|[\W_])(id|key|index|no|num|number|ref)$)|[a-z]I[Dd]$", str(name))
        return bool(named) or (column.is_unique and column.max() - column.min() < 3 * len(X))

    sentences = free_text(rows)
    return [name for name in X if name not in sentences and names_rows(name)]


def fingerprints(X: pd.DataFrame) -> pd.Series:
    """One number per row, equal for identical rows."""
    same_types = {name: float for name in X if X[name].dtype.kind in "biuf"}
    return pd.util.hash_pandas_object(X.astype(same_types), index=False)


def twins(X_train: pd.DataFrame, X_test: pd.DataFrame) -> tuple[float, float]:
    """The share of test rows found in train, and the share that coincidence would give."""
    known, rng = fingerprints(X_train), np.random.default_rng(0)
    sample = X_test.sample(min(len(X_test), 4 * MOST_ROWS), random_state=0)
    mixed = pd.DataFrame(
        {name: sample[name].array.take(rng.permutation(len(sample))) for name in sample}
    )
    return fingerprints(sample).isin(known).mean(), fingerprints(mixed).isin(known).mean()


def too_many_twins(share: float, coincidence: float) -> bool:
    """Whether repeated rows are common, and far commoner than coincidence."""
    return share >= 0.03 and share > 5 * coincidence
