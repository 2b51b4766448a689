"""Read a learner's file as people really save it. `reading.py` has the steps in their order."""

import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import pandas as pd

from helpers._core.language import _, refusal
from helpers._core.tracebacks import about_input
from helpers.auditing.tables.dates import as_dates, looks_dated
from helpers.auditing.tables.limits import refuse_beyond
from helpers.auditing.tables.numbered_dates import evident_dates, look_like_serials, serial_dates
from helpers.auditing.tables.options import ReadOptions
from helpers.auditing.tables.spellings import fold
from helpers.auditing.tables.sums import find_total

__all__ = [
    "ReadOptions",
    "as_dates",
    "evident_dates",
    "find_total",
    "fold",
    "look_like_serials",
    "looks_dated",
    "read_columns",
    "read_table",
    "refuse_beyond",
    "serial_dates",
]


def read_table(
    path: str | os.PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    quotes: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
    no_header: bool = False,
    skip_footer: int | None = None,
    date_order: str | None = None,
    missing: str | Collection[str] = (),
    text: str | Collection[str] = (),
    dates: str | Collection[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV, JSON Lines, XLSX, XLS, ODS or Parquet file.

    It may hold up to 1 GB, 5 million rows and 2,000 columns. It may be compressed, and a Parquet
    table may be a folder of parts. Numbers may have decimal commas, thousands separators, currency
    and percent signs (75% is 0.75). Codes such as 008.45 stay text. Times that have a zone are
    brought to UTC. Titles, units, empty lines and repeated headers are skipped, and listed in the
    result's `attrs["skipped"]`. Words that differ only by case are merged, and listed in
    `attrs["merged"]`.

    Where the file is ambiguous, the error names the option that settles it:

    - `sep`, `decimal` ("." or ","), `sheet`;
    - `encoding`, for a text that is not UTF-8 and has no byte-order mark, such as "cp1252";
    - `quotes`: "text" if they are ordinary characters, "enclose" if they enclose cells;
    - `header`: the line of the column names, counted from 1 as in Excel;
    - `no_header`: the file has no names, so its columns are "column 1", "column 2" and so on;
    - `skip_footer`: the number of rows to drop at the end;
    - `date_order`: "dmy" or "mdy", without which dates such as 05/06/24 stay text;
    - `missing`: more spellings of a missing value;
    - `text`: columns to leave as they are written;
    - `dates`: columns whose numbers are dates, such as a spreadsheet's 45292.
    """
    options = ReadOptions(
        sep=sep,
        decimal=decimal,
        encoding=encoding,
        quotes=quotes,
        sheet=sheet,
        header=header,
        no_header=no_header,
        skip_footer=skip_footer,
        date_order=date_order,
        missing=missing,
        text=text,
        dates=dates,
    )
    return _read(path, options)


def read_columns(
    path: str | os.PathLike[str],
    keep: Callable[[str], bool],
    *,
    verbatim: Callable[[str], bool] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """`read_table` for a caller that needs only the columns whose names pass `keep`.

    The others are not interpreted, and come back empty, once for each name. Those that hold
    dates are listed in `attrs["dated"]`. A `verbatim` column holds the text of its cells, of which
    only blanks and the spellings in `missing` are missing.
    """
    return _read(path, ReadOptions(keep=keep, verbatim=verbatim, **options))


def _read(path: str | os.PathLike[str], options: ReadOptions) -> pd.DataFrame:
    # Imported here so that `import helpers`, which every lesson runs, loads no reader.
    from helpers.auditing.tables.reading import read

    path = Path(path).expanduser()
    if not path.exists():
        raise about_input(FileNotFoundError(_("There is no file {path}.", path=path)))
    try:
        return read(path, options)
    except ValueError as error:
        raise refusal("Cannot read {name}. {error}", name=path.name, error=error) from None
