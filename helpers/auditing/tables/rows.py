"""The rows of a text file or a worksheet, before it is known which of them are the table."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow
import pyarrow.compute as pc

from helpers.auditing.tables.text_column import TextColumn, as_mask


class Row(NamedTuple):
    """One row, and the line on which it starts."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Rows:
    """Rows of any length. Their cells stand end to end in one array, into which they point."""

    cells: pyarrow.LargeStringArray
    is_quoted: np.ndarray  # for each cell
    filled_before: np.ndarray  # for each cell, how many of the cells before it are not blank
    lines: np.ndarray  # for each row
    starts: np.ndarray  # for each row, the position of its first cell
    widths: np.ndarray  # for each row, its number of cells

    @classmethod
    def from_cells(
        cls,
        cells: pyarrow.LargeStringArray,
        is_quoted: np.ndarray,
        widths: np.ndarray,
        lines: np.ndarray,
    ) -> "Rows":
        """Rows that take the cells in turn, each as many as its width."""
        is_filled = as_mask(pc.not_equal(cells, "")) & ~as_mask(pc.utf8_is_space(cells))
        filled_before = np.append(False, is_filled).cumsum(dtype=np.int32)
        return cls(cells, is_quoted, filled_before, lines, widths.cumsum() - widths, widths)

    def __len__(self) -> int:
        return len(self.lines)

    def select(self, chosen: np.ndarray | slice) -> "Rows":
        """The rows in a slice, or those that a mask marks."""
        return replace(
            self, lines=self.lines[chosen], starts=self.starts[chosen], widths=self.widths[chosen]
        )

    def row(self, position: int) -> Row:
        """One row, as Python's texts."""
        cells = self.cells.slice(self.starts[position], self.widths[position])
        return Row(int(self.lines[position]), cells.to_pylist())

    def n_filled(self, from_column: int = 0) -> np.ndarray:
        """For each row, how many of its cells are not blank, from this column on."""
        firsts = self.starts + np.minimum(from_column, self.widths)
        return self.filled_before[self.starts + self.widths] - self.filled_before[firsts]

    def column(self, number: int, name: str) -> TextColumn:
        """The cell of each row in this column, counted from 0. A shorter row gives a blank."""
        is_short = self.widths <= number
        positions = np.where(is_short, 0, self.starts + number)
        texts = self.cells.take(pyarrow.array(positions, mask=is_short)).fill_null("")
        return TextColumn(name, texts, self.lines, self.is_quoted[positions])
