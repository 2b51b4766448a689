"""What calamine does not tell about a sheet: its size before it is loaded, and unsaved formulas.

calamine takes memory for every cell up to the farthest one, and copies a shared text into each
cell that shows it. XLSX and ODS files are archives of XML, which can be measured beforehand.
"""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree

from helpers._core.language import refusal
from helpers.auditing.tables import limits
from helpers.auditing.tables.measuring import chunks

# For each line, counted from 1, the columns, counted from 0, whose formula has no saved value.
Unsaved = dict[int, list[int]]

_BYTES_PER_CELL = 32  # in calamine's memory
_MOST_EMPTY_PER_FILLED = 9  # a large table may have many gaps of its own
_SHARED_TEXTS = "xl/sharedStrings.xml"
_FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*>\s*<(?!/)')
_SHARED_CELL = re.compile(rb't="s"[^>]*>\s*<v>(\d+)')
_FORMULA = re.compile(
    rb'<c r="([A-Z]+)(\d+)"([^>]*)>\s*<f\b[^>]*(?:/>|>[^<]*</f>)\s*(?:<v\b[^>/]*>([^<]*))?'
)
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def inspect_xlsx(archive: zipfile.ZipFile, sheet: str) -> Unsaved:
    """Raise if a sheet of an XLSX file is past a limit, and find its unsaved formulas."""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    text_sizes = []
    if _SHARED_TEXTS in archive.namelist():
        text_sizes = [len(text) for text in archive.read(_SHARED_TEXTS).split(b"</si>")]

    last_row = last_column = n_filled = n_bytes = 0
    formulas = []
    with archive.open(_path_of_sheet(archive, book, sheet)) as stream:
        for xml in _whole_rows(stream):
            if cells := _FILLED_CELL.findall(xml):
                n_filled += len(cells)
                last_row = max(last_row, int(cells[-1][1]))
                columns = {letters for letters, _row in cells}
                last_column = max(last_column, *map(_column_number, columns))
            used = map(int, _SHARED_CELL.findall(xml))
            n_bytes += sum(text_sizes[i] for i in used if i < len(text_sizes))
            limits.refuse_beyond(n_bytes=n_bytes, n_rows=last_row - 1)
            formulas += _FORMULA.findall(xml) if b"<f" in xml else []
    _refuse_far_cells(sheet, last_row, last_column, n_filled)

    # Some programs write 0 for every formula, and ask the spreadsheet to compute them on opening.
    is_deferred = book.find("{*}calcPr[@fullCalcOnLoad]") is not None
    only_zeros = is_deferred and all(value in (b"", b"0") for *_rest, value in formulas)
    unsaved: Unsaved = defaultdict(list)
    for letters, line, attributes, value in formulas:
        if (only_zeros or not value) and b't="str"' not in attributes:  # an empty text is a value
            unsaved[int(line)].append(_column_number(letters) - 1)
    return unsaved


def inspect_ods(archive: zipfile.ZipFile) -> dict[str, Unsaved]:
    """The same for every sheet of an ODS file, since calamine loads them all."""
    found = {}
    unsaved: Unsaved = defaultdict(list)
    line = last_row = last_column = n_filled = n_bytes = 0
    with archive.open("content.xml") as stream:
        for _event, element in ElementTree.iterparse(stream):
            if element.tag == _TABLE + "table-row":
                n_rows = int(element.get(_TABLE + "number-rows-repeated", 1))
                column = 0
                for cell in element:
                    n_columns = int(cell.get(_TABLE + "number-columns-repeated", 1))
                    text = "".join(cell.itertext())
                    if text or cell.get(_VALUE_TYPE):
                        last_row = line + n_rows
                        last_column = max(last_column, column + n_columns)
                        n_filled += n_rows * n_columns
                        n_bytes += n_rows * n_columns * (_BYTES_PER_CELL + len(text))
                    elif cell.get(_TABLE + "formula") and not len(cell):
                        unsaved[line + 1].append(column)
                    column += n_columns
                line += n_rows
                limits.refuse_beyond(n_rows=last_row - 1)
                limits.refuse_beyond(n_bytes=n_bytes)
                element.clear()
            elif element.tag == _TABLE + "table":
                sheet = element.get(_TABLE + "name", "")
                _refuse_far_cells(sheet, last_row, last_column, n_filled)
                found[sheet] = unsaved
                unsaved = defaultdict(list)
                line = last_row = last_column = n_filled = 0
    return found


def _refuse_far_cells(sheet: str, last_row: int, last_column: int, n_filled: int) -> None:
    if last_row * last_column - n_filled > max(
        limits.MOST_EMPTY_CELLS, _MOST_EMPTY_PER_FILLED * n_filled
    ):
        raise refusal(
            "The sheet {sheet!r} reaches row {row:,} and column {column:,}, and nearly all of that "
            "is empty. The limit is {most:,} empty cells. Delete the cells that lie far from the "
            "table: Ctrl+End leads to the farthest.",
            sheet=sheet,
            row=last_row,
            column=last_column,
            most=limits.MOST_EMPTY_CELLS,
        )


def _path_of_sheet(archive: zipfile.ZipFile, book: ElementTree.Element, sheet: str) -> str:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): link.get("Target", "") for link in links}
    entry = next(entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet)
    path = next(paths[value] for key, value in entry.items() if key.endswith("}id"))
    return path.removeprefix("/") if path.startswith("/") else f"xl/{path}"


def _whole_rows(stream: IO[bytes]) -> Iterator[bytes]:
    """A sheet's XML in pieces that end with a row, so that no cell is cut in two."""
    unfinished: list[bytes] = []
    for chunk in chunks(stream):
        rows, end, rest = chunk.rpartition(b"row>")
        if end:
            yield b"".join([*unfinished, rows, end])
            unfinished = []
        unfinished.append(rest)
    yield b"".join(unfinished)


def _column_number(letters: bytes) -> int:
    """1 for column A, 26 for Z and 27 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
