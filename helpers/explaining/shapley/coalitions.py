"""Exact SHAP values of a forest, from the value of every coalition of features."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers._core.language import _
from helpers._core.parallel import in_threads
from helpers.explaining.shapley.ensemble import Tree
from helpers.explaining.shapley.forest import FlatForest
from helpers.explaining.shapley.weights import interaction_weights, shapley_weights


def coalition_shap(
    trees: list[Tree], X: NDArray[np.float32], used: NDArray[Any], interactions: bool
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """SHAP values (rows, features[, features], classes), and the base value of each class.

    `used` lists the features that the trees split on. The others get zero.
    """
    weigh, order = (interaction_weights, 2) if interactions else (shapley_weights, 1)
    d, n_classes = len(used), trees[0].value.shape[1]
    forest = FlatForest(trees, X, used)
    total = np.zeros((*[d] * order, n_classes - 1, len(X)))
    for known, value in enumerate(in_threads(forest.value, range(2**d), _("SHAP values"))):
        total += weigh(known, d)[..., None, None] * value
    values = np.zeros((len(X), *[X.shape[1]] * order, n_classes))
    cells: Any = (slice(None), *np.ix_(*[used] * order), slice(-1))
    values[cells] = np.moveaxis(total, -1, 0)
    values[..., -1] = -values.sum(axis=-1)
    base = forest.means[forest.roots].sum(axis=0)
    return values, np.append(base, 1 - base.sum())
