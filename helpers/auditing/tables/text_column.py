"""A column of text in Arrow's memory, where all its cells are searched or rewritten at once."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.compute as pc

from helpers.auditing.tables.cells import SPACES

TEXT = pyarrow.large_string()
_SAMPLE_CELLS = 500


@dataclass(frozen=True)
class TextColumn:
    """The cells of a column that has no type yet, with the line of each for messages."""

    name: str
    texts: pyarrow.LargeStringArray
    lines: np.ndarray
    is_quoted: np.ndarray  # a quoted "NA" is a label, while a bare one is a missing value

    @classmethod
    def from_series(cls, column: pd.Series) -> "TextColumn":
        """Text from a format that has its own mark for a gap, so all of it counts as quoted."""
        texts = pyarrow.chunked_array(pyarrow.array(column, TEXT)).combine_chunks().fill_null("")
        return cls(str(column.name), texts, column.index.to_numpy(), np.ones(len(column), bool))

    def __len__(self) -> int:
        return len(self.lines)

    def select(self, chosen: np.ndarray | slice) -> "TextColumn":
        """The cells in a slice, or those that a mask marks."""
        texts = self.texts[chosen] if isinstance(chosen, slice) else self.texts.filter(chosen)
        return TextColumn(self.name, texts, self.lines[chosen], self.is_quoted[chosen])

    def sample(self) -> "TextColumn":
        """A few cells, spread evenly from the first to the last."""
        return self.select(slice(None, None, 1 + len(self) // _SAMPLE_CELLS))

    def first(self, among: np.ndarray) -> tuple[str, int]:
        """The text and the line of the first cell that a mask marks."""
        position = among.argmax()
        return self.texts[position].as_py(), int(self.lines[position])

    def is_in(self, texts: Collection[str]) -> np.ndarray:
        """Mark the cells that are one of these texts."""
        return as_mask(pc.is_in(self.texts, pyarrow.array(list(texts), TEXT)))

    def trimmed(self) -> "TextColumn":
        """The same, with no spaces around a cell."""
        return replace(self, texts=pc.utf8_trim(self.texts, SPACES))

    def distinct(self) -> tuple["TextColumn", np.ndarray]:
        """The first cell with each text, and for every cell the position of its text in those."""
        encoded = self.texts.dictionary_encode()
        positions = encoded.indices.to_numpy()
        # Texts are numbered as they appear, so each new one raises the highest number so far.
        firsts = np.maximum.accumulate(positions).searchsorted(np.arange(len(encoded.dictionary)))
        lines, is_quoted = self.lines[firsts], self.is_quoted[firsts]
        return TextColumn(self.name, encoded.dictionary, lines, is_quoted), positions

    def series(self) -> pd.Series:
        """The cells by line, in the type that this version of pandas gives to text."""
        return self.texts.to_pandas().set_axis(self.lines).rename(self.name)


def as_mask(truths: pyarrow.BooleanArray) -> np.ndarray:
    """Arrow's booleans as NumPy's."""
    return truths.to_numpy(zero_copy_only=False)


def matches(texts: pyarrow.Array, pattern: str) -> np.ndarray:
    """Mark the texts in which a regular expression is found."""
    return as_mask(pc.match_substring_regex(texts, pattern))
