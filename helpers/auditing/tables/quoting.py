"""Take the quoted cells out of a text, so that what is left can be split at every separator.

Neither Arrow's reader of CSV nor Python's tells whether a cell was quoted, and "NA" depends on it.
"""

import re
from typing import NamedTuple

import pyarrow
import pyarrow.compute as pc

from helpers.auditing.tables.decoding import BYTE_ORDER_MARK
from helpers.auditing.tables.text_column import TEXT

# Stands where a quoted cell was. Decoding removes this character, so no text has its own.
PLACEHOLDER = BYTE_ORDER_MARK

# What stands between a cell's quotes. Spreadsheets double an inner quote: Spark and R escape it.
_WITH_DOUBLED_QUOTES = r'[^"]*+(?:""[^"]*+)*+'
_WITH_BACKSLASHES = r'[^"\\]*+(?:\\.[^"\\]*+)*+'


class Unquoted(NamedTuple):
    """A text with a placeholder for each quoted cell, and what those cells hold, in order."""

    text: str
    quoted_cells: pyarrow.LargeStringArray


def take_out_quoted(text: str, sep: str, *, quotes_are_text: bool) -> Unquoted:
    """Take out each cell that quotes enclose. Any other quote stays where it is."""
    if quotes_are_text or '"' not in text:
        return Unquoted(text, pyarrow.array([], TEXT))
    rest, cells = _take_out(text, sep, _WITH_DOUBLED_QUOTES)
    if '\\"' in text:
        # The way of writing an inner quote that the file uses is the one that leaves fewer over.
        other_rest, other_cells = _take_out(text, sep, _WITH_BACKSLASHES)
        if other_rest.count('"') < rest.count('"'):
            return Unquoted(
                other_rest, pc.replace_substring_regex(other_cells, r'\\(["\\])', r"\1")
            )
    return Unquoted(rest, pc.replace_substring(cells, '""', '"'))


def _take_out(text: str, sep: str, inside: str) -> Unquoted:
    in_cell = r"[^ \t\r\n]" if sep == " " else rf"[^{re.escape(sep)}\r\n]"
    # The quote or the space comes first in the pattern, as a search for them is far quicker.
    opening = rf'"(?<!{in_cell}")'
    if sep != " ":
        opening += rf'| (?<!{in_cell} ) *+"'
    pieces = re.split(rf'(?:{opening})({inside})"(?!{in_cell})', text, flags=re.DOTALL)
    between, cells = pieces[0::2], pieces[1::2]
    return Unquoted(PLACEHOLDER.join(between), pyarrow.array(cells, TEXT))
