"""Tell the line of column names from a title above it, from units, and from a row of data."""

import re
from collections import Counter

from helpers._core.checks import listing
from helpers._core.language import refusal
from helpers.auditing.tables.cells import DASHES, excerpt, kind
from helpers.auditing.tables.rows import Row

_UNIT = re.compile(
    r"[(\[].*[^\d\s.,€$£%].*[)\]]"  # anything in brackets, but for an amount such as (3.25)
    r"|[(\[]?[kKM]?[%€$£][)\]]?|°[CF]?|EUR|USD|GBP|CHF|CAD|euros?"
    r"|[kcm]?m[²³23]?|[km]?g|m?[lLs]|h|min|km/h|m/s|kWh?|days|months|years|jours|mois|ans"
)


def header_position(rows: list[Row]) -> int:
    """The position of the first row that is more than half as wide as the table."""
    n_filled = [len([cell for cell in row.cells if cell.strip()]) for row in rows]
    # A tie goes to the later rows, as titles come first. A title of one cell never sets the width.
    [(usual, _count)] = Counter(reversed(n_filled)).most_common(1)
    width = max(usual, min(2, max(n_filled)))
    return next(position for position, count in enumerate(n_filled) if count > width / 2)


def is_units(row: Row, below: list[Row]) -> bool:
    """Whether the row under the header holds only units, or dashes for none, above numbers."""
    filled = {i: cell.strip() for i, cell in enumerate(row.cells) if cell.strip()}
    for i, cell in filled.items():
        if cell not in DASHES and (not _UNIT.fullmatch(cell) or _recurs(cell, i, below)):
            return False
    return any(_usual_kind(i, below) == "number" for i in filled)


class Header:
    """A row that is taken for the column names, and what the first rows below say of that."""

    def __init__(self, row: Row, below: list[Row]) -> None:
        self.line, self.titles = row
        self.below = below
        data = [other for other in below if other.cells != self.titles]
        self.kinds = [_usual_kind(i, data) for i in range(len(self.titles))]
        self.is_certain = any(map(self._is_plainly_a_name, range(len(self.titles))))

    def refuse_doubt(self, used: list[int]) -> None:
        """Raise if it may be data, or one of two headers, judging by the columns that are used."""
        if not self.below:
            return
        columns = used or list(range(len(self.titles)))
        if not self.is_certain and not self._has_index() and any(map(self._may_be_data, columns)):
            raise refusal(
                "Line {line} ({titles}) looks like data, not like column names. If the file has no "
                "names, give {option.no_header:True}. Otherwise give their line with "
                "{option.header}, and check {option.sep}.",
                line=self.line,
                titles=excerpt(self.titles),
            )
        if self._next_row_is_names([i for i in columns if self.kinds[i] == "number"]):
            raise refusal(
                "Lines {line} and {other_line} both look like column names: give the right one "
                "with {option.header}, or delete the other.",
                line=self.line,
                other_line=self.below[0].line,
            )

    def comes_again(self, copies: list[int]) -> ValueError:
        """The error for a header that could be a row of data, and has copies on these lines."""
        return refusal(
            "Line {line} ({titles}) comes again on these lines: {copies}. If it holds the column "
            "names, delete the copies. If the file has no names, give {option.no_header:True}.",
            line=self.line,
            titles=excerpt(self.titles),
            copies=listing(copies),
        )

    def _is_plainly_a_name(self, column: int) -> bool:
        """A word above numbers or dates cannot be one of them."""
        title, usual = self.titles[column].strip(), self.kinds[column]
        if usual == "words" or kind(title) in (usual, "missing", "number"):
            return False
        return not title[0].isdigit()

    def _may_be_data(self, column: int) -> bool:
        """Whether a title is like the cells below it or, among words, is one of them."""
        title, usual = self.titles[column].strip(), self.kinds[column]
        if usual == "words":
            return _recurs(title, column, self.below)
        return bool(title) and kind(title) in (usual, "missing")

    def _has_index(self) -> bool:
        """pandas starts with a column that has no name and counts the rows from 0."""
        return not self.titles[0].strip() and self.below[0].cells[0] == "0"

    def _next_row_is_names(self, numeric: list[int]) -> bool:
        """Whether the next row has no number, and words above these columns of numbers."""
        first, *others = self.below
        kinds = dict(enumerate(map(kind, first.cells)))
        if not numeric or first.cells == self.titles or "number" in kinds.values():
            return False
        if any(_recurs(cell, i, others) for i, cell in enumerate(first.cells)):
            return False
        above_numbers = [kinds.get(i, "missing") for i in numeric]
        return "words" in above_numbers or "missing" not in above_numbers


def _cells_of(column: int, rows: list[Row]) -> list[str]:
    return [row.cells[column] for row in rows if column < len(row.cells)]


def _recurs(cell: str, column: int, rows: list[Row]) -> bool:
    """Whether a cell holds a value that is also in this column of these rows."""
    others = {other.strip().casefold() for other in _cells_of(column, rows)}
    return kind(cell) != "missing" and cell.strip().casefold() in others


def _usual_kind(column: int, rows: list[Row]) -> str:
    """The kind of most cells of a column that hold something, or else "words"."""
    kinds = [found for found in map(kind, _cells_of(column, rows)) if found != "missing"]
    if not kinds:
        return "words"
    kinds = kinds[1:] or kinds  # the first may be a second header
    [(usual, count)] = Counter(kinds).most_common(1)
    return usual if count > len(kinds) / 2 else "words"
