"""Columns that name a row or a customer, and so describe nothing."""

import re
from typing import Any

import pandas as pd

from helpers.auditing.inputs.columns import (
    E_MAIL_ADDRESS,
    LEAST_ROWS_TO_NAME,
    MOST_ROWS,
    free_text,
    is_quantity,
    plain,
)
from helpers.auditing.inputs.duplicates import fingerprints

_NAMED_AS_A_KEY = re.compile(r"(?i:(^|[\W_])(id|key|index|no|num|number|ref)$)|[a-z]I[Dd]$")
# What pandas, R and spreadsheets call the row numbers that they have saved with a table.
_NAMED_AS_ROW_NUMBERS = re.compile(
    r"(?i)|unnamed: ?\d+(\.\d+)?|(level|__index_level)_\d+_*|\.\.\.1|rownames|#"
)
_NEARLY_ALL = 0.9  # the share of distinct values from which a column names its rows
_LEAST_DISTINCT_ROW_NUMBERS = 0.1  # they repeat in a table that was joined from several
# Row numbers fill their range. Once rows are filtered out they leave gaps, but they still rise.
_MOST_STEP = 3
_MOST_STEP_IF_RISING = 100
_LEAST_SHARE_RISING = 0.95
# With fewer values, or more rows for each, a key is more likely a shop's than a customer's.
_LEAST_KEYS = 100
_MOST_ROWS_PER_KEY = 50
_CELLS_TRIED_AS_ADDRESSES = 100


def find_identifiers(X: pd.DataFrame) -> list[Any]:
    """Columns that name rows: text that hardly repeats, or whole numbers that count them."""
    rows = X.head(10 * MOST_ROWS).drop_duplicates()
    sentences = free_text(rows)
    return [name for name in X if name not in sentences and _names_rows(name, rows[name], X)]


def _names_rows(name: Any, cells: pd.Series, X: pd.DataFrame) -> bool:
    column = cells.dropna()
    if len(column) < LEAST_ROWS_TO_NAME:
        return False
    share_distinct = column.nunique() / len(column)
    if not is_quantity(column):
        return share_distinct >= _NEARLY_ALL
    if not _holds_whole_numbers(column):
        return False
    # `read_table` numbers the columns that have no name.
    is_the_only_unnamed = name == "column 1" and "column 2" not in X
    if is_the_only_unnamed or _NAMED_AS_ROW_NUMBERS.fullmatch(str(name).strip()):
        return share_distinct >= _LEAST_DISTINCT_ROW_NUMBERS
    if _NAMED_AS_A_KEY.search(str(name)):
        return share_distinct >= _NEARLY_ALL
    rises = (column.diff().dropna() > 0).mean() > _LEAST_SHARE_RISING
    mean_step = (float(column.max()) - float(column.min())) / len(X)
    return column.is_unique and mean_step < (_MOST_STEP_IF_RISING if rises else _MOST_STEP)


def _holds_whole_numbers(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf" and bool((column % 1 == 0).all())


def repeated_keys(X: pd.DataFrame) -> list[Any]:
    """Columns that look like a customer's number or e-mail address, with a few rows for each."""
    keys = [name for name in X if _looks_like_a_key(name, X[name]) and X[name].notna().all()]
    if not keys:
        return []
    n_distinct_rows = fingerprints(plain(X)).nunique()
    least = max(_LEAST_KEYS, n_distinct_rows / _MOST_ROWS_PER_KEY)
    return [name for name in keys if least <= X[name].nunique() < _NEARLY_ALL * n_distinct_rows]


def _looks_like_a_key(name: Any, column: pd.Series) -> bool:
    named_as_a_key = bool(_NAMED_AS_A_KEY.search(str(name)))
    if is_quantity(column):
        return named_as_a_key and _holds_whole_numbers(column)
    cells = column.head(_CELLS_TRIED_AS_ADDRESSES).astype("str")
    return named_as_a_key or bool(cells.str.fullmatch(E_MAIL_ADDRESS).all())
