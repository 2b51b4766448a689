"""Exact SHAP values of a forest, by quadrature. The cost does not grow with the features."""

import itertools
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers._core.language import _
from helpers._core.parallel import in_threads
from helpers.explaining.shapley import lanes
from helpers.explaining.shapley.ensemble import Tree, ValuesAndBase
from helpers.explaining.shapley.quadrature_kernel import MISSING, add_tree, lay_out
from helpers.explaining.shapley.weights import gauss_legendre

Array = NDArray[Any]

_ROWS_AT_ONCE = 2048
_WORK_IN_A_TASK = 100_000_000  # nodes times rows: 0.1 s, so that an interrupt is soon obeyed


def quadrature_shap(trees: list[Tree], X: NDArray[np.float32]) -> ValuesAndBase:
    """SHAP values (rows, features, classes), and the base value of each class."""
    n_classes = trees[0].value.shape[1] - 1  # the last one follows from the others
    splitting = [tree for tree in trees if len(tree.left) > 1]

    def compute(task: tuple[slice, list[Tree]]) -> Array:
        chunk, batch = task
        rows = X[chunk]
        n_blocks = ceil(len(rows) / lanes.WIDTH)
        blocks = lanes.zeros(n_blocks, X.shape[1])  # by (block, feature, row in the block)
        # `resize` fills up the last block with repeats of the first rows.
        blocks[:] = np.resize(np.where(np.isnan(rows), MISSING, rows), blocks.mT.shape).mT
        by_block = lanes.zeros(n_blocks, X.shape[1], n_classes)
        for tree in batch:
            _add_tree(tree, blocks, by_block)
        return np.moveaxis(by_block, -1, 1).reshape(-1, X.shape[1], n_classes)[: len(rows)]

    batches = _batches_of_trees(splitting, n_rows=min(len(X), _ROWS_AT_ONCE))
    chunks = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(X), _ROWS_AT_ONCE)]
    tasks = list(itertools.product(chunks, batches))
    values = np.zeros((*X.shape, n_classes + 1))
    results = in_threads(compute, tasks, _("SHAP values"))
    for (chunk, _batch), of_task in zip(tasks, results, strict=True):
        values[chunk, :, :-1] += of_task
    values[..., -1] = -values.sum(axis=-1)
    values /= len(trees)
    return ValuesAndBase(values, np.mean([tree.mean_leaf() for tree in trees], axis=0))


def _batches_of_trees(trees: list[Tree], n_rows: int) -> list[list[Tree]]:
    """The trees in order, in batches that each make about one task's work for so many rows."""
    batches: dict[int, list[Tree]] = {}
    work = 0
    for tree in trees:
        work += len(tree.left) * n_rows
        batches.setdefault(work // _WORK_IN_A_TASK, []).append(tree)
    return list(batches.values())


def _add_tree(tree: Tree, blocks: Array, values: Array) -> None:
    """Prepare the kernel's arguments for one tree, and add that tree's SHAP values."""
    cuts = tree.threshold_without_nan
    splits, longest = lay_out(
        tree.left, tree.right, tree.feature, cuts, tree.missing_left, tree.cover
    )
    t, weights = gauss_legendre(longest)
    leaves = np.ascontiguousarray(tree.value[:, :-1])
    scratch = lanes.zeros(3, (tree.depth + 2) * len(t) * leaves.shape[1])
    passed = splits["passed"][:, None]
    scale = 1 / (t + passed * (1 - t))
    known = t * scale
    growth = weights * passed * scale * scale
    add_tree(splits, leaves, known, growth, blocks, values, scratch)
