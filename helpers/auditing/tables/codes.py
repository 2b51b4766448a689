"""Tell codes that are written in digits from quantities."""

from collections import defaultdict

from helpers._core.language import refusal
from helpers.auditing.tables.text_column import TextColumn, matches

# As in 2A or 12B3. Other letters after a number are units, as in 5K, or slips, as in 4O.
_LETTER_WITHIN = r"^\d+[A-F]\d*$"
# As in V57, E909.2 or PC 17599. A first O or I is a slip for a digit.
_LETTER_FIRST = r"^[A-HJ-NP-Z][A-Z./\d -]*\d[A-Z]?$"
_CURRENCY_FIRST = r"^(EUR|USD|GBP|CHF|CAD)"
_WHOLE = r"^\d+$"
_LIKE_DIAGNOSIS = r"^\d{1,3}(\.\d{1,2})?$"
# Scores and rates have values under 1, and amounts have signs. Codes have neither.
_PLAIN_FROM_ONE = r"^[1-9]\d*(\.\d+)?$"
_MOST_CLASSES = 50
_LEAST_CLASSES = 5  # a table may be too short for its classes to repeat
_FIRST_ROWS = 1000


def are_codes_with_letters(numbers: TextColumn, others: TextColumn) -> bool:
    """Whether cells that are numbers and cells that are not come from one list of codes."""
    texts = others.texts.unique()
    starts_with_letter = matches(texts, _LETTER_FIRST) & ~matches(texts, _CURRENCY_FIRST)
    if matches(numbers.texts, _WHOLE).all():
        is_code = starts_with_letter | matches(texts, _LETTER_WITHIN)
        return bool(is_code.mean() >= 1 / 2)
    # Beside numbers with decimals, one such cell is more likely to be a slip.
    are_several = len(texts) > 1 and starts_with_letter.all()
    return bool(are_several and matches(numbers.texts, _LIKE_DIAGNOSIS).all())


def are_codes_with_zeros(cells: TextColumn, *, ask: bool) -> bool:
    """Whether a column of a few values is a numbering, in which 1.10 comes after 1.9.

    Other cells that differ only by their last zeros, as 250 and 250.00 do, may be codes too. With
    `ask`, they raise a question. Otherwise they count as codes, since text loses nothing.
    """
    most = min(_MOST_CLASSES, max(_LEAST_CLASSES, len(cells) // 2))
    if len(cells.texts[:_FIRST_ROWS].unique()) > most:
        return False
    distinct, _positions = cells.distinct()
    if len(distinct) > most or not matches(distinct.texts, _PLAIN_FROM_ONE).all():
        return False

    line_of = dict(zip(distinct.texts.to_pylist(), distinct.lines.tolist(), strict=True))
    spellings: dict[float, list[str]] = defaultdict(list)
    for cell in line_of:
        # Programs write 1.0 for 1 as soon as the column has a gap, so these are one spelling.
        if cell.removesuffix(".0") not in [s.removesuffix(".0") for s in spellings[float(cell)]]:
            spellings[float(cell)].append(cell)
    alike = [group for group in spellings.values() if len(group) > 1]
    for group in alike:
        if ask and not any(cell.endswith(".10") for cell in group):
            raise refusal(
                "Column {name!r} has both {cell!r} (line {line}) and {other!r} (line "
                "{other_line}). If these are different codes, give {option.text:{name}}. If they "
                "are the same number, give {option.decimal:.}.",
                name=cells.name,
                cell=group[0],
                line=line_of[group[0]],
                other=group[1],
                other_line=line_of[group[1]],
            )
    return bool(alike)
