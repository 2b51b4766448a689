"""Dates that were saved as numbers: 20240131, a Unix time, or a spreadsheet's serial number."""

import numpy as np
import pandas as pd

from helpers._core.language import refusal

_SECONDS_PER_DAY = 86_400
_SERIAL_ORIGIN = np.datetime64("1899-12-30", "s")
# Before March 1900, spreadsheets disagree with each other. Their last day is 31 December 9999.
_POSSIBLE_SERIALS = (61, 2_958_466)
_LIKELY_SERIALS = (29_221, 58_441)  # 1980 to 2060
_LIKELY_UNIX_SECONDS = (631_152_000, 2_208_988_800)  # 1990 to 2040
_TICKS_PER_SECOND = (1, 10**3, 10**6, 10**9)
_LIKELY_YEARS = (1900, 2100)
_CALENDAR_FORMATS = {8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}  # by length
# If this share of a column is dates, the rest are slips, or marks for a missing date.
_NEARLY_ALL = 0.9


def evident_dates(numbers: pd.Series) -> pd.Series | None:
    """The dates in a column of times, if its numbers are calendar dates or Unix times.

    The column has no missing cell. Raise if only a few of its numbers are not such dates.
    """
    for dates in (_calendar_dates(numbers), _unix_times(numbers)):
        if dates is not None and dates.notna().mean() >= _NEARLY_ALL:
            _refuse_gaps(numbers, dates)
            return dates
    return None


def look_like_serials(numbers: pd.Series) -> bool:
    """Whether numbers are those that a spreadsheet gives to the days of our time."""
    return bool(numbers.between(*_LIKELY_SERIALS).mean() >= _NEARLY_ALL)


def serial_dates(numbers: pd.Series) -> pd.Series:
    """The dates that a spreadsheet shows for these numbers, to the second."""
    days = numbers.astype(float).where(numbers.between(*_POSSIBLE_SERIALS))
    seconds = (days * _SECONDS_PER_DAY).round().to_numpy().astype("timedelta64[s]")
    return pd.Series(_SERIAL_ORIGIN + seconds, numbers.index, name=numbers.name)


def stated_dates(column: pd.Series) -> pd.Series:
    """The dates in a column that the user says holds some."""
    present = column.dropna()
    if column.dtype.kind == "M" or present.empty:
        return column
    if column.dtype.kind not in "iuf":
        raise refusal(
            "{option.dates} is for dates that were saved as numbers, but column {name!r} starts "
            "with {cell!r}.",
            name=column.name,
            cell=str(present.iloc[0]),
        )
    dates = evident_dates(present)
    if dates is None:
        dates = serial_dates(present)
        _refuse_gaps(present, dates)
    return dates.reindex(column.index)


def _calendar_dates(numbers: pd.Series) -> pd.Series | None:
    """Numbers such as 20240131 or 202401311430 as dates, with a gap for each that is none."""
    middle = numbers.astype(float).median()
    for length, form in _CALENDAR_FORMATS.items():
        first, last = (year * 10 ** (length - len("yyyy")) for year in _LIKELY_YEARS)
        if first <= middle <= last:
            fitting = numbers[numbers.between(first, last) & (numbers % 1 == 0)]
            dates = pd.to_datetime(
                fitting.astype("int64").astype(str), format=form, errors="coerce"
            )
            return dates.reindex(numbers.index)
    return None


def _unix_times(numbers: pd.Series) -> pd.Series | None:
    """Seconds since 1970, or thousandths of them and so on, with a gap for each unlikely one."""
    for ticks in _TICKS_PER_SECOND:
        seconds = numbers.astype(float) / ticks
        is_likely = seconds.between(*_LIKELY_UNIX_SECONDS)
        if is_likely.mean() >= _NEARLY_ALL:
            microseconds = (seconds.where(is_likely) * 10**6).round().to_numpy()
            return pd.Series(
                microseconds.astype("datetime64[us]"), numbers.index, name=numbers.name
            )
    return None


def _refuse_gaps(numbers: pd.Series, dates: pd.Series) -> None:
    if dates.isna().any():
        raise refusal(
            "Column {name!r} is taken to hold dates written as numbers, but {cell} is not one. "
            "Mend it, or read the file with {option.missing} to treat it as missing.",
            name=numbers.name,
            cell=str(numbers[dates.isna()].iloc[0]),
        )
