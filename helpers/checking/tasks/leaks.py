"""Recognise a column that was made from `dep_delay` or from the labels, whatever its name."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from helpers.checking.tasks.work import flights

_SAME_WEATHER = ["date", "origin", "hour"]
_PERIODS = [["date"], ["date", "origin"], ["date", "carrier"], ["date", "hour"], _SAME_WEATHER]
_MOST_CATEGORIES = 30
# Correlations that no honest column reaches. The tests try engineered ones against them.
_WITH_A_MEAN = 0.7
_IN_THE_SAME_WEATHER = 0.3


def leaking_columns(rows: pd.DataFrame) -> Iterator[Any]:
    """The names of the columns that know how late these flights were."""
    X = flights()[0].loc[rows.index]
    for name, column in rows.items():
        if name in X and name != "dep_delay" and column.equals(X[name]):
            continue
        if column.nunique(dropna=False) > 1 and (
            _is_a_function_of(column, X["dep_delay"]) or _follows_the_outcome(column, X)
        ):
            yield name


def _is_a_function_of(column: pd.Series, delay: pd.Series) -> bool:
    """As `dep_delay > 300` is, which marks too few flights for a correlation to show it.

    The dummy of an airline with one flight can be such a function by chance.
    """
    by_delay = column.groupby(delay).nunique(dropna=False)
    marked = len(column) - column.value_counts(dropna=False).max()
    return by_delay.max() == 1 and marked > 2


def _follows_the_outcome(column: pd.Series, X: pd.DataFrame) -> bool:
    """Whether it follows a day's mean delay, or tells apart flights that leave together.

    Flights of the same hour and airport share their weather. So an honest column can tell them
    apart only by their airline and distance, which say little about the delay.
    """
    numbers, hours = _as_numbers(column), [X[key] for key in _SAME_WEATHER]
    if _strongest_correlation(numbers, _means_by_period().loc[X.index]) > _WITH_A_MEAN:
        return True
    own, outcomes = (
        table - table.groupby(hours, observed=True).transform("mean")
        for table in (numbers, _outcomes().loc[X.index])
    )
    return _strongest_correlation(own, outcomes) > _IN_THE_SAME_WEATHER


@cache
def _outcomes() -> pd.DataFrame:
    X, late = flights()
    delay = X["dep_delay"]
    return pd.DataFrame({"late": late, "delay": delay, "rank": delay.rank()}, dtype=float)


@cache
def _means_by_period() -> pd.DataFrame:
    X = flights()[0]
    groups = (_outcomes().groupby([X[key] for key in keys], observed=True) for keys in _PERIODS)
    return pd.concat([_outcomes(), *(group.transform("mean") for group in groups)], axis="columns")


def _as_numbers(column: pd.Series) -> pd.DataFrame:
    """Numbers and times as they are, and a column of 0 and 1 for each common category."""
    if column.dtype.kind in "mM":
        column = (column - column.min()).dt.total_seconds()
    if pd.api.types.is_numeric_dtype(column):
        numbers = column.astype(float).replace([np.inf, -np.inf], np.nan)
        return pd.DataFrame({"value": numbers.fillna(numbers.mean()), "gap": 1.0 * numbers.isna()})
    codes = pd.Series(pd.factorize(column)[0], column.index)
    common = codes.value_counts().index[:_MOST_CATEGORIES]
    return pd.DataFrame({code: codes == code for code in common}, dtype=float)


def _strongest_correlation(first: pd.DataFrame, second: pd.DataFrame) -> float:
    """Between any column of one table and any column of the other, without its sign."""
    a, b = (table.to_numpy() - table.to_numpy().mean(axis=0) for table in (first, second))
    sizes = np.outer(np.linalg.norm(a, axis=0), np.linalg.norm(b, axis=0))
    return np.abs(a.T @ b / np.where(sizes > 0, sizes, np.inf)).max()
