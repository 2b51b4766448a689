"""Tell codes that are written in digits from quantities."""

import re

import pandas as pd

from helpers._core.language import refusal

# As in 2A or 12B3. Other letters after a number are units, as in 5K, or slips, as in 4O.
_LETTER_WITHIN = r"\d+[A-F]\d*"
# As in V57, E909.2 or PC 17599. A first O or I is a slip for a digit.
_LETTER_FIRST = r"(?!EUR|USD|GBP|CHF|CAD)[A-HJ-NP-Z][A-Z./\d -]*\d[A-Z]?"
_WHOLE = r"\d+"
_DIAGNOSIS = r"\d{1,3}(\.\d{1,2})?"
_MOST_CLASSES = 50
_LEAST_CLASSES = 5  # a table may be too short for its classes to repeat
_FIRST_ROWS = 1000


def are_codes_with_letters(numbers: pd.Series, others: pd.Series) -> bool:
    """Whether cells that are numbers and cells that are not come from one list of codes."""
    others = others.drop_duplicates()
    if numbers.str.fullmatch(_WHOLE).all():
        are_codes = others.str.fullmatch(_LETTER_WITHIN) | others.astype(object).map(_starts_code)
        return bool(are_codes.mean() >= 0.5)
    # Beside numbers with decimals, one such cell is more likely to be a slip.
    return bool(
        numbers.str.fullmatch(_DIAGNOSIS).all()
        and len(others) > 1
        and all(map(_starts_code, others))
    )


def _starts_code(cell: str) -> bool:
    return re.fullmatch(_LETTER_FIRST, cell) is not None


def are_codes_with_zeros(cells: pd.Series) -> bool:
    """Whether a column of a few values is a numbering, in which 1.10 comes after 1.9.

    Raise if other cells differ only by their last zeros, as 250 and 250.00 do.
    """
    most = min(_MOST_CLASSES, max(_LEAST_CLASSES, len(cells) // 2))
    if cells.head(_FIRST_ROWS).nunique() > most:
        return False
    distinct = cells.drop_duplicates()
    # Scores and rates have values under 1, and amounts have signs. Codes have neither.
    if len(distinct) > most or not distinct.str.fullmatch(r"[1-9]\d*(\.\d+)?").all():
        return False

    spellings: dict[float, dict[str, int]] = {}
    for line, cell in distinct.items():
        # Programs write 1.0 for 1 as soon as the column has a gap.
        spellings.setdefault(float(cell), {}).setdefault(cell.removesuffix(".0"), line)
    alike = [lines for lines in spellings.values() if len(lines) > 1]
    doubtful = [lines for lines in alike if not any(cell.endswith(".10") for cell in lines)]
    if doubtful:
        first, second, *_others = doubtful[0].values()
        raise refusal(
            "Column {name!r} has both {cell!r} (line {line}) and {other!r} (line {other_line}). If "
            "these are different codes, give {option.text:{name}}. If they are the same number, "
            "give {option.decimal:.}.",
            name=cells.name,
            cell=cells[first],
            line=first,
            other=cells[second],
            other_line=second,
        )
    return bool(alike)
