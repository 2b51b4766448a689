"""TreeSHAP for scikit-learn's gradient boosting, and for its trees that split on categories.

The method is that of `quadrature_kernel.py`, which knows only thresholds. Here NumPy does the work,
and nothing is compiled. shap would read a category's number as a quantity.
"""

from typing import Any

import numpy as np

from helpers._core.language import _
from helpers._core.parallel import in_threads
from helpers.explaining.shapley.ensemble import Array, Ensemble, Tree, ValuesAndBase
from helpers.explaining.shapley.weights import gauss_legendre

_ROWS_AT_ONCE = 2000


def numpy_shap(ensemble: Ensemble, cells: Array) -> ValuesAndBase:
    """The path-dependent values (rows, features, outputs) of encoded rows, and the base values."""
    columns = cells.T.astype(float, order="C")
    values = np.zeros((len(ensemble.start), *columns.shape))
    chunks = [slice(i, i + _ROWS_AT_ONCE) for i in range(0, len(cells), _ROWS_AT_ONCE)]

    def add(task: tuple[Tree, slice]) -> None:
        tree, rows = task
        _add_tree(tree, columns[:, rows], values[tree.outputs, :, rows])

    tasks = [(tree, rows) for rows in chunks for tree in ensemble.trees]
    list(in_threads(add, tasks, _("SHAP values"), parallel=False))
    base = ensemble.start.copy()
    for tree in ensemble.trees:
        base[tree.outputs] += ensemble.scale * tree.mean_leaf()
    return ValuesAndBase(ensemble.scale * values.T, base)


def _add_tree(tree: Tree, columns: Array, values: Array) -> None:
    """Add one tree's values, by (output, feature, row). A mean is by (output, point, row).

    For each feature that is split on above a node, `above` holds the share of the training rows
    that passed those splits, and which of our rows pass them.
    """
    t, weights = gauss_legendre(min(tree.depth, len(columns)))

    def mean(node: int, reach: Array, above: dict[int, tuple[float, Any]]) -> Any:
        if tree.left[node] < 0:
            return tree.value[node, :, None, None]
        j = tree.feature[node]
        share = tree.cover[tree.left[node]] / tree.cover[node]
        passed, passes = above.get(j, (1.0, True))
        goes_left = tree.goes_left(node, columns[j])
        lean = passes * (goes_left - share)
        scale = 1 / (t + passed * (1 - t))
        chance = share + (t * scale)[:, None] * lean
        to_left = reach * chance
        above_left = above | {j: (passed * share, passes & goes_left)}
        left = mean(tree.left[node], to_left, above_left)
        above_right = above | {j: (passed * (1 - share), passes & ~goes_left)}
        right = mean(tree.right[node], reach - to_left, above_right)
        gap = left - right
        values[:, j] += lean * ((weights * passed * scale * scale) @ (reach * gap))
        return right + chance * gap

    mean(0, np.ones((len(t), 1)), {})
