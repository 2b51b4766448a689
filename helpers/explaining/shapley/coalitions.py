"""Exact SHAP values of a forest, from the value of every coalition of features."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers._core.language import _
from helpers._core.parallel import in_threads
from helpers.explaining.shapley.ensemble import Tree, ValuesAndBase
from helpers.explaining.shapley.forest import FlatForest
from helpers.explaining.shapley.weights import interaction_weights, shapley_weights


def coalition_shap(
    trees: list[Tree], X: NDArray[np.float32], used: NDArray[Any], interactions: bool
) -> ValuesAndBase:
    """SHAP values (rows, features[, features], classes), and the base value of each class.

    `used` lists the features that the trees split on. The others get zero.
    """
    weigh = interaction_weights if interactions else shapley_weights
    n_feature_axes = 2 if interactions else 1
    n_used = len(used)
    n_classes = trees[0].value.shape[1]
    forest = FlatForest(trees, X, used)
    # By (used feature[, used feature], class, row). The last class follows from the others.
    total = np.zeros((*[n_used] * n_feature_axes, n_classes - 1, len(X)))
    for known, value in enumerate(in_threads(forest.value, range(2**n_used), _("SHAP values"))):
        total += weigh(known, n_used)[..., None, None] * value
    values = np.zeros((len(X), *[X.shape[1]] * n_feature_axes, n_classes))
    computed: Any = (slice(None), *np.ix_(*[used] * n_feature_axes), slice(-1))
    values[computed] = np.moveaxis(total, -1, 0)
    values[..., -1] = -values.sum(axis=-1)
    base = forest.means[forest.roots].sum(axis=0)
    return ValuesAndBase(values, np.append(base, 1 - base.sum()))
