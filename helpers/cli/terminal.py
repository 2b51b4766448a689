"""Lay out text for a terminal, whatever characters the names of files and folders hold."""

import unicodedata
from collections.abc import Sequence

_SPACE = "Zs"  # Unicode's category for spaces, such as the no-break space
_DOUBLE_WIDTHS = ("W", "F")  # Unicode's wide and full-width characters, as in Chinese


def printable(text: str) -> str:
    """The text on one line, with nothing that a terminal would obey.

    A letter and its accent become one character, so that they count for one column.
    """
    return "".join(_escaped(character) for character in unicodedata.normalize("NFC", text))


def _escaped(character: str) -> str:
    if character.isprintable() or unicodedata.category(character) == _SPACE:
        return character
    return character.encode("unicode_escape").decode("ascii")


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table, with its first column to the left and the others to the right."""
    columns = zip(*rows, strict=True)
    name_width, *widths = [max(_width(cell) for cell in column) for column in columns]
    lines = []
    for name, *cells in rows:
        padded_name = name + " " * (name_width - _width(name))
        padded_cells = [cell.rjust(width) for cell, width in zip(cells, widths, strict=True)]
        lines.append("  ".join([padded_name, *padded_cells]).rstrip())
    return lines


def _width(text: str) -> int:
    """How many columns of a terminal the text takes."""
    wide = [sign for sign in text if unicodedata.east_asian_width(sign) in _DOUBLE_WIDTHS]
    return len(text) + len(wide)
