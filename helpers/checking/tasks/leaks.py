"""Recognise a column that was made from `dep_delay` or from the labels, whatever its name."""

from collections.abc import Hashable, Iterator
from functools import cache

import numpy as np
import pandas as pd

from helpers.checking.tasks.work import flight_features, flight_labels

_SAME_WEATHER = ["date", "origin", "hour"]
_PERIODS = [["date"], ["date", "origin"], ["date", "carrier"], ["date", "hour"], _SAME_WEATHER]
_MOST_CATEGORIES = 30
_MOST_MARKED_BY_CHANCE = 2  # flights, as by the dummy column of a very small airline
# Correlations that no honest column reaches. The tests try engineered ones against them.
_WITH_A_MEAN = 0.7
_IN_THE_SAME_WEATHER = 0.3


def leaking_columns(rows: pd.DataFrame) -> Iterator[Hashable]:
    """The names of the columns that know how late these flights were."""
    X = flight_features().loc[rows.index]
    for name, column in rows.items():
        if name in X and name != "dep_delay" and column.equals(X[name]):
            continue
        if column.nunique(dropna=False) > 1 and (
            _is_a_function_of(column, X["dep_delay"]) or _follows_the_outcome(column, X)
        ):
            yield name


def _is_a_function_of(column: pd.Series, delay: pd.Series) -> bool:
    """Whether flights with the same delay always have the same value in this column.

    This finds a leak such as `dep_delay > 300`, which marks too few flights for a correlation to
    show it.
    """
    n_values_by_delay = column.groupby(delay).nunique(dropna=False)
    n_marked = len(column) - column.value_counts(dropna=False).max()
    return n_values_by_delay.max() == 1 and n_marked > _MOST_MARKED_BY_CHANCE


def _follows_the_outcome(column: pd.Series, X: pd.DataFrame) -> bool:
    """Whether it follows a day's mean delay, or tells apart flights that leave together.

    Flights of the same hour and airport share their weather. So an honest column can tell them
    apart only by their airline and distance, which say little about the delay.
    """
    numbers = _as_numbers(column)
    if _strongest_correlation(numbers, _means_by_period().loc[X.index]) > _WITH_A_MEAN:
        return True
    same_weather = [X[key] for key in _SAME_WEATHER]
    outcomes = _outcomes().loc[X.index]
    correlation = _strongest_correlation(
        numbers - _group_means(numbers, same_weather),
        outcomes - _group_means(outcomes, same_weather),
    )
    return correlation > _IN_THE_SAME_WEATHER


def _group_means(table: pd.DataFrame, groups: list[pd.Series]) -> pd.DataFrame:
    """The table with each value replaced by the mean of its group."""
    return table.groupby(groups, observed=True).transform("mean")


@cache
def _outcomes() -> pd.DataFrame:
    """How late each flight was, in three forms that a leak may follow."""
    delay = flight_features()["dep_delay"]
    outcomes = {"late": flight_labels(), "delay": delay, "rank": delay.rank()}
    return pd.DataFrame(outcomes, dtype=float)


@cache
def _means_by_period() -> pd.DataFrame:
    """For each flight: its outcomes, and their means over each period that it belongs to."""
    X = flight_features()
    means = [_group_means(_outcomes(), [X[key] for key in keys]) for keys in _PERIODS]
    return pd.concat([_outcomes(), *means], axis="columns")


def _as_numbers(column: pd.Series) -> pd.DataFrame:
    """Numbers and times as they are, and a column of 0 and 1 for each common category."""
    if column.dtype.kind in "mM":  # durations and dates
        column = (column - column.min()).dt.total_seconds()
    if pd.api.types.is_numeric_dtype(column):
        numbers = column.astype(float).replace([np.inf, -np.inf], np.nan)
        is_missing = numbers.isna().astype(float)
        return pd.DataFrame({"value": numbers.fillna(numbers.mean()), "missing": is_missing})
    numbered, _categories = pd.factorize(column)
    codes = pd.Series(numbered, column.index)
    common = codes.value_counts().index[:_MOST_CATEGORIES]
    return pd.DataFrame({code: codes == code for code in common}, dtype=float)


def _strongest_correlation(first: pd.DataFrame, second: pd.DataFrame) -> float:
    """The largest absolute correlation between a column of one table and a column of the other."""
    a = first.to_numpy() - first.to_numpy().mean(axis=0)
    b = second.to_numpy() - second.to_numpy().mean(axis=0)
    norms = np.outer(np.linalg.norm(a, axis=0), np.linalg.norm(b, axis=0))
    # A constant column has a norm of 0, and gets a correlation of 0.
    return np.abs(a.T @ b / np.where(norms > 0, norms, np.inf)).max()
