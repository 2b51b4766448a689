"""Exact SHAP values of trees against a background. `patterns_kernel.py` has the method."""

from math import comb

import numpy as np

from helpers._core.language import _
from helpers._core.parallel import in_threads
from helpers.explaining.shapley.ensemble import Array, Ensemble, Tree, ValuesAndBase

_BITS_IN_A_PATTERN = 62
_MOST_PATTERNS = 2048  # of the background at one leaf: each is compared with each row's
_MOST_BACKGROUND = 50_000  # it bounds the memory
_MOST_STEPS = 10**9  # nodes times the rows of a larger background: a few seconds
_ROWS_AT_ONCE = 2048


def can_compute(ensemble: Ensemble, n_origins: int, n_background: int) -> bool:
    """Whether the patterns fit in their bits, and the work is bearable. The rows play no part."""
    longest = min(n_origins, max(tree.depth for tree in ensemble.trees))
    if longest > _BITS_IN_A_PATTERN or n_background > _MOST_BACKGROUND:
        return False
    if n_background <= _MOST_PATTERNS:
        return True
    n_nodes = sum(len(tree.left) for tree in ensemble.trees)
    return 2**longest <= _MOST_PATTERNS and n_nodes * n_background <= _MOST_STEPS


def pattern_shap(
    ensemble: Ensemble, cells: Array, background: Array, origins: list[int], n_columns: int
) -> ValuesAndBase:
    """The values (rows, columns, outputs) and the base values, for encoded rows.

    `origins` gives the user's column that each feature is made from. All the features of a column
    are known or unknown together.
    """
    from helpers.explaining.shapley.patterns_kernel import add_tree

    trees = [tree for tree in ensemble.trees if tree.depth > 0]
    n_bits = min(len(set(origins)), max(tree.depth for tree in ensemble.trees))
    weights = np.zeros((n_bits + 1, n_bits + 1))
    for a, b in np.ndindex(weights.shape):
        weights[a, b] = 1 / (a * comb(a + b, a)) if a else 0

    def compute(task: tuple[Tree, Array]) -> Array:
        tree, columns = task
        of_tree = np.zeros((columns.shape[1] - len(background), n_columns, tree.value.shape[1]))
        add_tree(*_as_arguments(tree), columns, np.array(origins), weights, of_tree)
        return of_tree

    chunks = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(cells), _ROWS_AT_ONCE)]
    values = np.zeros((len(cells), n_columns, len(ensemble.start)))
    for rows in chunks:
        columns = np.vstack([cells[rows], background]).T.astype(float, order="C")
        results = in_threads(compute, [(tree, columns) for tree in trees], _("SHAP values"))
        for tree, of_tree in zip(trees, results, strict=True):
            values[rows, :, tree.outputs] += of_tree
    base = ensemble.output(background).mean(axis=0)
    return ValuesAndBase(values * (ensemble.scale / len(background)), base)


def _as_arguments(tree: Tree) -> list[Array | int]:
    """Copies with the same types for every library, so that the kernel is compiled once."""
    set_row = np.full(len(tree.left), -1) if tree.set_row is None else tree.set_row
    return [
        np.array(tree.left, np.int64),
        np.array(tree.right, np.int64),
        np.array(tree.feature, np.int64),
        np.array(tree.threshold, float),
        np.array(tree.missing_left, np.uint8),
        np.array(set_row, np.int64),
        np.array(tree.left_sets, np.uint8, order="C"),
        np.array(tree.value, float, order="C"),
        tree.depth,
    ]
