"""Find a row of totals by its arithmetic, whatever its label says or if it has none."""

from typing import NamedTuple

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
    n_rows = len(table)
    if n_rows <= _LEAST_TERMS:
        return None
    columns = [_Numbers.of(column) for _name, column in table.items() if column.dtype.kind in "iuf"]
    footer = range(max(_LEAST_TERMS, n_rows - _FOOTER_ROWS), n_rows)
    with np.errstate(over="ignore", invalid="ignore"):
        # Each row to try, with the rows that it would sum up.
        candidates = {row: slice(0, row) for row in [*_first_subtotal(columns), *footer]}
        candidates[0] = slice(1, n_rows)
        for row, others in candidates.items():
            if _sums_up(columns, row, others) and _is_of_no_class(table, row, others):
                return row
        for row in (n_rows - 1, 0):
            if any(_is_plainly_a_sum(column, row, candidates[row]) for column in columns):
                return row
    return None


class _Numbers(NamedTuple):
    """A column with 0 for each gap, as a spreadsheet adds it up."""

    values: np.ndarray
    is_present: np.ndarray

    @classmethod
    def of(cls, column: pd.Series) -> "_Numbers":
        values = column.to_numpy(float, na_value=np.nan)
        is_present = np.isfinite(values)
        return cls(np.where(is_present, values, 0), is_present)


def _first_subtotal(columns: list[_Numbers]) -> list[int]:
    """The row that in most columns is the first to equal the sum of all above it, if one does."""
    firsts = []
    for values, _is_present in columns:
        above = values[:-1].cumsum()
        for row in np.flatnonzero(_is_near(values[1:], above)) + 1:
            if np.count_nonzero(values[:row]) >= _LEAST_TERMS_WITHIN:
                firsts.append(int(row))
                break
    return [max(firsts, key=firsts.count)] if firsts else []


def _sums_up(columns: list[_Numbers], row: int, others: slice) -> bool:
    """Whether a row has a sum and mostly such figures, or else only means and counts."""
    n_sums = n_means = n_misses = 0
    has_sum = False
    for values, is_present in columns:
        if n_misses >= len(columns) / 2:
            return False
        value, terms = values[row], values[others][is_present[others]]
        if not is_present[row] or (terms == value).all():
            continue
        if _is_near(value, terms.sum()):
            n_sums += 1
            has_sum = has_sum or bool(np.count_nonzero(terms) >= _LEAST_TERMS)
        elif len(terms) >= _LEAST_TERMS_ALONE and (value == len(terms) or _is_mean(value, terms)):
            n_means += 1
        else:
            n_misses += 1
    if has_sum:
        return n_sums + n_means > n_misses
    return n_means > 0 and n_misses == 0


def _is_near(value: np.ndarray, total: np.ndarray) -> np.ndarray:
    return abs(value - total) < _SUM_TOLERANCE * abs(total)


def _is_mean(value: float, terms: np.ndarray) -> bool:
    return bool(abs(value - terms.mean()) < _MEAN_TOLERANCE * terms.std())


def _is_plainly_a_sum(column: _Numbers, row: int, others: slice) -> bool:
    """Whether a value is the sum of many terms, and more than twice as large as any of them."""
    value, terms = column.values[row], column.values[others]
    return bool(
        _is_near(value, terms.sum())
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
