"""Tell the line of column names from a title above it, and from a row of data."""

import re
from collections import Counter
from collections.abc import Callable

from helpers._core.checks import listing
from helpers._core.language import refusal
from helpers.auditing.tables.cells import Row, kind, quoted

# A dash stands for no unit.
_DASHES = {"-", "--", "–", "\N{EM DASH}"}
_UNIT = re.compile(
    r"[(\[].*[^\d\s.,€$£%].*[)\]]|[(\[]?[kKM]?[%€$£][)\]]?|°[CF]?|EUR|USD|GBP|CHF|CAD|euros?"
    r"|[kcm]?m[²³23]?|[km]?g|m?[lLs]|h|min|km/h|m/s|kWh?|days|months|years|jours|mois|ans"
)


def is_units(row: Row, below: list[Row]) -> bool:
    """Whether the row under the header holds nothing but the units of columns of numbers."""
    _line, cells = row
    filled = {i: cell.strip() for i, cell in enumerate(cells) if cell.strip()}
    return all(
        cell in _DASHES or (_UNIT.fullmatch(cell) and not _recurs(cell, i, below))
        for i, cell in filled.items()
    ) and any(
        _usual_kind([other[i] for _line, other in below if i < len(other)]) == "number"
        for i in filled
    )


def header_position(rows: list[Row]) -> int:
    """The first row that is more than half as wide as the table."""
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
    width = max(Counter(reversed(filled)).most_common(1)[0][0], min(2, max(filled)))
    return next(i for i, count in enumerate(filled) if count > width / 2)


class Header:
    """A row that is taken for the column names, and what the first rows below say of that."""

    def __init__(self, row: Row, below: list[Row]) -> None:
        self.line, self.titles = row
        self.below = below
        others = [cells for _, cells in below if cells != self.titles]
        self.kinds = [
            _usual_kind([cells[i] for cells in others if i < len(cells)])
            for i in range(len(self.titles))
        ]
        # A name above numbers or dates cannot be one of them.
        self.is_certain = any(
            kind(title) not in (usual, "missing", "number") and not title.strip()[0].isdigit()
            for title, usual in zip(self.titles, self.kinds, strict=True)
            if usual != "words"
        )

    def refuse_doubt(self, keep: Callable[[int], bool]) -> None:
        """Raise if it may be data, or one of two headers, by the columns that pass `keep`."""
        if not self.below:
            return
        every = range(len(self.titles))
        columns = [i for i in every if keep(i)] or list(every)
        if not self.is_certain and not self._has_index() and any(map(self._is_value, columns)):
            raise self.taken_for_data()
        line, first = self.below[0]
        numeric = [i for i in columns if self.kinds[i] == "number"]
        kinds = [kind(cell) for cell in first]
        if (
            numeric
            and first != self.titles
            and "number" not in kinds
            and not any(_recurs(cell, i, self.below[1:]) for i, cell in enumerate(first))
            and (
                all(i < len(kinds) and kinds[i] != "missing" for i in numeric)
                or any(i < len(kinds) and kinds[i] == "words" for i in numeric)
            )
        ):
            raise refusal(
                "Lines {line} and {other_line} both look like column names: give the right one "
                "with {option.header}, or delete the other.",
                line=self.line,
                other_line=line,
            )

    def comes_again(self, copies: list[int]) -> ValueError:
        """The error for a header that could be a row of data, and has copies on these lines."""
        return refusal(
            "Line {line} ({titles}) comes again on these lines: {copies}. If it holds the column "
            "names, delete the copies. If the file has no names, give {option.no_header:True}.",
            line=self.line,
            titles=quoted(self.titles),
            copies=listing(copies),
        )

    def taken_for_data(self) -> ValueError:
        """The error for a file that seems to have no header."""
        return refusal(
            "Line {line} ({titles}) looks like data, not like column names. If the file has no "
            "names, give {option.no_header:True}. Otherwise give their line with {option.header}, "
            "and check {option.sep}.",
            line=self.line,
            titles=quoted(self.titles),
        )

    def _has_index(self) -> bool:
        """pandas starts with a column that has no name and counts the rows from 0."""
        return not self.titles[0].strip() and self.below[0][1][0] == "0"

    def _is_value(self, i: int) -> bool:
        title = self.titles[i].strip()
        if self.kinds[i] != "words":
            return bool(title) and kind(title) in (self.kinds[i], "missing")
        return _recurs(title, i, self.below)


def _recurs(cell: str, column: int, rows: list[Row]) -> bool:
    others = (cells[column].strip().casefold() for _, cells in rows if column < len(cells))
    return kind(cell) != "missing" and cell.strip().casefold() in others


def _usual_kind(cells: list[str]) -> str:
    """The kind of most cells that hold something. The first may be a second header."""
    kinds = [found for found in map(kind, cells) if found != "missing"]
    kinds = kinds[1:] or kinds
    usual, count = (Counter(kinds).most_common(1) or [("words", 0)])[0]
    return usual if count > len(kinds) / 2 else "words"
