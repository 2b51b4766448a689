"""Exact path-dependent SHAP values and interactions of any trees, by quadrature.

The cost grows with the nodes and the rows, and not with the number of features.
"""

import itertools
from math import ceil

import numpy as np

from helpers._core.language import _
from helpers._core.parallel import in_threads
from helpers.explaining.shapley import lanes
from helpers.explaining.shapley.ensemble import Array, Ensemble, Tree, ValuesAndBase, batches
from helpers.explaining.shapley.quadrature_kernel import LARGEST, MISSING, add_tree, lay_out
from helpers.explaining.shapley.weights import gauss_legendre

_ROWS_AT_ONCE = 6144
_VALUES_AT_ONCE = 400_000  # in a task: they are fewer rows, if each row has many
_WORK_IN_A_TASK = 40_000_000  # nodes times rows: so little that an interrupt is soon obeyed


def quadrature_shap(ensemble: Ensemble, cells: Array, interactions: bool = False) -> ValuesAndBase:
    """The values (rows, features[, features], outputs) of encoded rows, and the base values."""
    used = ensemble.used_features
    trees = ensemble.narrowed().splitting_trees
    n_feature_axes = 2 if interactions else 1
    of_a_row = (len(used),) * n_feature_axes
    # The values of a forest's classes add up to zero, so the last follows from the others.
    n_skipped = 1 if ensemble.sums_to_one else 0
    n_outputs = ensemble.trees[0].value.shape[1] - n_skipped

    def compute(task: tuple[slice, list[Tree]]) -> Array:
        chunk, batch = task
        rows = cells[chunk][:, used]
        blocks = _in_blocks(rows)
        singles = lanes.zeros(len(blocks), len(used), n_outputs)
        pairs = lanes.zeros(len(blocks), *of_a_row, n_outputs) if interactions else None
        for tree in batch:
            _add_tree(tree, blocks, singles, pairs)
        by_row = _by_row(singles)[: len(rows)]
        return by_row if pairs is None else _with_diagonal(_by_row(pairs)[: len(rows)], by_row)

    most_rows = _VALUES_AT_ONCE // max(1, len(used) ** n_feature_axes * n_outputs)
    size = min(_ROWS_AT_ONCE, max(most_rows, lanes.WIDTH))
    chunks = [slice(start, start + size) for start in range(0, len(cells), size)]
    most_nodes = _WORK_IN_A_TASK // min(len(cells), size)
    tasks = list(itertools.product(chunks, batches(trees, most_nodes)))
    of_used = np.zeros((len(cells), *of_a_row, len(ensemble.start)))
    results = in_threads(compute, tasks, _("SHAP values"))
    for (chunk, batch), of_task in zip(tasks, results, strict=True):
        first = batch[0].first_output
        of_used[chunk, ..., first : first + n_outputs] += of_task
    if ensemble.sums_to_one:
        of_used[..., -1] = -of_used.sum(axis=-1)
    of_used *= ensemble.scale
    return ValuesAndBase(_with_unused(of_used, used, cells.shape[1]), ensemble.mean_output())


def _in_blocks(rows: Array) -> Array:
    """The rows by (block, feature, row in the block), with the kernel's mark for missing values."""
    finite = rows.astype(float).clip(-LARGEST, LARGEST)
    blocks = lanes.zeros(ceil(len(rows) / lanes.WIDTH), rows.shape[1])
    # `resize` fills up the last block with repeats of the first rows.
    blocks[:] = np.resize(np.where(np.isnan(finite), MISSING, finite), blocks.mT.shape).mT
    return blocks


def _by_row(by_block: Array) -> Array:
    """From (block, ..., row in the block) to (row, ...)."""
    return np.moveaxis(by_block, -1, 1).reshape(-1, *by_block.shape[1:-1])


def _with_diagonal(pairs: Array, singles: Array) -> Array:
    """Interaction values, from the kernel's sums for each feature below another.

    A pair's effect is halved between (i, j) and (j, i). The diagonal has the rest of a SHAP value.
    """
    interactions = (pairs + pairs.swapaxes(1, 2)) / 2
    diagonal = np.arange(pairs.shape[1])
    interactions[:, diagonal, diagonal] = singles - interactions.sum(axis=2)
    return interactions


def _with_unused(of_used: Array, used: Array, n_features: int) -> Array:
    """The values with a zero for each feature that no tree splits on."""
    if len(used) == n_features:
        return of_used
    n_feature_axes = of_used.ndim - 2
    values = np.zeros((len(of_used), *[n_features] * n_feature_axes, of_used.shape[-1]))
    values[np.ix_(np.arange(len(of_used)), *[used] * n_feature_axes)] = of_used
    return values


def _add_tree(tree: Tree, blocks: Array, singles: Array, pairs: Array | None) -> None:
    """Prepare the kernel's arguments for one tree, and add that tree's values."""
    splits, ways, longest = lay_out(*tree.splits(), np.ascontiguousarray(tree.cover))
    t, weights = gauss_legendre(longest)
    leaves = np.ascontiguousarray(tree.value[:, : singles.shape[2]])
    scratch = lanes.zeros(4, (tree.depth + 2) * len(t) * leaves.shape[1])
    passed = splits["passed"][:, None]
    scale = 1 / (t + passed * (1 - t))
    known = t * scale
    growth = weights * passed * scale * scale
    add_tree(splits, ways, leaves, t, known, growth, blocks, singles, pairs, scratch)
