"""Columns that the audit has no need to read, but that can tell it something about the rows."""

import re
from contextlib import suppress
from typing import Any

import pandas as pd

from helpers.auditing.inputs.loading import Loaded, reading_options
from helpers.auditing.inputs.times import as_times, holds_dates, numbered_dates
from helpers.auditing.tables import read_columns

# Only its name tells a column of dates that were saved as numbers from one of amounts.
_NAMED_AS_DATES = re.compile(r"(?i)date|time|stamp|epoch|(^|[\W_])(day|jour|ts|dt|at)($|[\W_])")


def table_with(loaded: Loaded, names: list[Any]) -> pd.DataFrame:
    """The table, in which those of these columns that were left unread hold their cells' text."""
    unread = [name for name in names if loaded.table[name].isna().all()]
    if loaded.path is None or not unread:
        return loaded.table

    def is_unread(name: str) -> bool:
        return name in unread

    read = read_columns(
        loaded.path, is_unread, verbatim=is_unread, **reading_options(loaded.original)
    )
    return loaded.table.assign(**{name: read[name].array for name in unread})


def dates_in(loaded: Loaded, except_for: list[Any]) -> dict[Any, pd.Series | None]:
    """Each column of dates, or None for one whose dates can be read in several ways."""
    table = loaded.table
    names = [name for name in table if name not in except_for and holds_dates(table[name])]
    unread = [name for name in table.attrs.get("dated", []) if name not in names]
    dates = {name: _dates(loaded, name, name in unread) for name in [*names, *unread]}
    others = [name for name in table if name not in [*except_for, *dates]]
    named = [name for name in others if _NAMED_AS_DATES.search(str(name))]
    for name, column in table_with(loaded, named)[named].items():
        with suppress(ValueError):  # some of its numbers are no dates
            if (numbered := numbered_dates(column)) is not None:
                dates[name] = numbered
    return dates


def _dates(loaded: Loaded, name: Any, is_unread: bool) -> pd.Series | None:
    try:
        table = loaded.table
        if is_unread and loaded.path is not None:
            options = reading_options(loaded.original)
            table = read_columns(loaded.path, lambda column: column == name, **options)
        return as_times(table[name].reset_index(drop=True))
    except ValueError:
        return None
