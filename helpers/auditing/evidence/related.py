"""Columns that say the same thing."""

import itertools
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from helpers.auditing.inputs.columns import MOST_COLUMNS, MOST_ROWS, as_numbers, is_quantity

_LEAST_SHARED_ROWS = 10  # in which both columns are filled, for a correlation to count
_N_COMMON_LABELS = 10  # the rarer labels count as one
_DECILE_SCALE = 9.99  # just under 10, so that the highest rank falls in the last decile too


def associations(X: pd.DataFrame) -> pd.DataFrame:
    """A square table of how strongly each pair of columns is related, from 0 to 1.

    It is the size of Spearman's correlation for two quantities, and Cramér's V if either column is
    text. Past the first `MOST_COLUMNS` columns, a pair with text is not measured, and gets 0.
    """
    sample = X.sample(min(len(X), MOST_ROWS), random_state=0)
    numbers = pd.DataFrame({name: as_numbers(sample[name]) for name in X})
    strength = _rank_correlations(numbers)

    is_text = [not is_quantity(X[name]) for name in X]
    strength[is_text, :] = 0
    strength[:, is_text] = 0
    codes = [
        _few_categories(numbers[name], is_text[position])
        for position, name in enumerate(X.columns[:MOST_COLUMNS])
    ]
    for first, second in itertools.combinations(range(len(codes)), 2):
        if is_text[first] or is_text[second]:
            association = _cramers_v(codes[first], codes[second])
            strength[first, second] = association
            strength[second, first] = association
    np.fill_diagonal(strength, 1)
    return pd.DataFrame(strength.clip(0, 1), index=X.columns, columns=X.columns)


def _rank_correlations(numbers: pd.DataFrame) -> NDArray[np.floating]:
    """The size of Spearman's correlation for each pair of columns, or 0 where it is undefined."""
    ranks = numbers.rank()
    n_rows, n_columns = ranks.shape
    if n_columns > MOST_COLUMNS:
        # pandas goes pair by pair, which is slow. With blanks at the mean, one product will do.
        standardised = ((ranks - ranks.mean()) / ranks.std()).fillna(0).to_numpy()
        return np.abs(standardised.T @ standardised) / max(n_rows - 1, 1)
    correlations = ranks.corr(min_periods=max(_LEAST_SHARED_ROWS, n_rows // 2))
    return correlations.abs().fillna(0).to_numpy(copy=True)


def _few_categories(numbers: pd.Series, is_text: bool) -> NDArray[np.integer]:
    """Number the rows by their label, or by their decile. Blanks get a number of their own."""
    if is_text or numbers.nunique() <= 1:
        categories = numbers.clip(upper=_N_COMMON_LABELS)  # labels are coded the commonest first
    else:
        categories = (numbers.rank(pct=True) * _DECILE_SCALE) // 1
    codes, _values = pd.factorize(categories, use_na_sentinel=False)
    return codes


def _cramers_v(first: NDArray[np.integer], second: NDArray[np.integer]) -> float:
    """Cramér's V of two columns of codes, less what chance alone would give on so few rows.

    It is scaled by the column with more values, so that 1 means that each determines the other.
    """
    counts = np.zeros((first.max() + 1, second.max() + 1))
    np.add.at(counts, (first, second), 1)
    n_first, n_second = counts.shape
    if min(n_first, n_second) < 2:
        return 0.0
    phi_squared = (counts**2 / np.outer(counts.sum(axis=1), counts.sum(axis=0))).sum() - 1
    by_chance = (n_first - 1) * (n_second - 1) / len(first)
    largest_possible = max(n_first, n_second) - 1 - by_chance
    if largest_possible <= 0:
        return 0.0
    return float(np.sqrt(max(phi_squared - by_chance, 0) / largest_possible))


def clusters(strength: pd.DataFrame, least: float) -> list[list[Any]]:
    """The groups of two columns or more in which every pair is related by `least` or more.

    `strength` is the table that `associations` returns.
    """
    if len(strength) < 2:
        return []
    distances = squareform(1 - strength.to_numpy(), checks=False)
    tree = linkage(distances, method="complete")
    cluster_of_column = fcluster(tree, 1 - least, criterion="distance")
    groups = strength.index.groupby(cluster_of_column)
    return [list(group) for group in groups.values() if len(group) > 1]
