"""Shapley's formula, as weights of coalitions (one bit per feature) or of points of an integral."""

from functools import cache
from math import ceil, comb, sqrt

import numpy as np
from numpy.typing import NDArray


def shapley_weights(known: int, d: int) -> NDArray[np.float64]:
    """How much one coalition's value counts in the Shapley value of each of d features."""
    size = known.bit_count()
    inside = [known >> j & 1 for j in range(d)]
    return np.array([(1 if has else -1) / (d * comb(d - 1, size - has)) for has in inside])


def interaction_weights(known: int, d: int) -> NDArray[np.float64]:
    """The same for each pair. As in shap, a pair's effect is halved between (i, j) and (j, i)."""
    weights = np.zeros((d, d))
    for i, j in np.ndindex(d, d):
        if i != j:
            inside = (known >> i & 1) + (known >> j & 1)
            weights[i, j] = (-1) ** inside / (2 * (d - 1) * comb(d - 2, known.bit_count() - inside))
    return weights + np.diag(shapley_weights(known, d) - weights.sum(axis=1))


@cache
def gauss_legendre(n_features: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Points between 0 and 1 and their weights, for paths that meet up to so many features.

    The integrand is then a polynomial of a lower degree, so half as many points are exact. Past 40
    features, fewer bring the error under that of rounding: it falls as exp(-4 points^2 / features).
    """
    n_points = max(1, min(ceil(n_features / 2), ceil(sqrt(10 * n_features))))
    points, weights = np.polynomial.legendre.leggauss(n_points)
    return (points + 1) / 2, weights / 2
