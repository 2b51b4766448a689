"""Read a learner's file as people really save it."""

import os
from collections.abc import Callable, Collection
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pandas as pd

from helpers._core.checks import listing
from helpers._core.language import _, refusal
from helpers._core.tracebacks import about_input
from helpers.auditing.tables.columns import typed_table
from helpers.auditing.tables.dates import as_dates, looks_dated
from helpers.auditing.tables.decoding import decode, find_encoding
from helpers.auditing.tables.limits import refuse_beyond
from helpers.auditing.tables.numbered_dates import evident_dates, look_like_serials, serial_dates
from helpers.auditing.tables.spellings import fold
from helpers.auditing.tables.sums import find_total, refuse_sums

__all__ = [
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
    """Read a CSV, TSV, XLSX or Parquet file, of at most 1 GB, 5 million rows and 2,000 columns.

    The file may be compressed, and a Parquet table may be a folder of parts. Numbers may have
    decimal commas, thousands separators, currency and percent signs (75% is 0.75). Times that have
    a zone are brought to UTC. Titles, empty lines and repeated headers are skipped, and listed in
    the result's `attrs["skipped"]`. Labels that differ only by case are merged, and listed in
    `attrs["merged"]`.

    Where the file is ambiguous, the error names the option that settles it:

    - `sep`, `decimal` ("." or ","), `encoding` (if not UTF-8, UTF-16 or Windows-1252), `sheet`;
    - `quotes`: "text" if they are ordinary characters, "enclose" if they enclose cells;
    - `header`: the line of the column names, counted from 1 as in Excel;
    - `no_header`: the file has no names, so its columns are "column 1", "column 2" and so on;
    - `skip_footer`: the number of rows to drop at the end;
    - `date_order`: "dmy" or "mdy", without which dates such as 05/06/24 stay text;
    - `missing`: more spellings of a missing value; `text`: columns to leave as they are.
    """
    return read_columns(keep=lambda name: True, **locals())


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
    from helpers.auditing.tables.delimited import TextFile
    from helpers.auditing.tables.json_lines import json_lines_table
    from helpers.auditing.tables.layout import text_table
    from helpers.auditing.tables.packing import Format, is_parquet_on_disk, unpack
    from helpers.auditing.tables.parquet import parquet_table
    from helpers.auditing.tables.workbook import refuse_unsaved, sheet_rows

    path = Path(path).expanduser()
    if not path.exists():
        raise about_input(FileNotFoundError(_("There is no file {path}.", path=path)))
    asked = SimpleNamespace(**dict(read_table.__kwdefaults__ or {}, **options))
    asked.keep, asked.verbatim = keep, verbatim or (lambda name: False)
    asked.missing, asked.text, asked.dates = (
        [str(name) for name in (names if pd.api.types.is_list_like(names) else [names])]
        for names in (asked.missing, asked.text, asked.dates)
    )
    try:
        _check_options(asked)
        kind, source = (Format.PARQUET, path) if is_parquet_on_disk(path) else unpack(path)
        skipped: list[str] = []
        if kind is Format.PARQUET or isinstance(source, Path):
            table = parquet_table(source, keep)
        elif kind is Format.JSON_LINES:
            table = json_lines_table(decode(source, asked.encoding), keep)
        elif kind is Format.WORKBOOK:
            table, skipped = text_table(sheet_rows(source, asked.sheet), ",", asked)
            refuse_unsaved(table[[name for name in table if keep(name)]])
        else:
            file = TextFile(source, asked, keep_spaces=bool(verbatim))
            table, skipped = text_table(*file.rows(), asked)
            if file.has_row_names:
                skipped.append(_("The first cell of each row was skipped, as it names the row."))
            del file
        del source
        if unknown := [name for name in asked.text if name not in table]:
            raise refusal(
                "Unknown column {unknown} in {option.text}: it has {table}.",
                unknown=listing(unknown),
                table=listing(table),
            )
        if unknown := [name for name in asked.dates if name not in table]:
            raise refusal(
                "Unknown column {unknown} in {option.dates}: it has {table}.",
                unknown=listing(unknown),
                table=listing(table),
            )
        asked.has_nulls = kind in (Format.PARQUET, Format.JSON_LINES)
        lines = table.index
        unused = [name for name in table if not keep(name)]
        dated = [n for n in unused if n in table.attrs.get("dated", ()) or looks_dated(table[n])]
        table = typed_table(table, asked, one_convention=kind is not Format.WORKBOOK)
        if asked.skip_footer != 0:
            refuse_sums(table.set_axis(lines))
    except ValueError as error:
        raise refusal("Cannot read {name}. {error}", name=path.name, error=error) from None
    notes = table.attrs | {"dated": dated, "skipped": skipped}
    table.attrs = {topic: note for topic, note in notes.items() if note}
    return table


def _check_options(asked: SimpleNamespace) -> None:
    if asked.decimal not in (None, ".", ",") or asked.date_order not in (None, "dmy", "mdy"):
        raise refusal(
            "{option.decimal} takes '.' or ',', and {option.date_order} takes 'dmy' or 'mdy'."
        )
    if asked.quotes not in (None, "text", "enclose"):
        raise refusal("{option.quotes} takes 'text' or 'enclose'.")
    if (asked.skip_footer or 0) < 0:
        raise refusal("{option.skip_footer} is a number of rows, so it cannot be negative.")
    if asked.encoding is not None:
        find_encoding(asked.encoding)
