"""The column that gives the time of each row."""

import numpy as np
import pandas as pd

from helpers._core.checks import listing
from helpers._core.language import refusal
from helpers.auditing.inputs.columns import is_date, is_quantity
from helpers.auditing.tables import (
    as_dates,
    evident_dates,
    look_like_serials,
    looks_dated,
    serial_dates,
)

_FIRST_LINE = 2  # of the rows in a file, under its header


def as_times(column: pd.Series) -> pd.Series:
    """A column as dates, or else as numbers that grow with time.

    Dates may also be text, numbers such as 20240131, or Unix times. Numbers that may be a
    spreadsheet's dates are refused with a question, unless they are text: then they count days.
    The index numbers the rows of the user's table from 0, so that a message can name a line.
    """
    if is_date(column):
        return pd.to_datetime(column, utc=column.dtype == object).dt.tz_localize(None)
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.start_time
    if column.dtype.kind == "m":
        return column / pd.Timedelta(days=1)
    by_line = column.set_axis(column.index + _FIRST_LINE)
    present = by_line.dropna()
    times = _from_numbers(pd.to_numeric(present)) if is_quantity(column) else _from_text(present)
    return times.reindex(by_line.index).set_axis(column.index)


def holds_dates(column: pd.Series) -> bool:
    """Whether a column holds dates, as dates or as text."""
    if is_date(column) or isinstance(column.dtype, pd.PeriodDtype):
        return True
    return not is_quantity(column) and looks_dated(column.dropna())


def numbered_dates(column: pd.Series) -> pd.Series | None:
    """The dates in a column of numbers, such as 20240131, Unix times or a spreadsheet's serials."""
    numbers = pd.to_numeric(column, errors="coerce").dropna()
    if numbers.empty or numbers.dtype.kind == "b" or len(numbers) < column.count():
        return None
    dates = serial_dates(numbers) if look_like_serials(numbers) else evident_dates(numbers)
    return None if dates is None else dates.reindex(column.index)


def _from_numbers(numbers: pd.Series) -> pd.Series:
    if numbers.empty or numbers.dtype.kind == "b":
        return numbers
    if (dates := evident_dates(numbers)) is not None:
        return dates
    counts_rows = numbers.is_unique and (numbers % 1 == 0).all()
    if look_like_serials(numbers) and not counts_rows:
        example = numbers.sort_values().iloc[[len(numbers) // 2]]
        raise refusal(
            "Column {name!r} holds numbers such as {number}, which a spreadsheet would show as "
            "{date}. Are these dates, or days counted from another start? If they are dates, read "
            "the file with {option.dates:{name}}. If they are days, read it with "
            "{option.text:{name}}. In a table that is already loaded, turn the column into dates "
            "or into text.",
            name=numbers.name,
            number=str(example.iloc[0]),
            date=serial_dates(example).iloc[0].date().isoformat(),
        )
    return numbers


def _from_text(column: pd.Series) -> pd.Series:
    cells = column.astype("str").str.strip()
    if len(cells) and cells.str.fullmatch(r"\d+(\.\d+)?|\d{4,},\d+").all():
        numbers = pd.to_numeric(cells.str.replace(",", "."))
        # The intervals resample each value, so the hours of a day must not tell its rows apart.
        return np.floor(numbers) if look_like_serials(numbers) else _from_numbers(numbers)
    are_months = cells.str.fullmatch(r"\d{4}-\d\d").all()
    dates = as_dates(cells + "-01" if are_months else cells, None)
    if dates is None:
        raise refusal(
            "Column {name!r} must hold dates with a day and a four-digit year, such as 2024-03-31 "
            "or 31/03/2024, or numbers that grow with time. It starts with {cells}. If its years "
            "have two digits, as in 31/03/24, read the file with {option.date_order:dmy} or "
            "{option.date_order:mdy}.",
            name=column.name,
            cells=listing(cells.unique()[:3]),
        )
    return dates
