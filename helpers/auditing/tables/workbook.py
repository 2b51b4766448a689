"""The rows of a worksheet in an XLSX, XLS or ODS file."""

import io
import itertools
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from helpers._core.checks import listing
from helpers._core.language import refusal
from helpers.auditing.tables.limits import refuse_beyond
from helpers.auditing.tables.packing import DAMAGE
from helpers.auditing.tables.rows import Rows
from helpers.auditing.tables.sheet_xml import Unsaved, inspect_ods, inspect_xlsx
from helpers.auditing.tables.text_column import TEXT, TextColumn

# Stands for a formula without a result, which matters only if its column is used.
_UNSAVED = "#UNSAVED!"
_ROWS_AT_ONCE = 10_000
_LARGEST_WHOLE = 1e15  # spreadsheets keep 15 digits


def sheet_rows(data: bytes, sheet: str | None) -> Rows:
    """The rows of a workbook's only filled sheet, or of the one named."""
    try:
        sheets = _load(data, sheet)
    except (CalamineError, *DAMAGE, KeyError, SyntaxError) as error:
        raise refusal("It is not a readable workbook ({error}).", error=error) from None
    filled = [(cells, unsaved) for cells, unsaved in sheets if cells.height]
    if not filled:
        raise refusal("It is empty.")
    if len(filled) > 1:
        raise refusal(
            "It has several sheets, {filled}: choose with {option.sheet}.",
            filled=listing(cells.name for cells, _unsaved in filled),
        )
    [(cells, unsaved)] = filled
    return _as_rows(_as_text(cells, unsaved))


def refuse_unsaved(column: TextColumn) -> None:
    """Raise if a column holds a formula that no spreadsheet has computed."""
    if (is_unsaved := column.is_in([_UNSAVED])).any():
        _cell, line = column.first(is_unsaved)
        raise refusal(
            "Column {name!r} has a formula with no saved value (line {line}). Open the "
            "workbook in a spreadsheet program, recalculate it and save it.",
            name=column.name,
            line=line,
        )


def _load(data: bytes, sheet: str | None) -> list[tuple[CalamineSheet, Unsaved]]:
    """The named sheet, or else the visible ones. Each is measured before it is loaded."""
    unsaved: dict[str, Unsaved] = {}
    # An XLS file is no archive. Its format holds it to 65,536 rows and 256 columns.
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    if archive:
        refuse_beyond(n_bytes=sum(entry.file_size for entry in archive.infolist()))
        if "content.xml" in archive.namelist():
            unsaved = inspect_ods(archive)
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        names = _chosen_sheets(book, sheet)
        if archive and not unsaved:
            unsaved = {name: inspect_xlsx(archive, name) for name in names}
        return [
            (book.get_sheet_by_name(name, load_merged_cells=False), unsaved.get(name, {}))
            for name in names
        ]


def _chosen_sheets(book: CalamineWorkbook, sheet: str | None) -> list[str]:
    if sheet is None:
        return [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    if sheet not in book.sheet_names:
        raise refusal(
            "No sheet {sheet!r}: it has {sheet_names}.",
            sheet=sheet,
            sheet_names=listing(book.sheet_names),
        )
    return [sheet]


def _as_text(sheet: CalamineSheet, unsaved: Unsaved) -> Iterator[list[str]]:
    """Every row from the first of the sheet. An empty one has no cells."""
    refuse_beyond(n_columns=sheet.width)
    first_column = sheet.start[1] if sheet.start else 0
    empty = [""] * sheet.width
    rows = sheet.iter_rows()
    for line in range(1, max([sheet.total_height + 1, *unsaved]) + 1):
        row = next(rows, empty)
        if row == empty and line not in unsaved:
            yield []
            continue
        cells = [_spell(cell) for cell in row]
        for column in unsaved.get(line, ()):
            if 0 <= column - first_column < len(cells):
                cells[column - first_column] = _UNSAVED
        yield cells


def _as_rows(rows: Iterator[list[str]]) -> Rows:
    """Move the rows to Arrow in batches, as Python's texts take several times the memory."""
    batches = []
    while batch := list(itertools.islice(rows, _ROWS_AT_ONCE)):
        batches.append(pyarrow.array(batch, pyarrow.list_(TEXT)))
    lists = pyarrow.concat_arrays(batches)
    cells, widths = lists.flatten(), lists.value_lengths().to_numpy()
    is_quoted = np.zeros(len(cells), bool)
    return Rows.from_cells(cells, is_quoted, widths, lines=np.arange(len(widths)) + 1)


def _spell(cell: Any) -> str:
    """A cell as the text that is read back as the same value."""
    if not isinstance(cell, float):
        return str(cell)
    text = str(int(cell)) if cell.is_integer() and abs(cell) < _LARGEST_WHOLE else repr(cell)
    # The workbook knows that 1.234 is not a thousand and more: write it so that it cannot be.
    return text + "0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text
