"""Dates, in any order of day and month that the column itself settles."""

from functools import cache

import numpy as np
import pandas as pd
from babel.dates import get_month_names

from helpers._core.language import languages, refusal

_TIME = r"([ T]\d{1,2}[:h]\d\d(:\d\d(\.\d+)?)?( ?[AP]M)?(Z| UTC| ?[-+]\d\d(:?\d\d)?)?)?"
_YEAR_FIRST = rf"\d{{4}}[-/]\d{{1,2}}[-/]\d{{1,2}}{_TIME}"
_YEAR_LAST = r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})"
_YEAR_SHORT = r"\d{1,2}/\d{1,2}/\d\d"
_MONTH_NAMED = r"(\d{1,2})(?:er)?[ -]([^\d .-]{3,})\.?[ -](\d{4})"
_MONTH = r"(19|20)\d\d-(0[1-9]|1[0-2])"
# For each order, the three groups of _YEAR_LAST as year, month and day.
_AS_ISO = {"dmy": r"\3-\2-\1", "mdy": r"\3-\1-\2"}
SAMPLE_CELLS = 200  # to tell whether a column looks like dates


def looks_dated(column: pd.Series) -> bool:
    """Whether a column's first cells are written like dates."""
    cells = column.head(SAMPLE_CELLS).dropna().astype("str").str.strip()
    cells = cells[cells != ""]
    dated = f"{_YEAR_FIRST}|({_YEAR_LAST}|{_YEAR_SHORT}){_TIME}|{_MONTH_NAMED}|{_MONTH}"
    return not cells.empty and bool(cells.str.fullmatch(dated).all())


def as_dates(cells: pd.Series, date_order: str | None) -> pd.Series | None:
    """The dates in a column of text that has no missing cell, or None if they are not all dates.

    The column is indexed by line. Raise if its dates can be read in both orders.
    """
    if cells.empty or not cells.iloc[0][:1].isdigit():
        return None
    if cells.str.fullmatch(_MONTH_NAMED).all():
        return _with_named_months(cells)
    if date_order is not None:  # otherwise 05/06/24 could start with the year, too
        cells = _with_centuries(cells)
    if cells.str.fullmatch(_YEAR_FIRST).all():
        return _from_iso(cells)
    if not cells.str.fullmatch(f"{_YEAR_FIRST}|{_YEAR_LAST}{_TIME}").all():
        return None

    readings = []
    for order in _AS_ISO if date_order is None else [date_order]:
        dates = _from_iso(cells.str.replace(f"^{_YEAR_LAST}", _AS_ISO[order], regex=True))
        if dates is not None:
            readings.append(dates)
    if len(readings) > 1 and (differ := readings[0] != readings[1]).any():
        line = differ.idxmax()
        raise refusal(
            "In column {name!r}, {cell!r} (line {line}) may start with the day or with the month: "
            "give {option.date_order:dmy} or {option.date_order:mdy}.",
            name=cells.name,
            cell=cells[line],
            line=line,
        )
    return readings[0] if readings else None


def _from_iso(cells: pd.Series) -> pd.Series | None:
    """Dates that start with the year, in UTC and without a zone. None if one does not exist."""
    cells = cells.str.replace("h", ":").str.replace("/", "-")
    afternoon = pd.Timedelta(0).as_unit("s")
    if cells.str.contains("[AP]M| UTC").any():
        # ISO 8601 has no AM or PM: read 12:30 as 00:30, and add twelve hours after noon.
        afternoon = pd.to_timedelta(np.where(cells.str.contains("PM"), 12, 0), unit="h").as_unit(
            "s"
        )
        cells = cells.str.replace(r"[ T]12(:[\d:.]+ ?[AP]M)", r" 00\1", regex=True)
        cells = cells.str.replace(" ?[AP]M| UTC", "", regex=True)
    dates = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True, cache=False)
    return dates.dt.tz_localize(None) + afternoon if dates.notna().all() else None


def _with_centuries(cells: pd.Series) -> pd.Series:
    """Write out the years that have two digits, as 1969 to 2068."""
    day_and_month = r"^(\d{1,2}/\d{1,2}/|\d\d[-.]\d\d[-.])"
    cells = cells.str.replace(day_and_month + r"(69|[7-9]\d)\b", r"\g<1>19\2", regex=True)
    return cells.str.replace(day_and_month + r"(\d\d)\b", r"\g<1>20\2", regex=True)


def _with_named_months(cells: pd.Series) -> pd.Series | None:
    day, month, year = (part for _number, part in cells.str.extract(_MONTH_NAMED).items())
    month = month.str.normalize("NFC").str.lower().map(_months()).astype("str")
    dates = pd.to_datetime(year + "-" + month + "-" + day, format="%Y-%m-%d", errors="coerce")
    return dates if dates.notna().all() else None


@cache
def _months() -> dict[str, str]:
    """The number of each month, by its long and short names in the course's languages."""
    return {
        name.lower().removesuffix("."): str(number)
        for language in languages()
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }
