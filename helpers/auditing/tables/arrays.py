"""Text in Arrow's memory, where a whole column is searched or rewritten at once."""

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.compute as pc

TEXT = pyarrow.large_string()


def arrow(column: pd.Series) -> pyarrow.ChunkedArray:
    return pyarrow.chunked_array(pyarrow.array(column, TEXT))


def series(texts: pyarrow.Array, lines: pd.Index, name: str | None = None) -> pd.Series:
    return pd.Series(pd.arrays.ArrowExtensionArray(texts), lines, name=name, copy=False)


def native(column: pd.Series) -> pd.Series:
    """A column, with its text in the type that this version of pandas gives to text."""
    if not pd.api.types.is_string_dtype(column.dtype):
        return column
    return arrow(column).to_pandas().set_axis(column.index).rename(column.name)


def matches(texts: pyarrow.Array, pattern: str) -> np.ndarray:
    return np.array(pc.match_substring_regex(texts, pattern), bool)


def in_memory(texts: pyarrow.LargeStringArray) -> tuple[np.ndarray, np.ndarray]:
    """Where each text starts and the last one ends, and the bytes of all."""
    offsets = np.frombuffer(texts.buffers()[1], np.int64)[texts.offset :][: len(texts) + 1]
    data = np.frombuffer(texts.buffers()[2] or b"", np.uint8)
    return offsets - offsets[0], data[offsets[0] : offsets[-1]]
