"""A coalition's value for many rows that differ in two of its features only.

In the plane of those two, a leaf is a rectangle, and a row gets the values of the rectangles that
hold it. A line is swept across the plane, and keeps the rectangles that it crosses. The work grows
with the leaves plus the rows, where sending the rows down the trees grows with their product.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers.explaining.shapley.compiling import compiled

Array = NDArray[Any]

_SIDE = np.dtype(
    [("weight", "f8"), ("node", "u4"), ("x", "u4"), ("bottom", "u4"), ("top", "u4")], align=True
)
_NODES_AT_ONCE = 200_000
_STRETCH = 64  # ranks along the line, whose steps are also kept as one sum


def plane_value(
    roots: Array, nodes: Array, means: Array, known: int, pair: list[int], ranks: Array
) -> Array:
    """The value per (class, row). The rows of `ranks` agree on all that is known but the pair."""
    x, y = ranks[0, pair].astype(np.uint32)
    order = np.argsort(x)
    width, height = int(x.max()) + 1, int(y.max()) + 1
    row = np.ascontiguousarray(ranks[..., 0])  # any one, for the features outside the pair
    values = np.zeros((len(x), means.shape[1]))
    across, up = pair
    ends = np.append(roots[1:], len(nodes))
    for batch in np.unique(roots // _NODES_AT_ONCE):
        in_batch = roots // _NODES_AT_ONCE == batch
        scratch = np.empty(2 * (ends - roots)[in_batch].sum(), _SIDE)
        count = _find_sides(roots[in_batch], nodes, known, across, up, width, height, row, scratch)
        sides = scratch[:count]
        by_x = np.argsort(sides["x"].astype(np.min_scalar_type(width)), kind="stable")  # by radix
        _sweep(sides, by_x, means, order, x, y, height, values)
    return values.T


@compiled(nogil=True)
def _find_sides(
    roots: Array,
    nodes: Array,
    known: int,
    across: int,
    up: int,
    width: int,
    height: int,
    row: Array,
    sides: Array,
) -> int:
    """Write down where each rectangle starts, and where it stops, and return how many sides."""
    count = 0
    stack: list[Any] = [(np.int64(root), 0, width, 0, height, 1.0) for root in roots]
    while stack:
        index, start, stop, bottom, top, weight = stack.pop()
        while start < stop and bottom < top:
            node = nodes[index]
            if not node.below & known:
                for x, sign in ((start, 1), (stop, -1)):
                    side = sides[count]
                    side.weight, side.node = sign * weight, index
                    side.x, side.bottom, side.top = x, bottom, top
                    count += 1 if x < width else 0
                break
            index, right = np.int64(node.left), np.int64(node.right)
            if not known >> node.feature & 1:
                stack.append((right, start, stop, bottom, top, weight * (1 - node.left_share)))
                weight *= node.left_share
            elif node.feature == across:
                stack.append((right, max(start, node.cut), stop, bottom, top, weight))
                stop = min(stop, node.cut)
            elif node.feature == up:
                stack.append((right, start, stop, max(bottom, node.cut), top, weight))
                top = min(top, node.cut)
            elif row[node.missing_left, node.feature] >= node.cut:
                index = right
    return count


@compiled(nogil=True)
def _sweep(
    sides: Array,
    by_x: Array,
    means: Array,
    rows: Array,
    x: Array,
    y: Array,
    height: int,
    values: Array,
) -> None:
    """Along the line, a rectangle is a step up and a step down. A row sums the steps under it."""
    n_classes = means.shape[1]
    steps, sums = np.zeros((n_classes, height + 1)), np.zeros((n_classes, height // _STRETCH + 1))
    passed = 0
    for row in rows:
        while passed < len(by_x) and sides[by_x[passed]].x <= x[row]:
            side = sides[by_x[passed]]
            for k in range(n_classes):
                value = side.weight * means[side.node, k]
                steps[k, side.bottom] += value
                steps[k, side.top] -= value
                sums[k, side.bottom // _STRETCH] += value
                sums[k, side.top // _STRETCH] -= value
            passed += 1
        whole = y[row] // _STRETCH
        for k in range(n_classes):
            values[row, k] += sums[k, :whole].sum() + steps[k, whole * _STRETCH : y[row] + 1].sum()
