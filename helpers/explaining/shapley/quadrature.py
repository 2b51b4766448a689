"""Exact SHAP values of a forest, by quadrature. The cost does not grow with the features."""

import itertools
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers._core.language import _
from helpers._core.parallel import in_threads
from helpers.explaining.shapley import lanes
from helpers.explaining.shapley.ensemble import Tree
from helpers.explaining.shapley.quadrature_kernel import MISSING, add_tree, lay_out
from helpers.explaining.shapley.weights import gauss_legendre

Array = NDArray[Any]

_ROWS_AT_ONCE = 2048
_TASK = 100_000_000  # nodes times rows: a tenth of a second, so that an interrupt is soon obeyed


def quadrature_shap(trees: list[Tree], X: NDArray[np.float32]) -> tuple[Array, Array]:
    """SHAP values (rows, features, classes), and the base value of each class."""
    n_classes = trees[0].value.shape[1] - 1  # the last one follows from the others
    splitting = [tree for tree in trees if len(tree.left) > 1]

    def compute(task: tuple[slice, list[Tree]]) -> Array:
        rows, some = X[task[0]], task[1]
        n_blocks = ceil(len(rows) / lanes.WIDTH)
        blocks = lanes.zeros(n_blocks, X.shape[1])
        filled = np.resize(np.where(np.isnan(rows), MISSING, rows), blocks.mT.shape)
        blocks[:], found = filled.mT, lanes.zeros(n_blocks, X.shape[1], n_classes)
        for tree in some:
            _add(tree, blocks, found)
        return np.moveaxis(found, -1, 1).reshape(-1, X.shape[1], n_classes)[: len(rows)]

    work = np.cumsum([len(tree.left) for tree in splitting]) * min(len(X), _ROWS_AT_ONCE) // _TASK
    batches = [list(itertools.compress(splitting, work == batch)) for batch in np.unique(work)]
    chunks = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(X), _ROWS_AT_ONCE)]
    tasks = list(itertools.product(chunks, batches))
    values = np.zeros((*X.shape, n_classes + 1))
    for task, found in zip(tasks, in_threads(compute, tasks, _("SHAP values")), strict=True):
        values[task[0], :, :-1] += found
    values[..., -1] = -values.sum(axis=-1)
    values /= len(trees)
    return values, np.mean([tree.mean_leaf() for tree in trees], axis=0)


def _add(tree: Tree, blocks: Array, values: Array) -> None:
    cuts = np.fmax(tree.threshold, -np.inf)  # at a threshold of NaN, every number goes right
    links = tree.left, tree.right, tree.feature, cuts
    splits, longest = lay_out(*links, tree.missing_left, tree.cover)
    t, weights = gauss_legendre(longest)
    leaves = np.ascontiguousarray(tree.value[:, :-1])
    room = lanes.zeros(3, (tree.depth + 2) * len(t) * leaves.shape[1])
    passed = splits["passed"][:, None]
    scale = 1 / (t + passed * (1 - t))
    add_tree(splits, leaves, t * scale, weights * passed * scale * scale, blocks, values, room)
