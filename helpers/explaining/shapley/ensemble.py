"""One form for the trees of any library. A reader makes it, and `proof.py` tests it before use."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class ValuesAndBase(NamedTuple):
    """SHAP values and base values. In both, the last axis is that of the classes or outputs."""

    values: Array
    base: Array


class Result(NamedTuple):
    """The same for each class, with the values' standard errors unless they are exact."""

    values: Array
    base: Array
    error: Array | None = None


@dataclass(frozen=True, kw_only=True)
class Tree:
    """Arrays with one entry for each node. The root is node 0."""

    left: Array  # the child on each side, which is negative at a leaf
    right: Array
    feature: Array
    threshold: Array  # a number goes left if it is at most this
    missing_left: Array
    cover: Array  # the weight of the training rows that came here
    value: Array  # by (node, output); only the leaves count
    depth: int
    first_output: int = 0  # the output of the ensemble that the first column of `value` adds to
    # For splits on categories: each node's row in `left_sets`, or -1 if it splits on a number. Such
    # a row holds one bit for each category, from the lowest bit of its first byte: 1 goes left.
    set_row: Array | None = None
    left_sets: Array = field(default_factory=lambda: np.zeros((0, 0), np.uint8))

    @property
    def outputs(self) -> slice:
        """The outputs of the ensemble that this tree adds to."""
        return slice(self.first_output, self.first_output + self.value.shape[1])

    @property
    def threshold_without_nan(self) -> Array:
        """The thresholds with minus infinity for NaN. At both, every finite number goes right."""
        return np.fmax(self.threshold, -np.inf)

    def goes_left(self, nodes: Array | int, x: Array) -> Array:
        """Which way each value goes at its node, or all of them at one node."""
        missing = np.isnan(x)
        to_left = x <= self.threshold[nodes]
        if self.set_row is not None and (on_set := self.set_row[nodes] >= 0).any():
            code = np.where(on_set & ~missing, x, 0).astype(np.intp)
            bit = self.left_sets[self.set_row[nodes], code // 8] >> (code % 8) & 1
            to_left = np.where(on_set, bit == 1, to_left)
        return np.where(missing, self.missing_left[nodes] > 0, to_left)

    def leaves(self, cells: Array) -> Array:
        """The leaf in which each row ends."""
        nodes = np.zeros(len(cells), np.intp)
        while len(rows := np.flatnonzero(self.left[nodes] >= 0)):
            at = nodes[rows]
            goes_left = self.goes_left(at, cells[rows, self.feature[at]])
            nodes[rows] = np.where(goes_left, self.left[at], self.right[at])
        return nodes

    def mean_leaf(self) -> Array:
        """The tree's mean value over the training rows."""
        leaves = self.left < 0
        return np.average(self.value[leaves], axis=0, weights=self.cover[leaves])


@dataclass(frozen=True, kw_only=True)
class Ensemble:
    """A model whose outputs are `start`, plus `scale` times the sum of its trees."""

    trees: list[Tree]
    start: Array
    scale: float
    # From the model's input to the cells that its trees compare: floats in the model's own
    # precision, in which a category is its position in `categories`, and a missing value is NaN.
    encode: Callable[[Any], Array]
    categories: dict[int, Array]  # for each column that holds some

    def output(self, cells: Array) -> Array:
        """What the model gives for these encoded rows, if our reading of it is right."""
        total = np.zeros((len(cells), len(self.start)))
        for tree in self.trees:
            total[:, tree.outputs] += tree.value[tree.leaves(cells)]
        return self.start + self.scale * total
