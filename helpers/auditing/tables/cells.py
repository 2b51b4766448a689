"""What one cell of text looks like, before its column has a type."""

import re
from collections.abc import Iterable

from helpers._core.checks import listing

# A line number, and the cells of the row that starts there.
Row = tuple[int, list[str]]

_SPREADSHEET_ERRORS = (
    "#N/A #DIV/0! #VALUE! #NUM! #REF! #NAME? #NULL! #SPILL! #CALC! Err:502",
    "#VALEUR! #NOMBRE! #NOM? #NUL! #EPARS! #PROPAGATION!",
    "#NV #WERT! #ZAHL! #BEZUG!",
    "#N/D #¡DIV/0! #¡VALOR! #¡NUM! #¡REF! #¿NOMBRE? #¡NULO! #VALOR! #VALORE! #NOME? #RIF!",
)
# In quotes, or in a format that has its own mark for a gap, these are labels.
MISSING_WORDS = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", r"\N", "<NA>", "NaT"}
MISSING = {"", *MISSING_WORDS, *" ".join(_SPREADSHEET_ERRORS).split()}
LITERAL = "\ufeff"  # follows a word that was in quotes
# Among words, each of these could be a label.
MISSING_NUMBER = {"-", "--", "–", "\N{EM DASH}", "?", ".", "None", "n.a.", "N.A."}
# What Python takes for a space, as the inside of a character class for Arrow.
SPACE = r"\s\v\x1c-\x1f\x85\pZ"
BOOLEANS = {"true": True, "false": False, "vrai": True, "faux": False}

_ANSWERS = {*BOOLEANS, "yes", "no", "oui", "non"}
_NUMBER = re.compile(r"[-+−(€$£ ]*[\d.,' \u00a0\u202f]*\d([eE][-+]?\d+)?[%€$£) \u00a0\u202f]*")
_LONGEST = 60


def kind(cell: str) -> str:
    """One of "missing", "number", "answer" and "words", or a shape such as "0/0/0" or "C0"."""
    cell = cell.strip().removesuffix(LITERAL)
    if cell in MISSING or cell in MISSING_NUMBER:
        return "missing"
    if len(cell) > _LONGEST:
        return "words"
    if _NUMBER.fullmatch(cell) or cell.lower().lstrip("+-") in ("inf", "infinity"):
        return "number"
    if cell.lower() in _ANSWERS:
        return "answer"
    shape, n_numbers = re.subn(r"\d+", "0", cell)
    return shape if n_numbers else "words"


def spelled(cells: list[str], sep: str = ",") -> str:
    """A row as a line of CSV."""
    return '"' + f'"{sep}"'.join([cell.replace('"', '""') for cell in cells]) + '"\n'


def quoted(cells: Iterable[str]) -> str:
    """The start of a few cells, for a message."""
    return listing((cell[:_LONGEST] + "..." * (len(cell) > _LONGEST) for cell in cells), 5)
