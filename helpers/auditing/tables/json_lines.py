"""The table in a JSON Lines file, which has one object on each line."""

import io
import json
import re
from collections.abc import Callable

import pandas as pd
import pyarrow
from pyarrow.json import ReadOptions, read_json

from helpers._core.language import refusal
from helpers.auditing.tables.from_arrow import as_frame, date_columns
from helpers.auditing.tables.limits import refuse_beyond

_KEY = re.compile(r'[{,]\s*"([^"\\]*(?:\\.[^"\\]*)*)"\s*:')
_TEXT_OR_NAN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|NaN')
_CHARACTERS_AT_ONCE = 1 << 20
_BYTES_PER_CELL = 8


def json_lines_table(text: str, keep: Callable[[str], bool]) -> pd.DataFrame:
    """Every object as a row, numbered from 1. Columns that fail `keep` come back empty."""
    if not text or text.isspace():
        raise refusal("It is empty.")
    if re.match(r"\s*\[", text):
        raise refusal(
            "It holds one JSON list. Save it as JSON Lines, with one object on each line."
        )
    _refuse_too_large(text)
    if "NaN" in text:  # Python writes a gap so, although JSON has no such value
        text = _TEXT_OR_NAN.sub(lambda found: "null" if found[0] == "NaN" else found[0], text)
    data = text.encode()
    try:
        # In one block, so that a line may have any length.
        table = read_json(pyarrow.BufferReader(data), ReadOptions(block_size=len(data) + 1))
    except pyarrow.ArrowException as error:
        _refuse_broken_line(data)
        raise refusal(
            "It is not readable as JSON Lines, in which each key must keep one type of value "
            "({error}).",
            error=error,
        ) from None
    refuse_beyond(n_rows=table.num_rows)
    if not table.num_columns:
        raise refusal("It is empty.")
    if table.num_rows == 1 and any(map(pyarrow.types.is_nested, table.schema.types)):
        raise refusal(
            "It holds one JSON object. Save it as JSON Lines, with one object for each row."
        )
    names = [name.strip() for name in table.column_names]
    return as_frame(table, names, date_columns(table.schema), keep)


def _refuse_broken_line(data: bytes) -> None:
    """Raise for the first line that is no object, since Arrow's errors do not give the line."""
    for number, line in enumerate(io.BytesIO(data), 1):
        try:
            is_object = line.isspace() or isinstance(json.loads(line), dict)
        except (ValueError, RecursionError):
            is_object = False
        if not is_object:
            raise refusal(
                "Line {line} is not one whole JSON object, as each line of JSON Lines must be.",
                line=number,
            )


def _refuse_too_large(text: str) -> None:
    """Each key becomes a column with a cell in every row, even if only one row has it."""
    n_rows = text.count("\n") + 1
    keys: set[str] = set()
    for start in range(0, len(text), _CHARACTERS_AT_ONCE):
        keys.update(_KEY.findall(text, start, start + _CHARACTERS_AT_ONCE))
        refuse_beyond(n_columns=len(keys))
        refuse_beyond(n_bytes=n_rows * len(keys) * _BYTES_PER_CELL)
