"""Find a row of totals by its arithmetic, whatever its label says or if it has none."""

import numpy as np
import pandas as pd

from helpers._core.language import refusal

# Figures are often rounded before they are saved, so a total matches only nearly.
_SUM_TOLERANCE = 0.005  # of the sum
_MEAN_TOLERANCE = 0.02  # of the standard deviation
# How many numbers a sum must add up, so that the match is no coincidence.
_LEAST_TERMS = 3  # at either end of the table, with other evidence
_LEAST_TERMS_WITHIN = 5  # in any other row
_LEAST_TERMS_ALONE = 10  # with no other evidence; a mean needs as many rows
_FOOTER_ROWS = 3  # such as a sum, a mean and a count
_MOST_CLASSES = 50
_ROWS_PER_CLASS = 5


def refuse_sums(table: pd.DataFrame) -> None:
    """Raise if a row of a table, which is indexed by line, sums up other rows."""
    position = find_total(table)
    if position is None:
        return
    line = table.index[position]
    if position >= max(1, len(table) - _FOOTER_ROWS):
        raise refusal(
            "Line {line} holds the totals or the means of the rows above it. Drop the table's "
            "last rows with {option.skip_footer}, or keep every row with {option.skip_footer:0}.",
            line=line,
        )
    raise refusal(
        "Line {line} holds the totals or the means of other rows. Delete it and any like it, or "
        "keep every row with {option.skip_footer:0}.",
        line=line,
    )


def find_total(table: pd.DataFrame) -> int | None:
    """The position of a row that holds the sums or the means of others, if there is one.

    It may be the first subtotal within the table, one of its last rows, or its first row.
    """
    columns = [
        column.to_numpy(float, na_value=np.nan)
        for _name, column in table.items()
        if column.dtype.kind in "iuf"
    ]
    columns = [np.where(np.isfinite(column), column, np.nan) for column in columns]
    n_rows = len(table)
    if n_rows <= _LEAST_TERMS:
        return None
    footer = range(max(_LEAST_TERMS, n_rows - _FOOTER_ROWS), n_rows)
    # Each row to try, with the rows that it would sum up.
    candidates = {row: slice(0, row) for row in [*_subtotals(columns), *footer]}
    candidates[0] = slice(1, n_rows)
    with np.errstate(over="ignore", invalid="ignore"):
        for row, others in candidates.items():
            if _sums_up(columns, row, others) and _is_of_no_class(table, row, others):
                return row
        for row in (n_rows - 1, 0):
            if any(_is_plainly_a_sum(column[row], column[candidates[row]]) for column in columns):
                return row
    return None


def _subtotals(columns: list[np.ndarray]) -> list[int]:
    """The row that most often is the first to equal the sum of all above it, if any is."""
    firsts = []
    for column in columns:
        values = np.nan_to_num(column)
        with np.errstate(over="ignore", invalid="ignore"):
            above = values.cumsum() - values
            matches = np.flatnonzero(abs(values - above) < _SUM_TOLERANCE * abs(above))
        n_terms = np.flatnonzero(values).searchsorted(matches)
        firsts += matches[n_terms >= _LEAST_TERMS_WITHIN][:1].tolist()
    return [max(firsts, key=firsts.count)] if firsts else []


def _sums_up(columns: list[np.ndarray], row: int, others: slice) -> bool:
    """Whether a row has a sum and mostly such figures, or else only means and counts."""
    n_numbers = n_figures = 0
    has_sum = False
    for column in columns:
        value = column[row]
        terms = column[others][~np.isnan(column[others])]
        if np.isnan(value) or not len(terms) or (terms == value).all():
            continue
        n_numbers += 1
        if _is_sum(value, terms):
            n_figures += 1
            has_sum = has_sum or bool(np.count_nonzero(terms) >= _LEAST_TERMS)
        elif len(terms) >= _LEAST_TERMS_ALONE and (value == len(terms) or _is_mean(value, terms)):
            n_figures += 1
    return n_figures > n_numbers / 2 if has_sum else 0 < n_figures == n_numbers


def _is_sum(value: float, terms: np.ndarray) -> bool:
    total = np.nansum(terms)
    return bool(abs(value - total) < _SUM_TOLERANCE * abs(total))


def _is_mean(value: float, terms: np.ndarray) -> bool:
    return bool(abs(value - terms.mean()) < _MEAN_TOLERANCE * terms.std())


def _is_plainly_a_sum(value: float, terms: np.ndarray) -> bool:
    """Whether a value is the sum of many terms, and far larger than any of them."""
    terms = np.nan_to_num(terms)
    return bool(
        _is_sum(value, terms)
        and np.count_nonzero(terms) >= _LEAST_TERMS_ALONE
        and abs(value) > 2 * abs(terms).max()
    )


def _is_of_no_class(table: pd.DataFrame, row: int, others: slice) -> bool:
    """Whether, in some column of a few classes, a row has a value or a gap that no other has."""
    for _name, column in table.items():
        known = column.iloc[others]
        most = min(_MOST_CLASSES, max(2, len(known) // _ROWS_PER_CLASS))
        if 0 < known.nunique() <= most:
            value = column.iloc[row]
            if not (known.isna() if pd.isna(value) else known == value).any():
                return True
    return False
