"""What one cell of text looks like, before its column has a type."""

import re
from collections.abc import Iterable

from helpers._core.checks import listing

_SPREADSHEET_ERRORS = (
    "#N/A #DIV/0! #VALUE! #NUM! #REF! #NAME? #NULL! #SPILL! #CALC! Err:502",
    "#VALEUR! #NOMBRE! #NOM? #NUL! #EPARS! #PROPAGATION!",
    "#NV #WERT! #ZAHL! #BEZUG!",
    "#N/D #¡DIV/0! #¡VALOR! #¡NUM! #¡REF! #¿NOMBRE? #¡NULO! #VALOR! #VALORE! #NOME? #RIF!",
)
# In quotes, or in a format that has its own mark for a gap, these are labels.
MISSING_WORDS = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", r"\N", "<NA>", "NaT"}
MISSING = {"", *MISSING_WORDS, *" ".join(_SPREADSHEET_ERRORS).split()}
DASHES = {"-", "--", "–", "\N{EM DASH}"}
# Among words, each of these could be a label.
MISSING_NUMBER = {*DASHES, "?", ".", "None", "n.a.", "N.A."}
# What Python takes for a space, and the zero byte with which some exports pad a cell.
SPACES = "\0" + "".join(filter(str.isspace, map(chr, range(ord("\N{IDEOGRAPHIC SPACE}") + 1))))
BOOLEANS = {"true": True, "false": False, "vrai": True, "faux": False}

_ANSWERS = {*BOOLEANS, "yes", "no", "oui", "non"}
_NUMBER = re.compile(r"[-+−(€$£ ]*[\d.,' \u00a0\u202f]*\d([eE][-+]?\d+)?[%€$£) \u00a0\u202f]*")
_LONGEST = 60  # characters in a cell that is not prose
_MOST_SHOWN = 5


def kind(cell: str) -> str:
    """One of "missing", "number", "answer" and "words", or a shape such as "0/0/0" or "C0"."""
    cell = cell.strip()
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


def excerpt(cells: Iterable[str]) -> str:
    """The start of a few cells, for a message."""
    starts = [cell if len(cell) <= _LONGEST else cell[:_LONGEST] + "..." for cell in cells]
    return listing(starts, _MOST_SHOWN)
