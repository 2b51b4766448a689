"""Exact SHAP values of trees against a background. `patterns_kernel.py` has the method."""

from dataclasses import replace
from functools import partial
from math import comb

import numpy as np

from helpers._core.language import _
from helpers._core.parallel import in_threads
from helpers.explaining.shapley.ensemble import Array, Ensemble, Tree, batches

# A tree within both limits is small, and takes a background of any size.
_MOST_NODES_IF_SMALL = 1024
_MOST_BITS_IF_SMALL = 16
# A larger tree takes the kernel of small ones if it has so few bits, and so many rows to explain.
_MOST_BITS_FOR_TABLES = 12
_LEAST_ROWS_FOR_TABLES = 100
# The limits of larger trees.
_BITS_IN_A_PATTERN = 62
_MOST_PATTERNS = 2048  # of the background at one leaf: each is compared with each row's
_MOST_STEPS = 10**9  # nodes times the rows of a larger background: a few seconds

_ROWS_AT_ONCE = 8192
_ROWS_AT_ONCE_IF_LARGE = 2048
_BACKGROUND_AT_ONCE = 16_384
_CELLS_AT_ONCE = 10_000_000  # of each of the two, which have fewer rows if the table is wide
_WORK_IN_A_TASK = 20_000_000  # nodes times rows: so little that an interrupt is soon obeyed


def _is_small(tree: Tree, n_origins: int) -> bool:
    n_bits = min(tree.depth, n_origins)
    return len(tree.left) <= _MOST_NODES_IF_SMALL and n_bits <= _MOST_BITS_IF_SMALL


def _by_tables(tree: Tree, n_origins: int, n_rows: int) -> bool:
    """Whether `table_kernel.py` is the quicker. The other skips what few rows cannot reach."""
    has_few_bits = min(tree.depth, n_origins) <= _MOST_BITS_FOR_TABLES
    return _is_small(tree, n_origins) or (has_few_bits and n_rows >= _LEAST_ROWS_FOR_TABLES)


def can_compute(ensemble: Ensemble, n_origins: int, n_background: int) -> bool:
    """Whether the patterns fit in their bits, and the work is bearable. The rows play no part."""
    large = [tree for tree in ensemble.trees if not _is_small(tree, n_origins)]
    if not large:
        return True
    longest = min(n_origins, max(tree.depth for tree in large))
    if longest > _BITS_IN_A_PATTERN:
        return False
    if n_background <= _MOST_PATTERNS:
        return True
    n_nodes = sum(len(tree.left) for tree in large)
    return 2**longest <= _MOST_PATTERNS and n_nodes * n_background <= _MOST_STEPS


def pattern_shap(
    ensemble: Ensemble, cells: Array, background: Array, origins: list[int], n_columns: int
) -> Array:
    """The values (rows, columns, outputs) of encoded rows.

    `origins` gives the user's column that each feature is made from. All the features of a column
    are known or unknown together.
    """
    n_origins = len(set(origins))
    trees = ensemble.splitting_trees
    weights = _gain_weights(min(n_origins, max(tree.depth for tree in ensemble.trees)))
    all_by_tables = all(_by_tables(tree, n_origins, len(cells)) for tree in trees)
    most_rows = max(1, _CELLS_AT_ONCE // max(cells.shape[1], n_columns))
    n_rows = min(_ROWS_AT_ONCE if all_by_tables else _ROWS_AT_ONCE_IF_LARGE, most_rows)
    n_background = min(_BACKGROUND_AT_ONCE, most_rows)

    if ensemble.sums_to_one:  # the values of the classes add up to zero, so the last one follows
        trees = [replace(tree, value=tree.value[:, :-1]) for tree in trees]
    values = np.zeros((len(cells), n_columns, len(ensemble.start)))
    for start in range(0, len(cells), n_rows):
        rows = slice(start, start + n_rows)
        for first in range(0, len(background), n_background):
            part = background[first : first + n_background]
            columns = np.vstack([cells[rows], part]).T.astype(float, order="C")
            of_batch = partial(
                _of_batch,
                columns=columns,
                origins=np.array(origins),
                weights=weights,
                n_rows=len(cells[rows]),
                n_columns=n_columns,
            )
            tasks = batches(trees, _WORK_IN_A_TASK // columns.shape[1])
            results = in_threads(of_batch, tasks, _("SHAP values"))
            for batch, result in zip(tasks, results, strict=True):
                values[rows, :, batch[0].outputs] += result
    if ensemble.sums_to_one:
        values[..., -1] = -values.sum(axis=-1)
    values *= ensemble.scale / len(background)
    return values


def _gain_weights(n_bits: int) -> Array:
    """At [a, b], (a - 1)! b! / (a + b)!, or zero where a is."""
    weights = np.zeros((n_bits + 1, n_bits + 1))
    for a, b in np.ndindex(weights.shape):
        weights[a, b] = 1 / (a * comb(a + b, a)) if a else 0
    return weights


def _of_batch(
    batch: list[Tree], columns: Array, origins: Array, weights: Array, n_rows: int, n_columns: int
) -> Array:
    """The values (rows, columns, outputs) of some trees, summed over a part of the background."""
    from helpers.explaining.shapley import patterns_kernel, table_kernel

    # Each kernel has the order of axes in which it writes fastest.
    n_outputs = batch[0].value.shape[1]
    by_tables = np.zeros((n_outputs, n_columns, n_rows))
    by_lists = np.zeros((n_outputs, n_rows, n_columns))
    n_origins = len(np.unique(origins))
    for tree in batch:
        leaves = np.ascontiguousarray(tree.value, float)
        arguments = (*tree.splits(), leaves, tree.depth, columns, origins, weights)
        if _by_tables(tree, n_origins, n_rows):
            table_kernel.add_tree(*arguments, by_tables)
        else:
            patterns_kernel.add_tree(*arguments, by_lists)
    return np.moveaxis(by_lists, 0, -1) + by_tables.T
