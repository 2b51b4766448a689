"""The column that gives the time of each row."""

import pandas as pd

from helpers._core.checks import listing
from helpers._core.language import refusal
from helpers.auditing.inputs.columns import is_date, is_quantity
from helpers.auditing.tables import as_dates, looks_dated


def as_times(column: pd.Series) -> pd.Series:
    """A column of dates, as dates or as text, or of numbers that grow with time."""
    if is_date(column):
        return pd.to_datetime(column, utc=column.dtype == object).dt.tz_localize(None)
    if is_quantity(column):
        return pd.to_numeric(column)
    cells = column.dropna().astype("str").str.strip().rename(lambda row: row + 2)
    months = cells.str.fullmatch(r"\d{4}-\d\d").all()
    if (dates := as_dates(cells + "-01" if months else cells, None)) is None:
        raise refusal(
            "Column {name!r} must hold dates with a day and a four-digit year, such as 2024-03-31 "
            "or 31/03/2024, or numbers that grow with time. It starts with {cells}. If its years "
            "have two digits, as in 31/03/24, read the file with {option.date_order:dmy} or "
            "{option.date_order:mdy}.",
            name=column.name,
            cells=listing(cells.unique()[:3]),
        )
    return dates.rename(lambda line: line - 2).reindex(column.index)


def holds_dates(column: pd.Series) -> bool:
    """Whether a column holds dates, as dates or as text."""
    return is_date(column) or (not is_quantity(column) and looks_dated(column))
