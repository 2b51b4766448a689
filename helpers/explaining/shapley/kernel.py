"""The inner loop of the fast exact path: a forest's prediction when only some features are known.

This is the definition of lesson 14, with three savings:

- All rows go down a tree together. A split on a known feature partitions them; a split on an
  unknown one sends them all both ways, weighted by the share of training rows on each side.
- Below a node with no known feature, every row gets the same value: the node's mean.
- One known feature can be *swept*: in place of rows, we carry the interval of its ranks that
  reaches the node, and note only where the node's value starts and stops applying.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers.explaining.shapley.compiling import compiled

Array = NDArray[Any]


@compiled(nogil=True)
def add_trees(
    roots: Array, nodes: Array, means: Array, known: int, swept: int, ranks: Array, steps: Array
) -> None:
    """Add each tree to `steps[class, row]`, whose running sum over the swept ranks is the value.

    `known` has one bit per feature. `nodes`, `means` and `ranks` are described in `forest.py`.
    """
    n_classes, n_rows, n_swept = steps.shape
    rows = np.arange(n_rows, dtype=np.uint32)
    stack: list[Any] = [(np.int64(root), 0, n_rows, 0, n_swept, 1.0) for root in roots[::-1]]
    while stack:
        index, start, stop, low, high, weight = stack.pop()
        while start < stop and low < high:
            node = nodes[index]
            if not node.below & known:
                for k in range(n_classes):
                    value = weight * means[index, k]
                    table = steps[k]
                    for i in range(np.uint64(start), np.uint64(stop)):
                        table[rows[i], np.uint64(low)] += value
                    if high < n_swept:
                        for i in range(np.uint64(start), np.uint64(stop)):
                            table[rows[i], np.uint64(high)] -= value
                break
            right = np.int64(node.right)
            if not known >> node.feature & 1:
                stack.append((right, start, stop, low, high, weight * (1 - node.left_share)))
                weight *= node.left_share
            elif node.feature == swept:
                stack.append((right, start, stop, max(low, node.cut), high, weight))
                high = min(high, node.cut)
            else:
                column = ranks[node.missing_left, node.feature]
                cut = node.cut
                middle = np.uint64(start)
                for i in range(np.uint64(start), np.uint64(stop)):  # a partition without branches
                    row = rows[i]
                    rows[i], rows[middle] = rows[middle], row
                    middle += np.uint64(column[row] < cut)
                stack.append((right, np.int64(middle), stop, low, high, weight))
                stop = np.int64(middle)
            index = np.int64(node.left)


@compiled()
def summarise_subtrees(nodes: Array, means: Array) -> None:
    """From the leaves up, fill in each node's mean and the features that are split on below it."""
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        if node.feature >= 0:
            node.below = 1 << node.feature | nodes[node.left].below | nodes[node.right].below
            for k in range(means.shape[1]):
                left, right = means[node.left, k], means[node.right, k]
                means[index, k] = right + node.left_share * (left - right)
